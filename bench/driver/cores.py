"""Keeps the executables off the cores that take the GPU's interrupts.

In a virtual machine each interrupt takes about 50 us of its core, and each submit raises one.
Whichever process happened to run there would seem that much slower than the others.
"""

import os
from collections import Counter
from contextlib import suppress
from pathlib import Path

GPU_DRIVERS = ("nvidia", "amdgpu", "i915")
ENOUGH_INTERRUPTS = 50
LEAST_CORES = 4


def gpu_interrupts():
    """How many each core has taken so far."""
    heading, *rows = Path("/proc/interrupts").read_text().splitlines()
    counts = Counter()
    for row in rows:
        if any(driver in row for driver in GPU_DRIVERS):
            for core, count in zip(heading.split(), row.split()[1:]):
                counts[int(core.removeprefix("CPU"))] += int(count)
    return counts


class Cores:
    """A driver has several interrupts, and starting a device raises others than work does."""

    def __init__(self):
        self.all = self.quiet = os.sched_getaffinity(0)
        self.seen = gpu_interrupts()

    def avoid_interrupts(self, processes):
        """Moves those processes, and later ones, off each core that has lately taken a tenth."""
        now = gpu_interrupts()
        recent = now - self.seen
        total = sum(recent.values())
        if total >= ENOUGH_INTERRUPTS:
            self.seen = now
            quiet = self.all - {core for core, count in recent.items() if count * 10 >= total}
            self.quiet = quiet if len(quiet) >= LEAST_CORES else self.all
        os.sched_setaffinity(0, self.quiet)
        for process in processes:
            for thread in Path(f"/proc/{process}/task").glob("*"):
                with suppress(ProcessLookupError):
                    os.sched_setaffinity(int(thread.name), self.quiet)
