"""What was measured, as it is saved, and the figures that follow from it.

A result set is {"backends": {backend: hello or {"error": why}}, "suites": {suite: {point: cells}}},
with "tuning", "left_out" (the points that the budget cut) and, after a signal, "interrupted".
There, cells is {backend: [run, ...]} and a run is an executable's answer.
"""

from statistics import median

from backends import OURS

# The faster baseline's time over wtex's that each workload aims for: (on an H100, on lavapipe).
TARGETS = {
    "solid": (2, 1.5),
    "glyphs": (15, 3),
    "upload_4k": (3, 2),
    "upload_odd": (2, 2),
    "load_bc7": (2, 2),
    "copy_tiles": (30, 2),
    "copy_4k": (5, 1),
    "read_4k": (3, 2),
    "read_texel": (1.1, 2),
    "read_floats": (2.5, 1.5),
    "external_premul": (15, 6),
    "external_p3": (15, 6),
}
SOURCES_GPU_TARGET = 2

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


def target(results, suite, point, backend):
    on_cpu = adapter(results)["cpu"]
    if suite == "sources":
        return None if on_cpu else SOURCES_GPU_TARGET
    if point not in TARGETS:
        return None
    # On lavapipe an exposed texture cannot use host image copy, and need only keep level.
    return 1 if on_cpu and backend == "exposed" else TARGETS[point][on_cpu]


def errors(results):
    """Each point that failed, as (point, backend, why)."""
    return [
        (point, backend, error(cells, backend))
        for points in results["suites"].values()
        for point, cells in points.items()
        for backend in cells
        if error(cells, backend)
    ]
