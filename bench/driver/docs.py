"""Rewrites the figures of docs/performance.md, and its chart, from a GPU's run and lavapipe's."""

import re
from pathlib import Path

import results as model
import tables
from chart import chart
from tables import cpu_cell, gain_cell, target_cell, time_cell
from text import Table, number, times

WORST = 3

# A workload, and the points of raw Vulkan that show what is under it.
BARRIERS = {"one barrier": "one_barrier", "two": "two_barriers"}
COPIES = {"a host copy": "all_by_host_copy", "a copy command": "all_by_copy"}
READS = {"polling": "image_to_buffer_spinning", "sleeping": "image_to_buffer"}
WRITES = {"polling": "buffer_to_image_spinning", "sleeping": "buffer_to_image"}
FLOORS = {
    "read_texel": ("texel", BARRIERS),
    "polled_texel/16_of_64x64": ("16_reads", BARRIERS),
    "quiet_frame": ("frame", BARRIERS),
    "quiet_frame/waited": ("frame_waited", BARRIERS),
    "srgb_in_turn": ("image_16x16", COPIES),
    "srgb_in_turn/100_of_64x48": ("image_64x48", COPIES),
    "uniforms": ("300_uniforms", BARRIERS),
    "uniforms/150_of_1040": ("150_uniforms", BARRIERS),
    "srgb_glyphs/700_of_11x23": ("700_glyphs", {"one draw": "one_draw"}),
    "external_premul": ("4k", WRITES),
    "srgb_upload_4k": ("4k", WRITES),
    "upload_in_place": ("4k", WRITES),
    "read_in_place": ("4k", READS),
}
LAVAPIPE_FLOORS = {
    "mipmaps_2047_srgb": ("2047_halved", {"four bilinear taps, for one mip alone": "four_taps"}),
}


def family(point):
    """Its kind of work, such as "uniforms" for uniforms/1000_of_64 or "blit" for blit_thumbnail."""
    return re.split("[/_]" if point.suite == "sources" else "/", point.name)[0]


def workloads(gpu, cpu):
    header = ["workload", "µs", "baseline", "gain", "target", "own device", "no workers"]
    header += ["unknown GPU", "CPU µs", "of peer's", "lavapipe µs", "gain", "own device", "CPU"]
    table = Table("", header)
    shown = set()
    for point in model.points(gpu, *model.NAMED):
        other = model.find(cpu, point.name)
        misses = point.gaps("exposed") or "gain" in other.gaps("exposed")
        notable = misses or point.bound("us") or family(point) not in shown
        if not notable or not point.gain("exposed"):
            continue
        shown.add(family(point))
        row = [f"`{point.name}`", time_cell(point, "exposed"), number(point.baseline("exposed"))]
        row += [gain_cell(point, "exposed"), target_cell(point, "exposed")]
        row += [gain_cell(point, backend) for backend in ("wtex", "single", "unknown")]
        row += [time_cell(point, "exposed", "cpu_us"), cpu_cell(point, "exposed")]
        row += [time_cell(other, "exposed"), gain_cell(other, "exposed"), gain_cell(other, "wtex")]
        table.rows.append(row + [cpu_cell(other, "exposed")])
    return table.markdown()


def stacked(runs, make, suite):
    """One table of the rows that `make` gives for each run, with the device's name before each."""
    made = [(results, make(model.points(results, suite))) for results in runs]
    rows = [[f"{model.short_name(r)}, {row[0]}", *row[1:]] for r, t in made for row in t.rows]
    return Table("", made[0][1].header, rows).markdown()


def span(values):
    values = sorted(filter(None, values))
    return f"{times(values[0])} to {times(values[-1])}" if values else "-"


