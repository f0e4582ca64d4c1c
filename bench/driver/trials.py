"""Tries other values for each of the profile's paths and thresholds, and says which win here."""

from math import prod
from statistics import median

from backends import Backend, Failure, measure
from suites import picks, progress
from text import times

# What a trial times: the named transfers, sizes between theirs for thresholds, and each filter.
SUITES = ("main", "everyday")
MORE = ("write/256x256", "write/1024x1024", "copy/64x64", "copy/256x256", "copy/1024x1024")
MORE += ("read/256x256", "copy/tiles/4_of_16x16", "load/64x64", "convert/premul/128x128")
MORE += ("external_nv12", "mipmaps_256_srgb", "mipmaps_1080p_half", "blit_720p_to_1080p")

CAP_MS, ROUNDS = 5, 4
# A point has moved if every round of one side beats every round of the other by this much.
MARGIN = 1.1
# A winner may slow a point down to this, which a threshold that is tried later can often mend.
LEAST_KEPT = 0.75
UNBOUNDED = 2**64 - 1
# It says how a driver rounds, which no timing can show.
NOT_TRIED = ("WTEX_ROUNDS_TO_NEAREST",)
# Vulkan's limit for vkCmdUpdateBuffer.
MOST = {"WTEX_LARGEST_INLINE_WRITE": 65536}


def candidates(setting, values):
    """Its values on other GPUs and, for a threshold, a quarter and four times the present one."""
    present, found = values[0], set(values)
    if setting.startswith(("WTEX_LEAST_", "WTEX_LARGEST_")) and 0 < present < UNBOUNDED:
        found |= {max(present // 4, 1), min(present * 4, MOST.get(setting, UNBOUNDED))}
    return sorted(found - {present})


def spell(value):
    return "WTEX_UNBOUNDED" if value == UNBOUNDED else str(value)


def time_of(backend, point, check=False):
    """None if the device cannot do the work. Wrong bytes are a failure."""
    run = measure([backend], point, CAP_MS, check)[backend]
    if "error" in run:
        raise Failure(f"{point}: {run['error']}")
    return run.get("us")


def first_look(backend, points):
    return {point: time_of(backend, point, check=True) for point in points}


def direction(before, after):
    """1 if all of the times after are clearly shorter, -1 if longer, and else 0."""
    return (min(before) > MARGIN * max(after)) - (min(after) > MARGIN * max(before))


def moves(present, trial, present_times, trial_times):
    """{point: gain} for those that moved. The two take turns on any that seemed to."""
    # A process can be lucky in where its memory lies, so the turns are taken by new ones.
    present.stop()
    trial.stop()
    moved = {}
    for point, old in present_times.items():
        seemed = found = direction([old], [trial_times[point]]) if old else 0
        before, after = [], []
        while seemed and found == seemed and len(before) < ROUNDS:
            before.append(time_of(present, point))
            after.append(time_of(trial, point))
            found = direction(before, after)
        if seemed and found == seemed:
            moved[point] = median(before) / median(after)
    return moved


def describe(moved):
    ordered = sorted(moved.items(), key=lambda item: -item[1])
    return ", ".join(f"{point} {times(gain)}" for point, gain in ordered) or "no change"


class Trials:
    """A value that gains more than it loses is kept for the later trials."""

    def __init__(self, options):
        self.options = options
        self.name = "wtex" if options.backends == ["wtex"] else "exposed"
        self.present = Backend(self.name, options)
        self.kept = {}  # setting: (value, what moved)
        self.points, self.times = [], {}

    def attempt(self, setting, value):
        progress(f"{setting}={spell(value)}")
        values = {**{name: pair[0] for name, pair in self.kept.items()}, setting: value}
        trial = Backend(self.name, self.options, [f"{k}={v}" for k, v in values.items()])
        try:
            seen = first_look(trial, self.points)
            moved = moves(self.present, trial, self.times, seen)
            if prod(moved.values()) > MARGIN and min(moved.values()) > LEAST_KEPT:
                self.kept[setting] = value, moved
                self.present, trial, self.times = trial, self.present, seen
            return describe(moved)
        except Failure as failure:
            return f"FAILED at {failure}"
        finally:
            trial.stop()
            progress("")

    def run(self):
        self.present.list_points()
        self.present.start()
        hello, rows = self.present.hello, self.present.points.items()
        self.points = [p for p, row in rows if row["suite"] in SUITES and "/" not in p]
        self.points += MORE
        print(f"{hello['adapter']}\nEach trial, with the gain of each point that it moved:\n")
        self.times = first_look(self.present, self.points)
        for setting, values in hello.items():
            tried = setting.startswith("WTEX_") and setting not in NOT_TRIED
            if tried and picks(self.options.names, setting):
                for value in candidates(setting, values):
                    change = f"{setting} {spell(values[0])} -> {spell(value)}"
                    print(f"{change}: {self.attempt(setting, value)}", flush=True)
        print(f"\n{self.rows(hello)}")

    def rows(self, hello):
        if not self.kept:
            return "No trial won, so src/vk/device/profile.c needs no row for this GPU."
        chip = f"0x{hello['id']:04X}"
        kind = f".vendor = 0x{hello['vendor']:04X}, .first_id = {chip}, .last_id = {chip}"
        lines = ["Rows for src/vk/device/profile.c, after those under 'Paths and thresholds':\n"]
        for setting, (value, moved) in self.kept.items():
            lines.append(f"    // Benchmark, on {hello['adapter']}: {describe(moved)}.")
            lines.append(f"    {{{{{kind}}}, {setting}, {spell(value)}}},")
        return "\n".join(lines)


def try_profiles(options):
    """Gives what went wrong, or None."""
    trials = Trials(options)
    try:
        trials.run()
        return None
    except Failure as failure:
        return f"wtex cannot run: {failure}"
    finally:
        trials.present.stop()
