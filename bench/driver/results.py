"""What was measured, as it is saved, and the figures that follow from it.

A result set is {"backends": {backend: hello or {"error": why}}, "suites": {suite: {point: cells}}},
with "targets", "options", "seconds", "left_out" (the points that the budget cut) and, after a
signal, "interrupted". There, cells is {backend: [run, ...]} and a run is an executable's answer.
"""

from statistics import median, median_low

from backends import HANDICAPPED, OURS, PEERS

# wtex is slower than a baseline once it takes this many times as long.
SLOWER = 1.1

# From this size, a transfer should take at most this many times the thriftier peer's CPU time.
BULK_BYTES, CPU_TARGET = 1 << 20, 1.1

# The share of its throughput that a loader should keep beside a frame loop.
LOADER_TARGET = 0.5

# The suites whose points have names of their own, and targets.
NAMED = ("main", "everyday", "sources")


def quotient(above, below):
    return above / below if above and below else None


def least(values):
    return min(filter(None, values), default=None)


class Point:
    """The runs of one point. A figure that cannot be given is None."""

    def __init__(self, results, suite, name):
        self.results, self.suite, self.name = results, suite, name
        self.cells = results["suites"].get(suite, {}).get(name, {})
        self.aim = results["targets"].get(name, {})

    def error(self, backend):
        return next((run["error"] for run in self.cells.get(backend, []) if "error" in run), None)

    def figure(self, backend, key="us"):
        """The median over the rounds, or the lower of two. A point that ever failed has none."""
        values = [run[key] for run in self.cells.get(backend, []) if key in run]
        return median_low(values) if values and not self.error(backend) else None

    def baseline(self, backend):
        """The time of the fastest backend that is not wtex, or of the point that it is against."""
        if self.aim.get("against"):
            return find(self.results, self.aim["against"]).figure(backend)
        return least(self.figure(other) for other in self.cells if other not in OURS)

    def gain(self, backend):
        """How many times faster than the baseline one of wtex's backends is."""
        if self.suite == "streaming":
            return quotient(*(self.figure(backend, key) for key in ("frame_us", "loaded_frame_us")))
        return quotient(self.baseline(backend), self.figure(backend))

    def peer_gain(self, backend):
        return quotient(least(map(self.figure, PEERS)), self.figure(backend))

    def cpu_ratio(self, backend):
        """wtex's CPU time over the thriftier peer's, for a large transfer."""
        if (self.figure(backend, "bytes") or 0) < BULK_BYTES:
            return None
        theirs = least(self.figure(peer, "cpu_us") for peer in PEERS)
        return quotient(self.figure(backend, "cpu_us"), theirs)

    def target(self, backend):
        """The gain that it should reach. The shapes of the wide suites should all keep level."""
        if backend in HANDICAPPED or backend not in OURS:
            return None
        if on_cpu(self.results):
            own = backend != "wtex" and self.aim.get("lavapipe_exposed") or self.aim.get("lavapipe")
        else:
            own = self.aim.get("gpu")
        return own or (1 / SLOWER if self.suite in ("width", "sweep") else None)

    def bound(self, key):
        """The most that "us" or "cpu_us" may be."""
        return None if on_cpu(self.results) else self.aim.get(f"gpu_{key}") or None

    def gaps(self, backend):
        """Each target that it misses: {"gain", "cpu", "us" or "cpu_us": (figure, target)}."""
        if backend in HANDICAPPED or backend not in OURS:
            return {}
        most = {key: (self.figure(backend, key), self.bound(key)) for key in ("us", "cpu_us")}
        most["cpu"] = self.cpu_ratio(backend), CPU_TARGET
        gaps = {key: pair for key, pair in most.items() if (quotient(*pair) or 0) > 1}
        pair = self.gain(backend), self.target(backend)
        return {**gaps, "gain": pair} if (quotient(*pair) or 1) < 1 else gaps


def points(results, *suites):
    """Those of some suites, or of all."""
    return [
        Point(results, suite, name)
        for suite in suites or results["suites"]
        for name in results["suites"].get(suite, {})
    ]


def find(results, name):
    suite = next((suite for suite, names in results["suites"].items() if name in names), None)
    return Point(results, suite, name)


def is_variation(point):
    """Whether it only varies the sizes of another, as uniforms/1000_of_64 does."""
    return "/" in point.name and bool(find(point.results, point.name.split("/")[0]).cells)


def hello(results):
    """The first backend's description of its adapter."""
    hellos = (hello for hello in results["backends"].values() if "adapter" in hello)
    return next(hellos, {"adapter": "no adapter", "cpu": True})


def on_cpu(results):
    return hello(results)["cpu"]


def short_name(results):
    name = hello(results)["adapter"].split(",")[0]
    return "lavapipe" if "llvmpipe" in name else name


def spread(members, backend):
    """The median gain over the faster peer, and the point with the least; None without any."""
    known = [point for point in members if point.peer_gain(backend)]
    if not known:
        return None
    worst = min(known, key=lambda point: point.peer_gain(backend))
    return median(point.peer_gain(backend) for point in known), worst


def errors(results):
    """Each point that failed, as (name, backend, why)."""
    return [(p.name, b, p.error(b)) for p in points(results) for b in p.cells if p.error(b)]
