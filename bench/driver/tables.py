"""Results as tables, in plain text or Markdown."""

from dataclasses import dataclass, field
from statistics import median

import results as model
from backends import BACKENDS, OURS

WORST, LONGEST = 25, 8
MIB = 1 << 20
AIMED = ("main", "everyday", "sources")


@dataclass
class Table:
    title: str
    header: list
    rows: list = field(default_factory=list)

    def render(self, markdown):
        rows = [self.header, *self.rows]
        if markdown:
            rule = ["---"] + ["--:"] * (len(self.header) - 1)
            lines = ["| " + " | ".join(row) + " |" for row in [self.header, rule, *self.rows]]
            return "\n".join([self.title, "", *lines])
        widths = [max(map(len, column)) for column in zip(*rows)]
        lines = [
            "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip()
            for row in rows
        ]
        return "\n".join([self.title, *lines])


def number(value):
    """About three significant digits."""
    if value is None:
        return "-"
    digits = sum(abs(value) < limit for limit in (99.95, 9.995, 0.9995))
    return f"{value:,.{digits if value else 0}f}"


def times(value):
    if value is None:
        return "-"
    return f"{value:.{2 if value < 9.995 else 1}f}x"


def time_cell(cells, backend):
    return "FAILED" if model.error(cells, backend) else number(model.figure(cells, backend))


def columns(points):
    return [name for name in BACKENDS if any(name in cells for cells in points.values())]


def headings(backends):
    return [BACKENDS[backend][0] for backend in backends]


def ratio_cells(results, suite, point, cells, backend):
    """The ratio, and for a workload with targets the target. A miss or a loss is marked."""
    ratio, target = model.ratio(cells, backend), model.target(results, point, backend)
    mark = " <" if ratio and target and ratio < target else ""
    cell = times(ratio) + (" !" if model.is_slower(cells, backend) else mark)
    cpu = [number(model.figure(cells, backend, "cpu_us")), times(model.cpu_ratio(cells, backend))]
    return [cell, f"{target:.2g}x" if target else "-", *cpu] if suite in AIMED else [cell]


def comparison(results, suite, points, title):
    backends = columns(points)
    ours = [b for b in backends if b in OURS and any(model.baseline(c) for c in points.values())]
    table = Table(title, ["workload", *headings(backends)])
    for name in headings(ours):
        table.header += [f"{name} ratio"] + ["target", "CPU", "of peer"] * (suite in AIMED)
    for point, cells in points.items():
        row = [point] + [time_cell(cells, backend) for backend in backends]
        for backend in ours:
            row += ratio_cells(results, suite, point, cells, backend)
        table.rows.append(row)
    return table


def sweep(results, points, everything):
    def least(point):
        return min(model.ratio(points[point], backend) or float("inf") for backend in OURS)

    summary = Table(
        "Sweep: ratios by group",
        ["group", "points", *(f"{n} {w}" for n in OURS for w in ("median", "least", "slower"))],
    )
    groups = {}
    for point, cells in points.items():
        groups.setdefault(point.split("/")[0], []).append(cells)
    for group, members in [*groups.items(), ("all", list(points.values()))]:
        row = [group, str(len(members))]
        for backend in OURS:
            ratios = sorted(filter(None, (model.ratio(cells, backend) for cells in members)))
            slower = sum(model.is_slower(cells, backend) for cells in members)
            middle, lowest = (median(ratios), ratios[0]) if ratios else (None, None)
            row += [times(middle), times(lowest), str(slower)]
        summary.rows.append(row)
    worst = {point: points[point] for point in sorted(points, key=least)[:WORST]}
    tables = [comparison(results, "sweep", points, "Sweep, in microseconds")] if everything else []
    return tables + [summary, comparison(results, "sweep", worst, "Sweep: the worst points")]


def scaling(results, points):
    table = comparison(results, "scaling", points, "Scaling, in microseconds a call")
    ours = [backend for backend in columns(points) if backend in OURS]
    table.header += [f"{name} growth" for name in headings(ours)]
    firsts = {}
    for row, (point, cells) in zip(table.rows, points.items()):
        first = firsts.setdefault(point.rsplit("/", 1)[0], cells)
        for backend in ours:
            now, then = model.figure(cells, backend), model.figure(first, backend)
            row.append(times(now / then if now and then else None))
    return table


