"""Running jobs on a Dask cluster that shares the media and the cache with this computer."""

import itertools
import threading
import uuid
from collections.abc import Iterator, Sequence
from typing import Any

from ...errors import InputError
from ...locations import cache_folder
from .pool import Job, Worker
from .process import Failure, Parcel

CONNECT_SECONDS = 10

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
        try:
            self._client = distributed.Client(
                address, timeout=CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError) as error:
            raise InputError(f"No Dask scheduler answers at {address}: {error}") from error
        self._run = uuid.uuid4().hex
        self._marker = cache_folder() / "clusters" / self._run
        self._marker.parent.mkdir(parents=True, exist_ok=True)
        self._marker.touch()

    def map(self, jobs: Sequence[Job], limit: int | None) -> Iterator[tuple[int, Any]]:
        import distributed

        indices = {}
        futures = distributed.as_completed(loop=self._client.loop)
        waiting = enumerate(jobs)

        def submit(count: int | None) -> None:
            for index, job in itertools.islice(waiting, count):
                arguments = (self._run, job.parcel(), job.timeout)
                future = self._client.submit(_attend, *arguments, pure=False)
                indices[future.key] = index
                futures.add(future)

        submit(limit)
        for future in futures:
            try:
                value = future.result()
            except Exception as error:
                value = Failure(f"the cluster lost it: {error!r}")
            submit(1)
            yield indices[future.key], value

    def restart(self) -> None:
        if self._client.status == "running":
            self._client.run(_stop, self._run, on_error="ignore")

    def close(self) -> None:
        self._marker.unlink(missing_ok=True)
        self.restart()
        self._client.close()


def _attend(run: str, parcel: Parcel, timeout: float) -> Any:
    if not (parcel.cache / "clusters" / run).exists():
        return Failure(
            f"a Dask worker cannot see the cache at {parcel.cache}. "
            "Set VISDIAR_CACHE to a folder that all machines share."
        )
    return _workers.setdefault((run, threading.get_ident()), Worker()).run(parcel, timeout)


def _stop(run: str) -> None:
    for key in list(_workers):
        if key[0] == run:
            _workers.pop(key).stop()
