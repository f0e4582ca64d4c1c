"""What was measured, as it is saved, and the figures that follow from it.

A result set is {"backends": {backend: hello or {"error": why}}, "suites": {suite: {point: cells}}},
with "tuning", "left_out" (the points that the budget cut) and, after a signal, "interrupted".
There, cells is {backend: [run, ...]} and a run is an executable's answer.
"""

from statistics import median

from backends import OURS

# The share of its throughput that a loader should keep beside a frame loop.
LOADER_TARGET = 0.5

# wtex is slower than a baseline once it takes this many times as long.
SLOWER = 1.1


def figure(cells, backend, key="us"):
    """The median over the rounds, or None. A point that failed in any round has no figures."""
    runs = cells.get(backend, [])
    values = [run[key] for run in runs if key in run]
    return median(values) if values and not error(cells, backend) else None


def error(cells, backend):
    return next((run["error"] for run in cells.get(backend, []) if "error" in run), None)


def baseline(cells):
    """The time of the fastest backend that is not wtex, or None."""
    times = (figure(cells, backend) for backend in cells if backend not in OURS)
    return min((time for time in times if time), default=None)


def ratio(cells, backend):
    """How many times faster than the baseline one of wtex's backends is, or None."""
    ours, theirs = figure(cells, backend), baseline(cells)
    return theirs / ours if ours and theirs else None


def is_slower(cells, backend):
    return (ratio(cells, backend) or 1) * SLOWER < 1


def seconds(cells):
    """The time that the backends spent on a point, with set-up and checks."""
    steps = ("prepare_us", "time_us", "conclude_us")
    return sum(run.get(step, 0) for runs in cells.values() for run in runs for step in steps) / 1e6


def adapter(results):
    """The first backend's description of its adapter."""
    hellos = (hello for hello in results["backends"].values() if "adapter" in hello)
    return next(hellos, {"adapter": "no adapter", "cpu": True})


def target(results, point, backend):
    """The ratio that a point should reach, or None."""
    aim = results["targets"].get(point, {})
    if not adapter(results)["cpu"]:
        return aim.get("gpu") or None
    return backend == "exposed" and aim.get("lavapipe_exposed") or aim.get("lavapipe") or None


def cpu_ratio(cells, backend):
    """wtex's CPU time over the thriftier peer's, for a transfer of 1 MiB or more."""
    theirs = min(filter(None, (figure(cells, peer, "cpu_us") for peer in ("dawn", "wgpu"))), default=0)
    ours = figure(cells, backend, "cpu_us")
    return ours / theirs if ours and theirs and figure(cells, backend, "bytes") >= 1 << 20 else None


def errors(results):
    """Each point that failed, as (point, backend, why)."""
    return [
        (point, backend, error(cells, backend))
        for points in results["suites"].values()
        for point, cells in points.items()
        for backend in cells
        if error(cells, backend)
    ]
