"""Runs the suites. The backends take turns on each point, so that noise reaches them alike."""

import json
import sys
import time
import zlib
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from backends import BACKENDS, OURS, Backend, Failure, measure
from results import is_slower, seconds

PEERS = ("wtex", "exposed", "dawn", "wgpu")


@dataclass
class Suite:
    backends: tuple
    rounds: int
    cap_ms: float
    retries: int = 0  # more rounds for a point where wtex seems slower
    overlap: bool = False  # the backends prepare and check a point at the same time


SUITES = {
    "main": Suite(PEERS, 3, 1000),
    "everyday": Suite(PEERS, 3, 200),
    "sources": Suite((*PEERS, "raw"), 3, 200),
    "sweep": Suite(PEERS, 1, 6, retries=2, overlap=True),
    "scaling": Suite(PEERS, 1, 50, overlap=True),
    "resources": Suite(PEERS, 1, 100),
    "loader": Suite(OURS, 3, 300),
    "rendering": Suite(("exposed", "raw"), 3, 30),
    "floor": Suite(("raw",), 3, 100),
}

# Points that need a pipeline, and are small enough for building it to show.
FIRST_USE = ("convert/premul/1024x1024", "copy/tiles/32_of_16x16", "mipmaps_4096")

RETRY_SECONDS = 20
SAVE_SECONDS = 5


def progress(text):
    if sys.stderr.isatty():
        print(f"\r\033[K{text}", end="", file=sys.stderr, flush=True)


class Session:
    """The running backends, and the results so far."""

    def __init__(self, options):
        self.options = options
        self.results = {"backends": {}, "tuning": options.tuning, "suites": {}, "left_out": 0}
        self.results["targets"] = {}
        self.backends = []
        self.saved_at = time.monotonic()
        self.deadline = self.saved_at + (options.budget or float("inf"))

    def open(self):
        options = self.options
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

    def save(self):
        self.saved_at = time.monotonic()
        if self.options.save:
            Path(self.options.save).write_text(json.dumps(self.results))

    def wanted(self, point):
        """A name picks the points that contain it, or that match it if it has a wildcard."""
        names = self.options.names
        return not names or any(name in point or fnmatchcase(point, name) for name in names)

    def points(self, suite):
        backends = [b for b in self.backends if b.name in SUITES[suite].backends]
        listed = (p for backend in backends for p, r in backend.points.items() if r["suite"] == suite)
        return [point for point in dict.fromkeys(listed) if self.wanted(point)]

    def measure(self, suite, point, row=None, turn=0):
        """One round of a point. The first checks the bytes; each starts with another backend."""
        if time.monotonic() > self.deadline:
            self.results["left_out"] += turn == 0
            return
        progress(f"{suite}: {point}")
        how = SUITES[suite]
        points = self.results["suites"].setdefault(suite, {})
        cells = points.get(row or point, {})
        backends = [
            backend
            for backend in self.backends
            if backend.name in how.backends and point in backend.points
            if all("us" in run and "error" not in run for run in cells.get(backend.name, []))
        ]
        first = (turn + zlib.crc32(point.encode())) % max(len(backends), 1)
        backends = backends[first:] + backends[:first]
        cap_ms = how.cap_ms if self.options.cap is None else self.options.cap
        runs = {}
        for group in [backends] if how.overlap else [[backend] for backend in backends]:
            runs.update(measure(group, point, cap_ms, check=turn == 0))
        for backend, run in runs.items():
            cells.setdefault(backend.name, []).append(run)
        points[row or point] = cells
        self.results["targets"].update((point, b.points[point]) for b in backends)
        if time.monotonic() > self.saved_at + SAVE_SECONDS:
            self.save()

    def run(self, suite):
        if suite == "resources":
            self.run_resources()
            return
        points = self.points(suite)
        # Shuffled, a sweep that is cut short still covers every kind of work.
        order = sorted(points, key=lambda p: zlib.crc32(p.encode())) if suite == "sweep" else points
        rounds = self.options.rounds or SUITES[suite].rounds
        try:
            for turn in range(rounds):
                for point in order:
                    self.measure(suite, point, turn=turn)
            self.retry(suite, rounds)
        finally:
            measured = self.results["suites"].get(suite)
            if measured:
                self.results["suites"][suite] = {p: measured[p] for p in points if p in measured}

    def retry(self, suite, rounds):
        """Looks again where wtex seems slower, at the quickest points first."""
        measured = self.results["suites"].get(suite, {})
        doubtful = [p for p in measured if any(is_slower(measured[p], name) for name in OURS)]
        end = time.monotonic() + RETRY_SECONDS
        for point in sorted(doubtful, key=lambda p: seconds(measured[p])):
            for turn in range(SUITES[suite].retries * (time.monotonic() < end)):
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
            [(point, f"cpu/{point}") for point in self.points("main")],
        ]
        for phase in phases:
            if time.monotonic() < self.deadline:
                self.restart()
            for point, row in phase:
                if self.wanted(row):
                    self.measure("resources", point, row)
