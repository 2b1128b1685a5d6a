"""Running jobs in spawned processes, where a crash or a hang loses only its own job."""

import math
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import cloudpickle
import psutil

from ... import registry
from ...locations import cache_folder
from .process import PROGRAM, STARTED, Failure, Parcel, descendants, forward, kill

# Recordings run side by side, and one thread each keeps sums identical for any --jobs.
ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1"
)


@dataclass(frozen=True)
class Job:
    """A picklable call, and the seconds after which it counts as hung."""

    call: Callable[[], Any]
    timeout: float = math.inf

    def parcel(self) -> Parcel:
        return Parcel(
            cloudpickle.dumps(self.call),
            cache_folder(),
            Path.cwd(),
            (*sys.path, str(registry.stand_ins())),
        )


class Executor(Protocol):
    def map(self, jobs: Sequence[Job], limit: int | None) -> Iterator[tuple[int, Any]]:
        """Each job's index with its value or `Failure`, as it ends; at most `limit` at a time."""

    def restart(self) -> None:
        """Make later jobs run in new processes."""

    def close(self) -> None:
        """Stop every process now."""


class Worker:
    """One process, started when first needed and again after it dies."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._answers: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._children: list[psutil.Process] = []
        """As last seen, since nothing links them to the process once it has crashed."""

    def start(self) -> "subprocess.Popen[bytes]":
        if self._process is None or self._process.poll() is not None:
            self.stop()
            self._process = subprocess.Popen(
                [sys.executable, "-Puc", PROGRAM],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env={**ONE_THREAD, **os.environ},
            )
            self._answers = queue.SimpleQueue()
            arguments = (self._process.stdout, self._answers.put)
            threading.Thread(target=forward, args=arguments, daemon=True).start()
        return self._process

    def run(self, parcel: Parcel, timeout: float) -> Any:
        """The job's value, or a `Failure`."""
        process, deadline = self.start(), math.inf
        looked = time.monotonic()
        assert process.stdin
        with suppress(OSError, ValueError):  # It has died, which the loop reports.
            process.stdin.write(pickle.dumps(parcel))
            process.stdin.flush()
        while time.monotonic() < deadline:
            try:
                answer = self._answers.get(timeout=0.1)
            except queue.Empty:
                if (code := process.poll()) is not None:
                    self.stop()
                    return Failure(f"its process crashed or was killed (exit code {code})")
                if time.monotonic() > looked + 1:
                    self._children = descendants(process.pid) or self._children
                    looked = time.monotonic()
            else:
                if answer != STARTED:
                    return answer[0]
                deadline = time.monotonic() + timeout
        self.stop()
        return Failure(f"it was still running at the timeout of {timeout:g} s")

    def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            if process.poll() is None:
                self._children += descendants(process.pid)
                process.kill()  # First, or a pool inside it would replace its children.
            kill(self._children)
            self._children = []
            process.wait()
            assert process.stdin
            with suppress(OSError):
                process.stdin.close()


class Pool:
    """Workers on this computer."""

    def __init__(self, size: int | None = None) -> None:
        self._workers = [Worker() for _ in range(size or _cores())]

    def map(self, jobs: Sequence[Job], limit: int | None) -> Iterator[tuple[int, Any]]:
        idle = self._workers[:limit][::-1]
        waiting = list(enumerate(jobs))[::-1]
        ended: queue.SimpleQueue[tuple[Worker, int, Any]] = queue.SimpleQueue()

        def attend(worker: Worker, index: int, parcel: Parcel) -> None:
            ended.put((worker, index, worker.run(parcel, jobs[index].timeout)))

        for _ in jobs:
            while idle and waiting:
                worker, (index, job) = idle.pop(), waiting.pop()
                worker.start()
                arguments = (worker, index, job.parcel())
                threading.Thread(target=attend, args=arguments, daemon=True).start()
            while True:
                with suppress(queue.Empty):  # On Windows, Ctrl-C cannot break an endless wait.
                    worker, index, value = ended.get(timeout=0.2)
                    break
            idle.append(worker)
            yield index, value

    def close(self) -> None:
        for worker in self._workers:
            worker.stop()

    restart = close


def _cores() -> int:
    """The cores that this process may use, which a batch scheduler can restrict."""
    process = psutil.Process()
    return len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else os.cpu_count() or 1