def loader(points):
    backends = columns(points)
    table = Table("A loader's GB/s, and the share that it keeps beside a frame loop", ["textures"])
    for name in headings(backends):
        table.header += [f"{name} alone", "beside", "share"]
    for shape in dict.fromkeys(point.rsplit("/", 1)[0] for point in points):
        row = [shape.split("/")[1]]
        for backend in backends:
            cells = (points.get(f"{shape}/{how}", {}) for how in ("alone", "beside_frames"))
            alone, beside = (model.figure(c, backend) for c in cells)
            share = alone / beside if alone and beside else None
            row += [number(time and MIB / 1000 / time) for time in (alone, beside)]
            row.append(times(share) + (" <" if share and share < model.LOADER_TARGET else ""))
        table.rows.append(row)
    return table


def resources(points):
    backends = columns(points)
    table = Table("Resources", ["measure", *headings(backends)])

    def add(label, point, key, unit):
        values = [model.figure(points.get(point, {}), backend, key) for backend in backends]
        if any(value is not None for value in values):
            table.rows.append([label] + [number(value and value / unit) for value in values])

    add("instance and device creation, ms", "start", "us", 1000)
    for point in (point for point in points if point.startswith("first/")):
        add(f"{point[6:]}: first time, ms", point, "first_sample_us", 1000)
        add(f"{point[6:]}: later, ms", point, "sample_us", 1000)
    add("streamed without waiting, GB", "stream", "streamed_bytes", 1e9)
    add("stream: time for 16 MiB, us", "stream", "us", 1)
    add("stream: peak staging, MiB", "stream", "peak_staging_bytes", MIB)
    add("stream: staging after trim, MiB", "stream", "trimmed_staging_bytes", MIB)
    add("stream: peak resident memory, MiB", "stream", "peak_rss_bytes", MIB)
    add("idle: CPU time, ms a second", "idle", "cpu_us", 1)
    for point in (point for point in points if point.startswith("cpu/")):
        add(f"{point[4:]}: CPU time, us", point, "cpu_us", 1)
    # The last workload that every backend has.
    add("peak resident memory up to read_floats, MiB", "cpu/read_floats", "peak_rss_bytes", MIB)
    return table


def has_stats(cells, backend):
    return model.figure(cells, backend, "stats.submits") is not None


def stats(points):
    rows = [(p, b, c) for p, c in points.items() for b in OURS if has_stats(c, b)]
    keys = [key for _, b, c in rows[:1] for key in c[b][0] if key.startswith("stats.")]
    table = Table("wtex_stats, for each sample", ["workload", "device", *(key[6:] for key in keys)])
    for point, backend, cells in rows:
        values = (model.figure(cells, backend, key) for key in keys)
        table.rows.append([point, backend, *(f"{round(value, 1):,.10g}" for value in values)])
    return table


def longest(points):
    backends = columns(points)
    table = Table("Longest to measure, in seconds with set-up and checks", ["workload"])
    table.header += headings(backends)
    for point in sorted(points, key=lambda p: -model.seconds(points[p]))[:LONGEST]:
        spent = (model.seconds({b: points[point].get(b, [])}) for b in backends)
        table.rows.append([point, *map(number, spent)])
    totals = (sum(model.seconds({b: c.get(b, [])}) for c in points.values()) for b in backends)
    table.rows.append(["all", *map(number, totals)])
    return table


TITLES = {
    "main": "Microseconds an operation",
    "everyday": "Everyday shapes, in microseconds",
    "sources": "Other sources and mipmaps, in microseconds",
    "rendering": "The application's rendering, in microseconds a pass",
    "floor": "Raw Vulkan, in microseconds an operation",
}


def tables(results, markdown, with_stats):
    for suite, points in results["suites"].items():
        if not points:
            continue
        if suite in ("sweep", "scaling") and not markdown:
            yield longest(points)
        if suite == "sweep":
            yield from sweep(results, points, everything=not markdown)
        elif suite == "scaling":
            yield scaling(results, points)
        elif suite == "loader":
            yield loader(points)
        elif suite == "resources":
            yield resources(points)
        else:
            yield comparison(results, suite, points, TITLES[suite])
        if with_stats:
            yield stats(points)


def report(results, markdown=False, with_stats=False):
    parts = [" ".join([model.adapter(results)["adapter"], *results["tuning"]])]
    if not markdown:
        parts[0] += "\nA ratio is the fastest baseline's time over wtex's."
        parts[0] += " < misses its target; ! is more than 10% slower."
    for name, hello in results["backends"].items():
        if "error" in hello:
            parts.append(f"{BACKENDS[name][0]} cannot run: {hello['error']}")
    if results.get("interrupted"):
        parts.append("The run was interrupted, so these results are partial.")
    if results.get("left_out"):
        parts.append(f"{results['left_out']} points did not fit in the budget.")
    parts += [table.render(markdown) for table in tables(results, markdown, with_stats)]
    for point, backend, why in model.errors(results):
        parts.append(f"{point} failed on {BACKENDS[backend][0]}: {why}")
    return "\n\n".join(parts)
