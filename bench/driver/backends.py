"""The executables, one for each backend, and the conversation with a running one."""

import ctypes
import json
import os
import select
import subprocess
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Kind:
    """A column of the tables: an executable and how it is started."""

    heading: str
    executable: str
    arguments: str = ""
    only: tuple = ("",)  # the starts of the names of the points in which it can differ


READS = ("read/", "floats/", "mapped/")
COMMANDS = ("copy/", "to_texture/", "from_texture/", "clear/", "canvas/", "mipmaps/", "blit/")
BACKENDS = {
    "wtex": Kind("own device", "bench_wtex"),
    "exposed": Kind("exposed", "bench_wtex", "--exposed"),
    "single": Kind("no workers", "bench_wtex", "--exposed --tuning worker_threads=0"),
    "unknown": Kind("unknown GPU", "bench_wtex", "--exposed --unknown-gpu"),
    "frame": Kind("in a frame", "bench_wtex", "--in-frame", COMMANDS + READS),
    "in_place": Kind("in place", "bench_wtex", "--in-place", ("write/", "load/")),
    "dawn": Kind("Dawn", "bench_dawn"),
    "wgpu": Kind("wgpu", "bench_wgpu"),
    "raw": Kind("Vulkan", "bench_raw"),
}
OURS = tuple(name for name, kind in BACKENDS.items() if kind.executable == "bench_wtex")
PEERS = ("dawn", "wgpu")
# These show what a gain depends on. No target applies to them.
HANDICAPPED = ("single", "unknown")
TIMEOUT_SECONDS = 60


class Failure(Exception):
    """An executable ended, hung or was never built."""


def use_bundled_libraries(programs):
    """Takes a bundle's codecs, and its Vulkan loader on a system that has none."""
    folders = [Path(programs, "libraries")]
    try:
        ctypes.CDLL("libvulkan.so.1")
    except OSError:
        folders.append(Path(programs, "loader"))
    paths = [*(str(f.absolute()) for f in folders if f.is_dir()), os.environ.get("LD_LIBRARY_PATH")]
    os.environ["LD_LIBRARY_PATH"] = ":".join(filter(None, paths))


class Backend:
    """One executable. It starts when first asked, and again after a failure or a `stop`."""

    def __init__(self, name, options, settings=()):
        self.name, self.kind = name, BACKENDS[name]
        self.command = [str(Path(options.programs, self.kind.executable).absolute())]
        self.command += ["--seed", str(options.seed)]
        for flag, values in (("--tuning", options.tuning), ("--setting", options.setting)):
            self.command += [word for value in values for word in (flag, value)]
        self.command += [word for value in settings for word in ("--setting", value)]
        self.command += self.kind.arguments.split()
        self.process = self.errors = None
        self.hello = {}  # its adapter, and how long the device took to create
        self.points = {}  # the suite and the target of each that it has

    def list_points(self):
        if not os.path.exists(self.command[0]):
            raise Failure("it is not installed")
        listing = subprocess.run(self.command + ["--list"], capture_output=True, text=True)
        if listing.returncode:
            raise Failure(listing.stderr.strip())
        rows = map(json.loads, listing.stdout.splitlines())
        self.points = {row["name"]: row for row in rows if row["name"].startswith(self.kind.only)}

    def start(self):
        if self.process:
            return
        self.errors = tempfile.TemporaryFile()
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": self.errors}
        self.process = subprocess.Popen(self.command, bufsize=0, **pipes)
        self.hello = self.answer()

    def stop(self):
        """Ends the process, which would otherwise spend time on an orderly teardown."""
        if self.process:
            self.process.kill()
            self.process.communicate()
            self.errors.close()
            self.process = None

    def restart(self):
        """A failure is left for the next point to report."""
        self.stop()
        with suppress(Failure):
            self.start()

    def answer(self):
        line = b""
        while not line.endswith(b"\n"):
            if not select.select([self.process.stdout], [], [], TIMEOUT_SECONDS)[0]:
                self.fail(f"no answer in {TIMEOUT_SECONDS} s")
            more = self.process.stdout.read(65536)
            if not more:
                self.fail(f"it ended with status {self.process.wait()}")
            line += more
        try:
            return json.loads(line)
        except ValueError:
            # Such as a message of the validation layer.
            return self.fail(" ".join(line.decode(errors="replace").split())[:600])

    def fail(self, reason):
        self.errors.seek(0)
        said = " ".join(self.errors.read().decode(errors="replace").split())
        self.stop()
        raise Failure(f"{reason}: {said[-600:]}" if said else reason)

    def send(self, step):
        try:
            self.process.stdin.write(f"{step}\n".encode())
        except BrokenPipeError:
            pass  # `answer` finds out why.


def take_step(runs, step):
    """Has the backends in {backend: run} take one step at the same time, and adds their answers.

    A run ends up with its figures, or with "skipped" or "error" and the reason.
    """
    running = [backend for backend in runs if backend.process]
    for backend in running:
        backend.send(step)
    for backend in running:
        try:
            runs[backend].update(backend.answer())
        except Failure as failure:
            runs[backend]["error"] = str(failure)


def measure(backends, point, cap_ms, check):
    """One run of a point on each backend. They prepare and check together, and are timed alone."""
    runs = {backend: {} for backend in backends}
    for backend, run in runs.items():
        try:
            backend.start()
        except Failure as failure:
            run["error"] = str(failure)
    take_step(runs, f"prepare {point} {round(cap_ms * 1000)}")
    for backend, run in runs.items():
        take_step({backend: run}, "time")
    take_step(runs, "check" if check else "end")
    return runs
