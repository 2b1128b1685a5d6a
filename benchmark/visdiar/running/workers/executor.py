"""The executor of a run, with its progress bars and its timeout."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Self, TypeVar

from .pool import Executor, Job, Pool

T = TypeVar("T")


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

    def do(self, title: str, jobs: Sequence[Job], limit: int | None = None) -> list[Any]:
        """Each job's value or `Failure`, in the jobs' order."""
        if not jobs:
            return []
        ended = self.executor.map(jobs, limit)
        values = dict(_shown(ended, title, len(jobs)) if self._progress else ended)
        return [values[index] for index in range(len(jobs))]


def _shown(ended: Iterable[T], title: str, total: int) -> Iterator[T]:
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True, emoji=False)
    if not console.is_terminal:
        console.print(f"{title} ({total})", markup=False, highlight=False, soft_wrap=True)
        yield from ended
        return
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
