"""The tables of a result set, and the report that a run prints."""

import results as model
from backends import BACKENDS, OURS
from text import Table, longer, number, times

MIB = 1 << 20
WORST = 40


def heading(backend):
    return BACKENDS[backend].heading


def columns(points):
    return [name for name in BACKENDS if any(name in point.cells for point in points)]


def mark(point, backend, gap):
    return " <" if gap in point.gaps(backend) else ""


def time_cell(point, backend, key="us"):
    if point.error(backend):
        return "FAILED"
    return number(point.figure(backend, key)) + mark(point, backend, key)


def gain_cell(point, backend):
    return times(point.gain(backend)) + mark(point, backend, "gain")


def cpu_cell(point, backend):
    return times(point.cpu_ratio(backend)) + mark(point, backend, "cpu")


def target_cell(point, backend):
    if point.bound("us"):
        return f"{point.bound('us'):g} us"
    target = point.target(backend)
    return f"{target:.2g}x" if target and point.gain(backend) else "-"


def comparison(points, title):
    """The times, wtex's gains, and the CPU time of the exposed device or else the first."""
    backends = columns(points)
    ours = [b for b in backends if b in OURS and any(point.gain(b) for point in points)]
    first = "exposed" if "exposed" in backends else backends[0]
    header = ["workload", *map(heading, backends), *(f"gain: {heading(b)}" for b in ours)]
    table = Table(title, header + ["target", f"CPU: {heading(first)}", "of peer's"])
    for point in points:
        row = [point.name] + [time_cell(point, backend) for backend in backends]
        row += [gain_cell(point, backend) for backend in ours] + [target_cell(point, first)]
        table.rows.append(row + [time_cell(point, first, "cpu_us"), cpu_cell(point, first)])
    return table


def growth(point, backend):
    """The cost of a call, over that of the first point of its group."""
    group = point.name.rsplit("/", 1)[0] + "/"
    first = next(p for p in model.points(point.results, "scaling") if p.name.startswith(group))
    return model.quotient(point.figure(backend), first.figure(backend))


def scaling(points):
    backends = columns(points)
    table = Table("Scaling, in microseconds a call", ["workload"])
    table.header += [words for b in backends for words in (heading(b), "growth")]
    for point in points:
        pairs = ((time_cell(point, b), times(growth(point, b))) for b in backends)
        table.rows.append([point.name, *(cell for pair in pairs for cell in pair)])
    return table


def streaming(points):
    backends = columns(points)
    table = Table("Frames beside two threads that load textures", ["textures"])
    for backend in backends:
        table.header += [f"{heading(backend)}: GB/s", "frame, us", "longer", "99th percentile, us"]
    for point in points:
        row = [point.name.split("/")[1]]
        for backend in backends:
            row += [time_cell(point, backend, key) for key in ("gb_per_s", "frame_us")]
            row.append(longer(point.gain(backend)) + mark(point, backend, "gain"))
            row.append(time_cell(point, backend, "p99_frame_us"))
        table.rows.append(row)
    return table


def loader_share(point, backend):
    alone = model.find(point.results, point.name.replace("beside_frames", "alone"))
    return model.quotient(alone.figure(backend), point.figure(backend))


def loader(points):
    backends = columns(points)
    table = Table("A loader that rewrites textures", ["textures"])
    table.header += [words for b in backends for words in (f"{heading(b)}: GB/s", "share")]
    for point in points:
        row = [point.name.split("/", 1)[1]]
        for backend in backends:
            share = loader_share(point, backend)
            row.append(number(model.quotient(MIB / 1000, point.figure(backend))))
            row.append(times(share) + (" <" if share and share < model.LOADER_TARGET else ""))
        table.rows.append(row)
    return table


def resources(points):
    backends = columns(points)
    table = Table("Resources", ["measure", *map(heading, backends)])

    def add(label, name, key, unit):
        values = [model.find(points[0].results, name).figure(b, key) for b in backends]
        if any(value is not None for value in values):
            table.rows.append([label] + [number(value and value / unit) for value in values])

    add("Instance and device creation, ms", "start", "us", 1000)
    for name in (point.name for point in points if point.name.startswith("first/")):
        add(f"First {name[6:]}, ms", name, "first_sample_us", 1000)
    add("Writing without a wait: 16 MiB, us", "stream", "us", 1)
    add("Its peak staging, MiB", "stream", "peak_staging_bytes", MIB)
    add("Its peak resident memory, MiB", "stream", "peak_rss_bytes", MIB)
    add("CPU time while idle, ms a second", "idle", "cpu_us", 1)
    return table


