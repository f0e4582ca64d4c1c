"""Runs the suites. The backends take turns on each point, so that noise reaches them alike."""

import json
import os
import sys
import time
import zlib
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

import results as model
from backends import BACKENDS, HANDICAPPED, PEERS, Backend, Failure, measure
from cores import Cores

DEVICES = ("wtex", "exposed")
COMPARED = (*DEVICES, *HANDICAPPED, *PEERS, "raw")
INTERFACES = tuple(BACKENDS)


@dataclass
class Suite:
    about: str
    backends: tuple
    rounds: int
    cap_ms: float
    retries: int = 0  # more rounds for a point that misses a target
    overlap: bool = True  # the backends prepare and check a point at the same time
    fresh: bool = False  # each round starts new processes, as it always does on a CPU device
    shuffled: bool = False  # so that a run that is cut short still covers every kind of work


SUITES = {
    "resources": Suite("start-up, first use and memory", (*DEVICES, *PEERS), 1, 100, overlap=False),
    "main": Suite("the first twelve workloads", COMPARED, 3, 30, fresh=True),
    "everyday": Suite("shapes that engines use daily", COMPARED, 3, 20),
    "sources": Suite("video, canvases, mipmaps, files", COMPARED, 3, 20),
    "streaming": Suite("what loading costs frames", ("exposed", "raw"), 3, 0, overlap=False, fresh=True),
    "loader": Suite("what frames cost a loader", DEVICES, 3, 100, overlap=False),
    "width": Suite("random shapes, by each interface", INTERFACES, 1, 6, retries=2, shuffled=True),
    "rendering": Suite("the application's own passes", ("exposed", "raw"), 3, 10),
    "scaling": Suite("up to 100,000 calls or textures", DEVICES, 1, 20),
    "floor": Suite("the raw Vulkan steps under each target", ("raw",), 3, 30),
    "sweep": Suite("600 fixed shapes", INTERFACES, 1, 5, retries=2, shuffled=True),
}

# What --all measures once, and then again for as long as its seconds (on a GPU, on a CPU) last.
ALL = [suite for suite in SUITES if suite != "sweep"]
REPEATED = (*model.NAMED, "width")
ALL_SECONDS, ALL_ROUNDS = (95, 225), 5

# Points that need a pipeline, and are small enough for building it to show.
FIRST_USE = ("convert/premul/1024x1024", "copy/tiles/32_of_16x16", "mipmaps_4096")

RETRY_SECONDS = 8
SAVE_SECONDS = 5


def picks(names, text):
    """A name picks what contains it, or what matches it if it has a wildcard. No names pick all."""
    return not names or any(name in text or fnmatchcase(text, name) for name in names)


def progress(text):
    if sys.stderr.isatty():
        print(f"\r\033[K{text}", end="", file=sys.stderr, flush=True)


