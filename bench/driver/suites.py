"""Runs the suites. The backends take turns on each point, so that they share the machine's moods."""

import sys
from dataclasses import dataclass
from fnmatch import fnmatchcase

from backends import BACKENDS, OURS, Backend, Failure
from results import TARGETS, is_slower

PEERS = ("wtex", "exposed", "dawn", "wgpu")


@dataclass
class Suite:
    backends: tuple
    rounds: int
    cap_ms: float
    retries: int = 0  # more rounds for a point where wtex seems slower


SUITES = {
    "main": Suite(PEERS, 3, 1000),
    "sources": Suite((*PEERS, "raw"), 3, 200),
    "sweep": Suite(PEERS, 1, 6, retries=2),
    "scaling": Suite(PEERS, 1, 100),
    "resources": Suite(PEERS, 1, 100),
    "rendering": Suite(("exposed", "raw"), 3, 30),
    "floor": Suite(("raw",), 3, 100),
}

# Points that need a pipeline, and are small enough for building it to show.
FIRST_USE = ("convert/premul/128x128", "copy/tiles/32_of_16x16", "mipmaps_4096")


def progress(text):
    if sys.stderr.isatty():
        print(f"\r\033[K{text}", end="", file=sys.stderr, flush=True)


class Session:
    """The running backends, and the results so far."""

    def __init__(self, options):
        self.options = options
        self.results = {"backends": {}, "tuning": options.tuning, "suites": {}}
        self.backends = []
        for name in BACKENDS:
            if name in options.backends and any(name in SUITES[s].backends for s in options.suites):
                self.attempt(Backend(name, options.programs, options.tuning))

    def attempt(self, backend):
        try:
            backend.list_points()
            if not self.options.list:
                backend.start()
            self.backends.append(backend)
            self.results["backends"][backend.name] = backend.hello
        except Failure as failure:
            self.results["backends"][backend.name] = {"error": str(failure)}

    def stop(self):
        progress("")
        for backend in self.backends:
            backend.stop()

    def wanted(self, point):
        """A name picks the points that contain it, or that match it if it has a wildcard."""
        names = self.options.names
        return not names or any(name in point or fnmatchcase(point, name) for name in names)

    def points(self, suite):
        backends = [b for b in self.backends if b.name in SUITES[suite].backends]
        listed = (p for backend in backends for p, s in backend.suites.items() if s == suite)
        return [point for point in dict.fromkeys(listed) if self.wanted(point)]

    def measure(self, suite, point, row=None, turn=0):
        """One round of a point. Its first round checks the bytes, and each starts with another backend."""
        progress(f"{suite}: {point}")
        cells = self.results["suites"].setdefault(suite, {}).setdefault(row or point, {})
        cap_ms = SUITES[suite].cap_ms if self.options.cap is None else self.options.cap
        backends = [b for b in self.backends if b.name in SUITES[suite].backends and point in b.suites]
        for i in range(len(backends)):
            backend = backends[(i + turn) % len(backends)]
            runs = cells.setdefault(backend.name, [])
            if all("us" in run and "error" not in run for run in runs):
                runs.append(backend.measure(point, cap_ms, check=not runs))
        return cells

    def run(self, suite):
        if suite == "resources":
            self.run_resources()
            return
        rounds = self.options.rounds or SUITES[suite].rounds
        for turn in range(rounds):
            for point in self.points(suite):
                self.measure(suite, point, turn=turn)
        for point, cells in self.results["suites"].get(suite, {}).items():
            if any(is_slower(cells, backend) for backend in OURS):
                for turn in range(SUITES[suite].retries):
                    self.measure(suite, point, turn=rounds + turn)

    def restart(self):
        """Fresh processes, for a fresh peak of memory. Each start is also a measurement."""
        self.stop()
        cells = self.results["suites"].setdefault("resources", {}).setdefault("start", {})
        for backend in self.backends:
            if backend.name in SUITES["resources"].backends:
                try:
                    backend.start()
                    run = {"us": backend.hello["start_us"]}
                except Failure as failure:
                    run = {"error": str(failure)}
                cells.setdefault(backend.name, []).append(run)

    def run_resources(self):
        phases = [
            [(point, f"first/{point}") for point in FIRST_USE],
            [("stream", "stream"), ("idle", "idle")],
            [(point, f"cpu/{point}") for point in TARGETS],
        ]
        for phase in phases:
            self.restart()
            for point, row in phase:
                if self.wanted(row):
                    self.measure("resources", point, row)
