"""The executables, one for each backend, and the conversation with a running one."""

import ctypes
import json
import os
import select
import subprocess
import tempfile
from pathlib import Path

# name: (heading, executable, arguments)
BACKENDS = {
    "wtex": ("wtex", "bench_wtex", []),
    "exposed": ("exposed", "bench_wtex", ["--exposed"]),
    "dawn": ("Dawn", "bench_dawn", []),
    "wgpu": ("wgpu", "bench_wgpu", []),
    "raw": ("Vulkan", "bench_raw", []),
}
OURS = ("wtex", "exposed")
TIMEOUT_SECONDS = 60


class Failure(Exception):
    """An executable ended, hung or was never built."""


def use_bundled_loader(programs):
    """Falls back to a bundle's Vulkan loader on a system that has none."""
    try:
        ctypes.CDLL("libvulkan.so.1")
    except OSError:
        paths = [os.environ.get("LD_LIBRARY_PATH"), str(Path(programs, "loader"))]
        os.environ["LD_LIBRARY_PATH"] = ":".join(filter(None, paths))


class Backend:
    """One executable. It starts when first asked, and again after a failure or a `stop`."""

    def __init__(self, name, programs, tuning):
        _, executable, arguments = BACKENDS[name]
        self.name = name
        self.command = [str(Path(programs, executable).absolute()), *arguments]
        for setting in tuning:
            self.command += ["--tuning", setting]
        self.process = self.errors = None
        self.hello = {}  # its adapter, and how long the device took to create
        self.suites = {}  # of each point that it has

    def list_points(self):
        if not os.path.exists(self.command[0]):
            raise Failure("it is not installed")
        listing = subprocess.run(self.command + ["--list"], capture_output=True, text=True)
        if listing.returncode:
            raise Failure(listing.stderr.strip())
        rows = (line.split("\t") for line in listing.stdout.splitlines())
        self.suites = {name: suite for suite, name in rows}

    def start(self):
        if self.process:
            return
        self.errors = tempfile.TemporaryFile()
        self.process = subprocess.Popen(
            self.command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self.errors, bufsize=0
        )
        self.hello = self.answer()

    def stop(self):
        """Ends the process, which would otherwise spend time on an orderly teardown."""
        if self.process:
            self.process.kill()
            self.process.communicate()
            self.errors.close()
            self.process = None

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

    def measure(self, point, cap_ms, check):
        """One run of a point: its figures, or "skipped" or "error" with the reason."""
        try:
            self.start()
            self.process.stdin.write(f"{point} {round(cap_ms * 1000)} {int(check)}\n".encode())
            return self.answer()
        except (Failure, BrokenPipeError) as failure:
            self.stop()
            return {"error": str(failure)}
