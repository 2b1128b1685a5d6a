"""Progress of downloads, on stderr."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count

from rich import progress
from rich.console import Console

from ..protocol import Download


class Meter:
    """One file's bar, with the methods that pooch calls."""

    total = 0

    def __init__(self, bars: progress.Progress, task: progress.TaskID) -> None:
        self._bars, self._task = bars, task

    def update(self, size: int) -> None:
        self._bars.update(self._task, advance=size, total=self.total or None)

    def reset(self) -> None:
        self._bars.reset(self._task)

    def close(self) -> None:
        """The bar stays, for the next file."""


@contextmanager
def meters(files: int, shown: bool) -> Iterator[Callable[[Download], Meter]]:
    """Yield a function that starts the next file: a bar in a terminal, else one line."""
    console, numbers = Console(stderr=True, quiet=not shown), count(1)
    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.DownloadColumn(),
        progress.TransferSpeedColumn(),
    )
    live = shown and console.is_terminal
    with progress.Progress(*columns, console=console, transient=True, disable=not live) as bars:
        task = bars.add_task("", total=None)

        def start(wanted: Download) -> Meter:
            title = f"{next(numbers)}/{files} {wanted.path.name}"
            bars.update(task, description=title)
            if not live:
                console.out(title, highlight=False)
            return Meter(bars, task)

        yield start
