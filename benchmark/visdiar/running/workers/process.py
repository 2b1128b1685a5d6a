"""A worker process: runs the pickled jobs that arrive on stdin, and answers on stdout."""

import importlib
import os
import pickle
import queue
import sys
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import psutil

from ... import registry
from ...compiling import load_numba_if_needed
from ...errors import InputError, Unsupported, VisdiarError
from ...locations import cache_folder, replacing

STARTED = "started"


@dataclass(frozen=True)
class Parcel:
    """A few pickled jobs, with what another process needs before it can unpickle them."""

    jobs: dict[int, tuple[bytes, float]]
    """By index: the call, and its timeout."""
    cache: Path
    folder: Path
    search_path: tuple[str, ...]


@dataclass(frozen=True)
class Failure:
    """Why a job gave no value."""

    reason: str
    unsupported: bool = False

    @classmethod
    def of(cls, error: BaseException) -> "Failure":
        """One line on an error. The traceback of an unforeseen one goes to a log in the cache."""
        if isinstance(error, VisdiarError):
            return cls(str(error), isinstance(error, Unsupported))
        last = traceback.extract_tb(error.__traceback__)[-1]
        reason = f"{type(error).__name__}: {error} ({Path(last.filename).name}, line {last.lineno})"
        log = cache_folder() / "logs" / f"{os.urandom(6).hex()}.txt"
        with suppress(OSError):
            with replacing(log) as scratch:
                scratch.write_text("".join(traceback.format_exception(error)), encoding="utf-8")
            reason += f". Details: {log}"
        return cls(reason)


@contextmanager
def blamed() -> Iterator[None]:
    """Turns whatever a system raises in this process, even an exit, into one message."""
    try:
        yield
    except (VisdiarError, OSError):
        raise
    except (Exception, SystemExit) as error:
        raise InputError(Failure.of(error).reason) from error


def descendants(pid: int) -> list[psutil.Process]:
    """The programs that a process has started, at any depth."""
    try:
        return list(psutil.Process(pid).children(recursive=True))
    except psutil.NoSuchProcess:
        return []


def kill(processes: Iterable[psutil.Process]) -> None:
    for each in processes:
        with suppress(psutil.NoSuchProcess):
            each.kill()


def forward(pipe: IO[bytes], deliver: Callable[[Any], None]) -> None:
    """Deliver each message of a pipe until its other end closes."""
    with pipe, suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            deliver(pickle.load(pipe))


def serve() -> None:
    # The pipes move to private descriptors, so that what a system prints goes to stderr.
    inbox, outbox = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    parcels: queue.SimpleQueue[Parcel] = queue.SimpleQueue()

    def listen() -> None:
        forward(inbox, parcels.put)
        kill([*descendants(os.getpid()), psutil.Process()])  # The parent is gone, however it died.

    def answer(message: object) -> None:
        outbox.write(pickle.dumps(message))
        outbox.flush()

    threading.Thread(target=listen, daemon=True).start()
    from ..cache import reads

    reads.watch()
    _import_ahead(sys.argv[1:])
    while True:
        parcel = parcels.get()
        for number, (pickled, _) in enumerate(parcel.jobs.values()):
            try:
                if not number:
                    _enter(parcel)
                job = pickle.loads(pickled)
                answer(STARTED)
                answer((job(),))
            except BaseException as error:
                answer((Failure.of(error),))


def rehearse(pickled: bytes) -> None:
    """Import what a job needs, without running it."""
    pickle.loads(pickled)
    load_numba_if_needed()


def _import_ahead(words: list[str]) -> None:
    """Import the registered system that a command names, if it names just one."""
    del sys.argv[1:]
    if words and len(names := set(words).intersection(registry.names("system"))) == 1:
        with suppress(Exception):  # The run reports it.
            importlib.import_module("..fit_predict", __package__)
            registry.load_system(names.pop())
            load_numba_if_needed()


def _enter(parcel: Parcel) -> None:
    os.environ["VISDIAR_CACHE"] = str(parcel.cache)
    os.chdir(parcel.folder)
    sys.path += [each for each in parcel.search_path if each not in sys.path]
    importlib.invalidate_caches()
