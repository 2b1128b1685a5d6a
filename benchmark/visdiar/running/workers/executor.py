"""The executor of a run, with its progress bars and its timeout."""

import math
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Self, TypeVar

import cloudpickle

from ... import registry
from ...locations import cache_folder
from .pool import Executor, Job, Pool
from .process import Failure, Parcel

T = TypeVar("T")

PARCEL_SECONDS = 0.1
"""Quick jobs travel together, in parcels that take about this long."""
NOT_RUN = Failure("it was not run, since an earlier job ended the batch")


class Workers:
    """Runs batches of jobs on local processes or a Dask cluster."""

    def __init__(
        self,
        jobs: int | None = None,
        timeout: float | None = None,
        scheduler: str | None = None,
        progress: bool = False,
    ) -> None:
        self._timeout, self._progress = timeout or math.inf, progress
        if scheduler:
            from .cluster import Cluster

            self.executor: Executor = Cluster(scheduler)
        else:
            self.executor = Pool(jobs)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.executor.close()

    def job(self, call: Callable[[], Any], recordings: int = 1) -> Job:
        """A job that may take the timeout once for each recording that it handles."""
        return Job(call, self._timeout * max(1, recordings))

    def do(
        self,
        title: str,
        jobs: Sequence[Job],
        limit: int | None = None,
        stop: Callable[[Any], bool] = lambda value: False,
    ) -> list[Any]:
        """Each job's value or `Failure`, in the jobs' order; `limit` jobs at a time at most.

        Once `stop` is true of a value, the jobs that no worker has been sent give `NOT_RUN`.
        """
        if not jobs:
            return []
        ended = self._ended(jobs, limit, stop)
        values = dict(_shown(ended, title, len(jobs)) if self._progress else ended)
        return [values.get(index, NOT_RUN) for index in range(len(jobs))]

    def _ended(
        self, jobs: Sequence[Job], limit: int | None, stop: Callable[[Any], bool]
    ) -> Iterator[tuple[int, Any]]:
        place = cache_folder(), Path.cwd(), (*sys.path, str(registry.stand_ins()))
        size, stopped, sent = 1, False, {}

        def parcels() -> Iterator[Parcel]:
            first = 0
            while first < len(jobs) and not stopped:
                # Parcels shrink towards the end, so that the workers finish together.
                end = first + min(size, 1 + (len(jobs) - first) // 16)
                calls = {
                    i: (cloudpickle.dumps(jobs[i].call), jobs[i].timeout) for i in range(first, end)
                }
                sent[first], first = time.perf_counter(), end
                yield Parcel(calls, *place)

        for values in self.executor.map(parcels(), min(limit or len(jobs), len(jobs))):
            seconds = time.perf_counter() - sent.pop(min(values))
            size = math.ceil(len(values) * min(2, PARCEL_SECONDS / seconds))
            stopped = stopped or any(map(stop, values.values()))
            yield from values.items()


def _shown(ended: Iterable[T], title: str, total: int) -> Iterator[T]:
    if not sys.stderr.isatty():
        print(f"{title} ({total})", file=sys.stderr)
        yield from ended
        return
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True, emoji=False)
    columns = (
        progress.SpinnerColumn(),
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        progress.TimeRemainingColumn(),
    )
    with progress.Progress(*columns, console=console, transient=True) as bars:
        yield from bars.track(ended, total, description=title)
