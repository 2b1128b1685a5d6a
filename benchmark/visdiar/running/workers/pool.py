"""Running jobs in spawned processes, where a crash or a hang loses only its own job."""

import math
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Protocol

import psutil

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


class Executor(Protocol):
    def map(self, parcels: Iterator[Parcel], limit: int | None) -> Iterator[dict[int, Any]]:
        """Each parcel's values, as it ends. One is taken only when it can run, `limit` at most."""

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
        self._lock, self._closed = threading.Lock(), False

    def _started(self) -> "subprocess.Popen[bytes]":
        if self._process is None or self._process.poll() is not None:
            self._stop()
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

    def run(self, parcel: Parcel) -> dict[int, Any]:
        """Each job's value or `Failure`. After a crash or a hang, a new process does the rest."""
        values: dict[int, Any] = {}
        process = None
        for index, (_, timeout) in parcel.jobs.items():
            with self._lock:
                if self._closed:
                    break
                restarted = process is None or process is not self._process
                process = self._started() if restarted else process
            assert process and process.stdin
            if restarted:
                rest = dict(islice(parcel.jobs.items(), len(values), None))
                with suppress(OSError, ValueError):  # It has died, which `_value` reports.
                    process.stdin.write(pickle.dumps(replace(parcel, jobs=rest)))
                    process.stdin.flush()
            values[index] = self._value(process, timeout)
        return values

    def close(self) -> None:
        """Stop for good, also in the middle of a parcel."""
        with self._lock:
            self._closed = True
            self._stop()

    def _value(self, process: "subprocess.Popen[bytes]", timeout: float) -> Any:
        deadline, looked = math.inf, time.monotonic()
        while time.monotonic() < deadline:
            try:
                answer = self._answers.get(timeout=0.1)
            except queue.Empty:
                if (code := process.poll()) is not None:
                    self._stop()
                    return Failure(f"its process crashed or was killed (exit code {code})")
                if time.monotonic() > looked + 1:
                    self._children = descendants(process.pid) or self._children
                    looked = time.monotonic()
            else:
                if answer != STARTED:
                    return answer[0]
                deadline = time.monotonic() + timeout
        self._stop()
        return Failure(f"it was still running at the timeout of {timeout:g} s")

    def _stop(self) -> None:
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

    def map(self, parcels: Iterator[Parcel], limit: int | None) -> Iterator[dict[int, Any]]:
        idle, busy = self._workers[:limit][::-1], 0
        ended: queue.SimpleQueue[tuple[Worker, dict[int, Any] | OSError]] = queue.SimpleQueue()

        def attend(worker: Worker, parcel: Parcel) -> None:
            try:
                ended.put((worker, worker.run(parcel)))
            except OSError as error:  # No process can be started.
                ended.put((worker, error))

        while True:
            for parcel in islice(parcels, len(idle)):
                threading.Thread(target=attend, args=(idle.pop(), parcel), daemon=True).start()
                busy += 1
            if not busy:
                return
            try:  # On Windows, Ctrl-C cannot break an endless wait.
                worker, values = ended.get(timeout=0.2)
            except queue.Empty:
                continue
            if isinstance(values, OSError):
                raise values
            idle.append(worker)
            busy -= 1
            yield values

    def close(self) -> None:
        for worker in self._workers:
            worker.close()
        self._workers = [Worker() for _ in self._workers]

    restart = close


def _cores() -> int:
    """The cores that this process may use, which a batch scheduler can restrict."""
    process = psutil.Process()
    return len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else os.cpu_count() or 1
