"""The headline as an SVG: one panel of bars for each saved run."""

import math
from xml.sax.saxutils import escape

import results as model

# The page may be light or dark, whatever the system's theme. These read on both.
TEXT, BAR, EXPOSED_BAR = "#7a828c", "#2f81f7", "#d9822b"

LABELS, PANEL, TOP, ROW, MARGIN = 135, 370, 78, 28, 12
LEAST = 0.5  # of the logarithmic axis
TICKS = (0.5, 1, 3, 10, 30, 100, 300, 1000)


def text(x, y, words, anchor="start", size=13, weight=400):
    return (
        f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" font-size="{size}" '
        f'font-weight="{weight}">{escape(words)}</text>'
    )


def rect(x, y, width, height, color, opacity=1):
    return (
        f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height}" fill="{color}" '
        f'opacity="{opacity}"/>'
    )


def rows(results):
    """The names of the workloads that it shows."""
    points = model.points(results, "main", "everyday")
    return [p.name for p in points if p.peer_gain("exposed") and not model.is_variation(p)]


def ratios(results, names):
    """Each bar as (row, whether it is the exposed one, ratio)."""
    for row, name in enumerate(names):
        for exposed, backend in enumerate(("wtex", "exposed")):
            ratio = model.find(results, name).peer_gain(backend)
            if ratio:
                yield row, exposed, ratio


def panel(results, names, left, most):
    def x(ratio):
        span = math.log(most / LEAST)
        return left + (PANEL - 60) * math.log(max(ratio, LEAST) / LEAST) / span

    height = ROW * len(names)
    yield text(left, TOP - 10, model.short_name(results), weight=600)
    for tick in (tick for tick in TICKS if tick <= most):
        yield rect(x(tick) - 0.5, TOP, 1, height, TEXT, 1 if tick == 1 else 0.2)
        yield text(x(tick), TOP + height + 16, f"{tick:g}×", "middle", 11)
    for row, exposed, ratio in ratios(results, names):
        y = TOP + row * ROW + 3 + exposed * 12
        start, end = sorted((x(1), x(ratio)))
        yield rect(start, y, max(end - start, 1), 11, EXPOSED_BAR if exposed else BAR)
        yield text(end + 5, y + 9.5, f"{ratio:.{1 if ratio < 9.95 else 0}f}×", size=11, weight=600)


def chart(runs):
    names = rows(runs[0])
    most = max([2] + [ratio for results in runs for _, _, ratio in ratios(results, names)])
    width, height = LABELS + PANEL * max(len(runs), 2), TOP + ROW * len(names) + 26
    title = "How many times faster wtex is than the faster of Dawn and wgpu-native (log scale)"
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        f'height="{height}" font-family="system-ui, sans-serif" fill="{TEXT}" role="img">',
        f"<title>{title}</title>",
        text(MARGIN, 20, title, size=15, weight=600),
        rect(MARGIN, 31, 11, 11, BAR),
        text(MARGIN + 16, 41, "wtex's own device", size=12),
        rect(MARGIN + 150, 31, 11, 11, EXPOSED_BAR),
        text(MARGIN + 166, 41, "the application's device, with exposed textures", size=12),
    ]
    for row, point in enumerate(names):
        parts.append(text(LABELS - 14, TOP + row * ROW + 19, point, "end"))
    for i, results in enumerate(runs):
        parts += panel(results, names, LABELS + i * PANEL, most)
    return "\n".join([*parts, "</svg>", ""])
