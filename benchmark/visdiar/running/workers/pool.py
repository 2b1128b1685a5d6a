"""Running jobs in spawned processes, where a crash or a hang loses only its own job."""

import math
import os
import pickle
import queue
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Any, Protocol

import psutil

from .launching import launch
from .process import STARTED, Failure, Parcel, descendants, forward, kill, rehearse


@dataclass(frozen=True)
class Job:
    """A picklable call, and the seconds after which it counts as hung."""

    call: Callable[[], Any]
    timeout: float = math.inf


class Executor(Protocol):
    def map(self, parcels: Iterator[Parcel], limit: int) -> Iterator[dict[int, Any]]:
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
            self._process = launch()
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
    """Workers on this computer. One gets work once it has started, so a short batch needs one."""

    def __init__(self, size: int | None = None) -> None:
        self._size = size or _cores()
        self._workers: list[Worker] = []
        self.close()

    def map(self, parcels: Iterator[Parcel], limit: int) -> Iterator[dict[int, Any]]:
        busy: set[Worker] = set()
        parcel = next(parcels, None)
        while parcel and len(self._workers) < min(limit, self._size):
            self._workers.append(worker := Worker())
            rehearsal = pickle.dumps(partial(rehearse, next(iter(parcel.jobs.values()))[0]))
            self._send(worker, replace(parcel, jobs={0: (rehearsal, math.inf)}))
        try:
            while parcel or busy:
                if parcel and self._idle and len(busy) < limit:
                    busy.add(worker := self._idle.pop())
                    self._send(worker, parcel)
                    parcel = None
                elif ended := self._next_ended():
                    worker, values = ended
                    # The worker that was used last is used next, since it holds the model.
                    self._idle.insert(len(self._idle) if worker in busy else 0, worker)
                    if worker in busy:
                        busy.remove(worker)
                        yield values
                if not parcel and len(busy) < min(limit, self._size):
                    parcel = next(parcels, None)
        finally:
            if busy:  # The batch was abandoned, and its values must not reach the next.
                self.close()

    def _send(self, worker: Worker, parcel: Parcel) -> None:
        ended = self._ended

        def attend() -> None:
            try:
                ended.put((worker, worker.run(parcel)))
            except OSError as error:
                failure = Failure(f"its process could not be started: {error}")
                ended.put((worker, dict.fromkeys(parcel.jobs, failure)))

        threading.Thread(target=attend, daemon=True).start()

    def _next_ended(self) -> tuple[Worker, dict[int, Any]] | None:
        with suppress(queue.Empty):  # On Windows, Ctrl-C cannot break an endless wait.
            return self._ended.get(timeout=0.2)
        return None

    def close(self) -> None:
        while self._workers:
            self._workers.pop().close()
        self._idle: list[Worker] = []
        self._ended: queue.SimpleQueue[tuple[Worker, dict[int, Any]]] = queue.SimpleQueue()

    restart = close


def _cores() -> int:
    """The cores that this process may use, which a batch scheduler can restrict."""
    process = psutil.Process()
    return len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else os.cpu_count() or 1
