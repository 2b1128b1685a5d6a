"""Checking a run's media before it starts."""

import math
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace

from .. import media
from ..digests import file_digest
from ..errors import MediaError, MissingData
from ..inputs import Input
from ..protocol import Example, Protocol
from ..recording import Recording
from .workers.executor import Workers
from .workers.pool import Job
from .workers.process import Failure

SLACK_SECONDS = 2.0
"""How much earlier than its reference a file may end without remark."""


@dataclass
class Ready:
    """Examples by id, with only the inputs in use and a finite end; and those that are unusable."""

    examples: dict[str, Example] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def ready(
    protocol: Protocol, recordings: Iterable[Recording], jobs: int | None = None
) -> list[Recording]:
    """The recordings with their media on disk and a finite end. Raises if any media is missing."""
    recordings = list(recordings)
    with Workers(jobs) as workers:
        provide(protocol, recordings, workers)
    return [each.ending(map(media.duration, each.files())) for each in recordings]


def provide(protocol: Protocol, recordings: Iterable[Recording], workers: Workers) -> None:
    """Make the files that the protocol can make, and refuse if others are missing."""
    files = list(dict.fromkeys(path for each in recordings for path in each.files()))
    makers = protocol.source.makers([path for path in files if not path.is_file()])
    for outcome in workers.do(f"Rendering {protocol.name}", [Job(each) for each in makers]):
        if isinstance(outcome, Failure):
            raise MissingData(f"The media of {protocol.name} could not be made: {outcome.reason}")
    if missing := [path for path in files if not path.is_file()]:
        raise MissingData(protocol.source.advice(missing))
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(file_digest, files))


def prepare(
    protocol: Protocol, examples: Sequence[Example], inputs: frozenset[Input], workers: Workers
) -> Ready:
    """Provide and probe the media of these inputs."""
    provide(protocol, (each.recording.only(inputs) for each in examples), workers)
    found = Ready()
    for example in examples:
        try:
            recording = _probed(example, inputs, protocol.short_media, found.notes)
        except MediaError as error:
            found.failures[example.id] = str(error)
        else:
            found.examples[example.id] = replace(example, recording=recording)
    return found


def _probed(
    example: Example, inputs: frozenset[Input], short_media: bool, notes: list[str]
) -> Recording:
    recording = example.recording.only(inputs)
    lengths = {path: media.duration(path) for path in recording.files()}
    needed = example.last_scored_turn()
    short = {path: end for path, end in lengths.items() if end < needed - SLACK_SECONDS}
    ends = "; ".join(f"{path.name} ends at {end:.1f} s" for path, end in short.items())
    remark = f"{ends}, but the reference goes on until {needed:.1f} s"
    if short and len(short) == len(lengths) and not short_media:
        raise MediaError(f"{remark}. Restore the whole file, or limit `scored` to what it holds.")
    if short:
        notes.append(f"{example.id}: {remark}.")
    if lengths or math.isfinite(recording.end):
        return recording.ending(lengths.values())
    # A system that reads no media still needs to know how long the recording is.
    present = [media.duration(path) for path in example.recording.files() if path.is_file()]
    return recording.ending(present or [example.without_media().end])
