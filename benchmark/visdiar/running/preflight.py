"""Checking a run's media before it starts."""

import math
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Literal

from .. import media
from ..digests import file_digest
from ..errors import MediaError, MissingData
from ..inputs.kinds import inputs_of
from ..protocol import Example, Protocol, Source
from ..recording import Recording
from ..transfer.models import model_file
from .cache.keys import weight_files
from .conditions import Setup
from .workers.executor import Workers
from .workers.pool import Job
from .workers.process import Failure

SLACK_SECONDS = 2.0
"""How much earlier than its reference a file may end."""


class Unequipped(MissingData):
    """A library or a model that a system needs cannot be had. This is no failure of the system."""


def equip(setup: Setup, recordings: Iterable[Recording]) -> None:
    """Check the system's libraries, and download the models that it and the finder lack."""
    try:
        setup.system.require_libraries()
        for model in setup.downloads(recordings):
            model_file(model)
        weight_files(setup.system)
    except MissingData as error:
        raise Unequipped(str(error)) from error


def ready(
    protocol: Protocol, recordings: Iterable[Recording], jobs: int | None = None
) -> list[Recording]:
    """The recordings with their media on disk and a finite end. Raises if any media is missing."""
    recordings = list(recordings)
    with Workers(jobs) as workers:
        provide(protocol.source, protocol.name, recordings, workers)
    return [each.ending(map(media.duration, each.files())) for each in recordings]


def provide(source: Source, name: str, recordings: Sequence[Recording], workers: Workers) -> None:
    """Make the files that the source can make, and refuse if others are missing."""
    files = list(dict.fromkeys(path for each in recordings for path in each.files()))
    files += dict.fromkeys(each.tracks.path for each in recordings if each.tracks)
    makers = source.makers([path for path in files if not path.is_file()])
    for outcome in workers.do(f"Preparing {name}", [Job(each) for each in makers]):
        if isinstance(outcome, Failure):
            raise MissingData(f"The media of {name} could not be made: {outcome.reason}")
    if missing := [path for path in files if not path.is_file()]:
        raise MissingData(source.advice(missing))
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(file_digest, files))


def probed(
    recording: Recording, example: Example | None, short_media: bool
) -> tuple[Recording, str]:
    """The recording with a finite end, and a note on files that end early, if they may.

    `example` holds its reference, if it has one. Raises `MediaError` for a file that ends before
    the reference does, since the rest would be scored as silence.
    """
    # A file's sound may go on after its pictures have stopped, and the other way round.
    parts: tuple[Literal["picture", "sound"], ...] = ("picture", "sound")
    lengths = {
        (path, part): media.duration(path, part)
        for part in parts
        for path in recording.only(inputs_of(part)).files()
    }
    needed = (
        example.last_scored_turn()
        if example
        else min(recording.end, max(lengths.values(), default=0.0))
    )
    short = {path: end for (path, _), end in lengths.items() if end < needed - SLACK_SECONDS}
    ends = "; ".join(f"{path.name} ends at {end:.1f} s" for path, end in short.items())
    remark = (
        f"{ends}, but the {'reference' if example else 'recording'} goes on until {needed:.1f} s"
    )
    if short and example and not short_media:
        raise MediaError(
            f"{remark}. Restore the whole file, limit `scored` to what it holds, or set "
            "`short_media = true` in dataset.toml to have the rest scored without it."
        )
    known = list(lengths.values())
    if example and not known and math.isinf(recording.end):
        # A system that reads no media still needs to know how long the recording is.
        known = [media.duration(path) for path in example.recording.files() if path.is_file()]
        known = known or [example.without_media().end]
    return recording.ending(known), f"{recording.id}: {remark}." if short else ""