def pressure(runs):
    def row(label, suite, figure):
        spans = (
            span(figure(p, b) for p in model.points(results, suite) for b in ("wtex", "exposed"))
            for results in runs
        )
        return [label, *spans]

    def share(point, backend):
        return tables.loader_share(point, backend) if "beside" in point.name else None

    def growth(point, backend):
        return tables.growth(point, backend) if point.name.endswith("/100000") else None

    def frame_time(point, backend):
        return model.quotient(1, point.gain(backend)) if point.aim["gpu"] else None

    def pass_speed(point, backend):
        return point.gain(backend) if point.name.startswith("draw/") else None

    rows = [
        row("Frame time while textures stream at a set rate", "streaming", frame_time),
        row("Throughput of a loader that rewrites textures, beside frames", "loader", share),
        row("Cost of a call among 100,000 calls or live textures", "scaling", growth),
        row("Speed of the application's passes on wtex's images", "rendering", pass_speed),
    ]
    return Table("", ["measure", *map(model.short_name, runs)], rows).markdown()


def engine_calls(gpu):
    calls = [point for point in model.points(gpu, "rendering") if point.name.startswith("engine/")]
    rows = [
        ["wtex", *(time_cell(point, "exposed") for point in calls)],
        ["Vulkan", *(number(point.baseline("exposed")) for point in calls)],
    ]
    return Table("", ["µs", *(f"`{point.name}`" for point in calls)], rows).markdown()


def floors(gpu, cpu):
    def row(results, name, shape, ways):
        point = model.find(results, name)
        target = point.bound("us") or point.baseline("exposed") / point.target("exposed")
        raw = "; ".join(
            f"{number(model.find(results, f'{shape}/{end}').figure('raw'))} with {way}"
            for way, end in ways.items()
        )
        label = f"`{name}`, lavapipe" if model.on_cpu(results) else f"`{name}`"
        return [label, number(point.figure("exposed")), number(target), raw]

    rows = [
        row(results, name, *floor)
        for results, known in ((gpu, FLOORS), (cpu, LAVAPIPE_FLOORS))
        for name, floor in known.items()
        if model.find(results, name).gaps("exposed")
    ]
    return Table("", ["µs", "wtex", "target", "raw Vulkan"], rows).markdown()


def hardware(runs):
    lines = []
    for results in runs:
        rounds = min(len(p.cells["exposed"]) for p in model.points(results, *model.NAMED))
        words = [model.hello(results)["adapter"], f"{results['cores']} cores", *results["options"]]
        lines.append(f"- {'; '.join(words)}; at least {rounds} of each named workload's runs.")
        lines += [f"  {caveat}" for caveat in tables.caveats(results)]
    return "\n".join(lines)


def headline(results):
    """The figures for the README."""
    name = model.short_name(results)
    sets = {"named": model.NAMED, "random": ("width",), "both": (*model.NAMED, "width")}
    for label, suites in sets.items():
        if pair := model.spread(model.points(results, *suites), "exposed"):
            worst = f"{times(pair[1].peer_gain('exposed'))} ({pair[1].name})"
            yield f"{name}, {label}: median {times(pair[0])}, worst {worst}"


def rewrite(folder, gpu, cpu):
    """Fills each part of the page that lies between <!-- NAME --> and <!-- end -->."""
    runs = (gpu, cpu)
    parts = {
        "hardware": hardware(runs),
        "summary": tables.summary(runs).markdown(),
        "workloads": workloads(gpu, cpu),
        "gaps": stacked(runs, lambda points: tables.gaps(points, WORST), "width"),
        "streaming": tables.streaming(model.points(gpu, "streaming")).markdown(),
        "resources": tables.resources(model.points(gpu, "resources")).markdown(),
        "pressure": pressure(runs),
        "floors": floors(gpu, cpu),
        "engine": engine_calls(gpu),
    }
    page = Path(folder, "performance.md")
    page.write_text(
        re.sub(
            r"(<!-- (\w+) -->\n).*?(<!-- end -->)",
            lambda found: f"{found[1]}{parts[found[2]]}\n{found[3]}",
            page.read_text(),
            flags=re.DOTALL,
        )
    )
    Path(folder, "images/speed.svg").write_text(chart(runs))
    lines = (line for results in runs for line in headline(results))
    return "\n".join(["The exposed device over the faster peer:", *lines])
