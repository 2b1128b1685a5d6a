"""CPU time and peak memory of a step."""

import os
import platform
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from .process import descendants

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
    """Fills the yielded `Usage` when the block ends. Programs that this process starts count."""
    usage, done, family = Usage(), threading.Event(), _Family()

    def watch() -> None:
        while not done.wait(SAMPLE_SECONDS):
            family.sample()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    began = time.process_time()
    try:
        yield usage
    finally:
        done.set()
        watcher.join()
        family.sample()
        own = max(time.process_time() - began - family.sampling_seconds, 0)
        usage.cpu_seconds, usage.peak_memory_mb = own + family.cpu_seconds(), family.peak / 1e6


class _Family:
    """This process and its descendants, from now on."""

    def __init__(self) -> None:
        self._self, self.peak, self.sampling_seconds = psutil.Process(), 0, 0.0
        self._seen: dict[psutil.Process, float] = {}
        self._booked = 0.0
        self.sample()
        self._before, self.sampling_seconds = self._totals(), 0.0

    def sample(self) -> None:
        began, times = time.thread_time(), os.times()
        memory, booked = self._self.memory_info().rss, times.children_user + times.children_system
        for child in descendants(self._self.pid) if _may_have_children() else ():
            with suppress(psutil.Error):
                own = child.cpu_times()
                self._seen[child] = own.user + own.system
                booked += own.user + own.system + own.children_user + own.children_system
                # A forked child shares most of its pages, which only Linux lets us tell.
                linux = sys.platform == "linux"
                memory += child.memory_full_info().uss if linux else child.memory_info().rss
        self.peak, self._booked = max(self.peak, memory), booked
        self.sampling_seconds += time.thread_time() - began

    def cpu_seconds(self) -> float:
        """Of the descendants: the system's account misses orphans, and samples miss brief ones."""
        return max(now - then for now, then in zip(self._totals(), self._before, strict=True))

    def _totals(self) -> tuple[float, float]:
        return self._booked, sum(self._seen.values())


def _may_have_children() -> bool:
    """Listing them means reading every process of the computer, which this mostly spares."""
    if sys.platform == "linux":
        try:
            os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
        except ChildProcessError:
            return False
    return True


def hardware() -> str:
    """The processor and operating system, without the computer's name."""
    processor = platform.processor() or platform.machine()
    if (cpuinfo := Path("/proc/cpuinfo")).exists():  # Linux names the model only here.
        lines = cpuinfo.read_text(encoding="utf-8").splitlines()
        models = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
        processor = next(models, processor)
    return f"{processor}, {platform.system()}"