class Session:
    """The running backends, and the results so far."""

    def __init__(self, options):
        self.options = options
        self.results = {"backends": {}, "suites": {}, "targets": {}, "seconds": {}, "left_out": 0}
        self.results["options"] = [f"seed={options.seed}", *options.tuning, *options.setting]
        self.results["cores"] = len(os.sched_getaffinity(0))
        self.backends = []
        self.cores = Cores()
        self.began = self.saved_at = time.monotonic()
        self.budget = options.budget or float("inf")

    def open(self):
        options = self.options
        for name in BACKENDS:
            used = any(name in SUITES[suite].backends for suite in options.suites)
            # No row of the profile table gives a CPU device paths of its vendor's own.
            alike = name == "unknown" and options.all and model.on_cpu(self.results)
            if name in options.backends and used and not alike:
                self.attempt(Backend(name, options))

    def attempt(self, backend):
        try:
            backend.list_points()
            if not any(self.points(suite, [backend]) for suite in self.options.suites):
                return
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
        """Replaces the file in one step, so that a run that is killed leaves a whole one."""
        self.saved_at = time.monotonic()
        if self.options.save:
            draft = Path(f"{self.options.save}.draft")
            draft.write_text(json.dumps(self.results))
            draft.replace(self.options.save)

    def is_late(self):
        return time.monotonic() > self.began + self.budget

    def wanted(self, point):
        return picks(self.options.names, point)

    def points(self, suite, backends=None):
        """The wanted ones, and those that they are measured against."""
        backends = [b for b in backends or self.backends if b.name in SUITES[suite].backends]
        rows = {name: row for b in backends for name, row in b.points.items()}
        rows = {name: row for name, row in rows.items() if row["suite"] == suite}
        needed = {row["against"] for name, row in rows.items() if self.wanted(name)}
        return [name for name in rows if self.wanted(name) or name in needed]

    def measure(self, suite, point, row=None, turn=0):
        """One round of a point. The first checks the bytes; each starts with another backend."""
        if self.is_late():
            self.results["left_out"] += turn == 0
            return
        progress(f"{suite}: {point}")
        how, began = SUITES[suite], time.monotonic()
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
        self.cores.avoid_interrupts([b.process.pid for b in backends if b.process])
        runs = {}
        for group in [backends] if how.overlap else [[backend] for backend in backends]:
            runs.update(measure(group, point, cap_ms, check=turn == 0))
        for backend, run in runs.items():
            cells.setdefault(backend.name, []).append(run)
            self.results["targets"][point] = backend.points[point]
        points[row or point] = cells
        seconds = self.results["seconds"]
        seconds[suite] = seconds.get(suite, 0) + time.monotonic() - began
        if time.monotonic() > self.saved_at + SAVE_SECONDS:
            self.save()

    def run_round(self, suite, turn):
        if suite == "resources":
            self.run_resources()
            return
        points = self.points(suite)
        # Earlier work leaves traces. lavapipe searches the scenes that it has drawn for each later
        # copy, and after a wtex_flush each exposure is a submit.
        if points and not self.is_late() and (SUITES[suite].fresh or model.on_cpu(self.results)):
            for backend in self.backends:
                if backend.name in SUITES[suite].backends:
                    backend.restart()
        shuffled = sorted(points, key=lambda point: zlib.crc32(point.encode()))
        try:
            for point in shuffled if SUITES[suite].shuffled else points:
                self.measure(suite, point, turn=turn)
        finally:
            measured = self.results["suites"].get(suite)
            if measured:
                order = sorted(points) if suite == "width" else points
                self.results["suites"][suite] = {p: measured[p] for p in order if p in measured}
        # wtex keeps more staging for a while after frames and loads have met.
        for backend in self.backends:
            if suite in ("streaming", "loader") and backend.name in SUITES[suite].backends:
                backend.stop()

    def run(self, suite):
        rounds = self.options.rounds or SUITES[suite].rounds
        for turn in range(rounds):
            self.run_round(suite, turn)
        self.retry(suite, rounds)

    def run_all(self):
        self.budget = self.options.budget or ALL_SECONDS[model.on_cpu(self.results)]
        for suite in ALL:
            self.run_round(suite, 0)
        for turn in range(1, self.options.rounds or ALL_ROUNDS):
            for suite in REPEATED:
                self.run_round(suite, turn)

    def retry(self, suite, rounds):
        """Looks again where a target seems missed, at the worst points first."""

        def gap(point):
            pairs = (pair for backend in point.cells for pair in point.gaps(backend).values())
            return max((max(pair) / min(pair) for pair in pairs), default=0)

        end = time.monotonic() + RETRY_SECONDS
        for point in sorted(filter(gap, model.points(self.results, suite)), key=gap, reverse=True):
            for turn in range(SUITES[suite].retries * (time.monotonic() < end)):
                self.measure(suite, point.name, turn=rounds + turn)

    def run_resources(self):
        """Starts each process afresh: the first start also reads the driver from the disk."""
        cells = {}
        for backend in self.backends:
            if backend.name in SUITES["resources"].backends:
                backend.stop()
                try:
                    backend.start()
                    cells[backend.name] = [{"us": backend.hello["start_us"]}]
                except Failure as failure:
                    cells[backend.name] = [{"error": str(failure)}]
        if cells:
            self.results["suites"].setdefault("resources", {})["start"] = cells
        for point in self.points("resources"):
            self.measure("resources", point)
        for point in filter(self.wanted, FIRST_USE):
            self.measure("resources", point, f"first/{point}")