def stats(points):
    rows = [(p, b) for p in points for b in OURS if p.figure(b, "stats.submits") is not None]
    keys = [key for p, b in rows[:1] for key in p.cells[b][0] if key.startswith("stats.")]
    table = Table("wtex_stats, for each sample", ["workload", "device", *(key[6:] for key in keys)])
    for point, backend in rows:
        values = (point.figure(backend, key) for key in keys)
        table.rows.append([point.name, backend, *(f"{round(v, 1):,.10g}" for v in values)])
    return table


SETS = {"named workloads": model.NAMED, "random shapes": ("width",), "sweep": ("sweep",)}


def summary(runs):
    """The typical and the worst gain over the faster peer."""
    backends = columns([point for results in runs for point in model.points(results)])
    backends = [backend for backend in backends if backend in OURS]
    table = Table("Gain over the faster peer: median (worst)", ["", *map(heading, backends)])
    for results in runs:
        for label, suites in SETS.items():
            spreads = {b: model.spread(model.points(results, *suites), b) for b in backends}
            row = [f"{model.short_name(results)}, {label}"]
            for backend, pair in spreads.items():
                worst = pair and times(pair[1].peer_gain(backend))
                row.append(f"{times(pair[0])} ({worst})" if pair else "-")
            table.rows += [row] * any(spreads.values())
    return table


GAP_KINDS = {
    "gain": ("gain", times),
    "us": ("time, us", number),
    "cpu": ("CPU time of peer's", times),
    "cpu_us": ("CPU time, us", number),
}


def gaps(points, most=WORST):
    """Each missed target, on the backend that misses it furthest. The worst come first."""
    found = []
    for point in points:
        for kind, (words, show) in GAP_KINDS.items():
            pairs = {b: point.gaps(b)[kind] for b in point.cells if kind in point.gaps(b)}
            if pairs:
                factor, backend = max((max(p) / min(p), b) for b, p in pairs.items())
                if point.suite == "streaming":
                    words, show = "frame time", longer
                row = [point.name, heading(backend), words, *map(show, pairs[backend])]
                found.append((factor, row))
    title = f"{len(found)} missed targets, the worst first"
    rows = [row for _, row in sorted(found, reverse=True)[:most]]
    return Table(title, ["workload", "worst with", "measure", "figure", "target"], rows)


TITLES = {
    "main": "Microseconds an operation",
    "everyday": "Everyday shapes, in microseconds",
    "sources": "Other sources and features, in microseconds",
    "width": "Random shapes, in microseconds",
    "sweep": "The sweep, in microseconds",
    "rendering": "The application's rendering, in microseconds a pass",
    "floor": "Raw Vulkan, in microseconds an operation",
}
OWN_TABLES = {"scaling": scaling, "streaming": streaming, "loader": loader, "resources": resources}


def tables(results, with_stats):
    for suite in results["suites"]:
        points = [point for point in model.points(results, suite) if point.cells]
        if points:
            own = OWN_TABLES.get(suite)
            yield own(points) if own else comparison(points, TITLES[suite])
            if with_stats:
                yield stats(points)
    yield summary([results])
    yield gaps(model.points(results, *(s for s in results["suites"] if s != "resources")))


def caveats(results):
    """What keeps a result set from being whole."""
    for name, hello in results["backends"].items():
        if "error" in hello:
            yield f"{name} cannot run: {hello['error']}"
    if results.get("interrupted"):
        yield "The run was interrupted, so these results are partial."
    if results["left_out"]:
        yield f"{results['left_out']} points did not fit in the budget."
    for point, backend, why in model.errors(results):
        yield f"{point} failed on {backend}: {why}"


def report(results, with_stats=False):
    opening = " ".join([model.hello(results)["adapter"], *results["options"]])
    opening += "\nA gain is the fastest baseline's time over wtex's, and < marks a missed target."
    spent = ", ".join(f"{suite} {seconds:.0f}" for suite, seconds in results["seconds"].items())
    shown = (table.plain() for table in tables(results, with_stats) if table.rows)
    return "\n\n".join([opening, *shown, f"Seconds spent: {spent}.", *caveats(results)])
