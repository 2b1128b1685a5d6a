"""CPU time and peak memory of a step."""

import os
import platform
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil

SAMPLE_SECONDS = 0.05


@dataclass
class Usage:
    cpu_seconds: float = 0.0
    peak_memory_mb: float = 0.0

    def __add__(self, other: "Usage") -> "Usage":
        """Of two steps, one after the other."""
        peak = max(self.peak_memory_mb, other.peak_memory_mb)
        return Usage(self.cpu_seconds + other.cpu_seconds, peak)


@contextmanager
def measured() -> Iterator[Usage]:
    """Fills the yielded `Usage` when the block ends. Programs that it waited for count as CPU."""
    usage, process, done = Usage(), psutil.Process(), threading.Event()

    def sample() -> None:
        usage.peak_memory_mb = max(usage.peak_memory_mb, process.memory_info().rss / 1e6)

    def watch() -> None:
        while not done.wait(SAMPLE_SECONDS):
            sample()

    threading.Thread(target=watch, daemon=True).start()
    began = _cpu_seconds()
    try:
        yield usage
    finally:
        done.set()
        sample()
        usage.cpu_seconds = _cpu_seconds() - began


def _cpu_seconds() -> float:
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def hardware() -> str:
    """The processor and operating system, without the computer's name."""
    processor = platform.processor() or platform.machine()
    if (cpuinfo := Path("/proc/cpuinfo")).exists():  # Linux names the model only here.
        lines = cpuinfo.read_text(encoding="utf-8").splitlines()
        models = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
        processor = next(models, processor)
    return f"{processor}, {platform.system()}"
