"""Running jobs on a Dask cluster that shares the media and the cache with this computer."""

import itertools
import logging
import queue
import sys
import threading
import uuid
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ...errors import InputError
from ...locations import cache_folder
from .pool import Worker
from .process import Failure, Parcel

CONNECT_SECONDS = 10
LOOK_SECONDS = 1
"""How often the cluster's workers are counted while no job ends."""

_workers: dict[tuple[str, int], Worker] = {}
"""In a Dask worker: its processes, by run and thread."""


class Cluster:
    """Dask only places the jobs. Each runs in a `Worker`, so that faults act as they do locally."""

    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError as error:
            raise InputError(
                "--scheduler needs Dask. Install visdiar with its extra `cluster`."
            ) from error
        # Dask logs a traceback for each try at a lost scheduler, which is reported once here.
        self._log = logging.getLogger("distributed.client")
        self._level, self._address = self._log.level, address
        self._log.setLevel(logging.CRITICAL + 1)
        try:
            self._client = distributed.Client(
                address, timeout=CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError) as error:
            self._log.setLevel(self._level)
            raise InputError(f"No Dask scheduler answers at {address}: {error}") from error
        self._run = uuid.uuid4().hex
        self._marker = cache_folder() / "clusters" / self._run
        self._marker.parent.mkdir(parents=True, exist_ok=True)
        self._marker.touch()

    def map(self, parcels: Iterator[Parcel], limit: int) -> Iterator[dict[int, Any]]:
        running: dict[Any, Parcel] = {}
        ended: queue.SimpleQueue[Any] = queue.SimpleQueue()
        told = False
        while True:
            threads = self._threads()
            room = min(limit, max(2 * threads, 1)) - len(running)
            for parcel in itertools.islice(parcels, max(room, 0)):
                future = self._client.submit(_attend, self._run, parcel, pure=False)
                running[future] = parcel
                future.add_done_callback(ended.put)
            if not running:
                return
            if not (threads or told):
                print(
                    f"Waiting: the scheduler at {self._address} has no workers. "
                    f"Start some with `dask worker {self._address}`.",
                    file=sys.stderr,
                )
            told = not threads
            try:
                future = ended.get(timeout=LOOK_SECONDS)
            except queue.Empty:
                continue
            parcel = running.pop(future)
            try:
                values = future.result()
            except Exception as error:
                self._threads()
                values = dict.fromkeys(parcel.jobs, Failure(f"the cluster lost it: {error!r}"))
            yield values

    def restart(self) -> None:
        if self._client.status == "running":
            with suppress(OSError):
                self._client.run(_stop, self._run, on_error="ignore")

    def close(self) -> None:
        self._marker.unlink(missing_ok=True)
        self.restart()
        self._client.close()
        self._log.setLevel(self._level)

    def _threads(self) -> int:
        """How many jobs the cluster can run at a time. Raises if the scheduler is gone."""
        if self._client.status == "running":
            with suppress(OSError):
                return sum(self._client.nthreads().values())
        self._level = self._log.level  # The client tries to reconnect even after it is closed.
        raise InputError(
            f"The Dask scheduler at {self._address} was lost. "
            "Start it again and rerun the command, which resumes from the cache."
        )


def _attend(run: str, parcel: Parcel) -> dict[int, Any]:
    if not (parcel.cache / "clusters" / run).exists():
        failure = Failure(
            f"a Dask worker cannot see the cache at {parcel.cache}. "
            "Set VISDIAR_CACHE to a folder that all machines share."
        )
        return dict.fromkeys(parcel.jobs, failure)
    return _workers.setdefault((run, threading.get_ident()), Worker()).run(parcel)


def _stop(run: str) -> None:
    for key in list(_workers):
        if key[0] == run:
            _workers.pop(key).close()
