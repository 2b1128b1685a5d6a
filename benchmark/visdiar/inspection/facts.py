"""A dataset in figures: lengths, people, shares of speech and overlap, and which files are here."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from .. import media, scoring
from ..errors import MediaError
from ..inputs.kinds import INPUTS
from ..protocol import Example, Protocol
from ..recording import Recording
from ..scoring import Settings, percent


@dataclass(frozen=True)
class RecordingFacts:
    """Shares are percent of the scored time, before collars; None without a reference."""

    role: str
    """test, dev, train or unlabelled."""
    seconds: float | None
    inputs: dict[str, dict[str, int]]
    """For each input on offer, how many `files` it takes and how many are `present`."""
    missing: list[str]
    unreadable: list[str]
    people: dict[str, float | None]
    """The share in which each person is active."""
    group: str | None = None
    scored_seconds: float = 0.0
    speech: float | None = None
    """The share in which anyone speaks or signs."""
    overlap: float | None = None
    """The share in which two or more do."""


@dataclass(frozen=True)
class DatasetFacts:
    """What `bench inspect --json` prints. `total` pools the test recordings."""

    name: str
    description: str
    licence: str
    caveat: str
    signature: str | None
    metric: str
    folds: int
    rendered: bool
    """Whether its missing media is made on first use."""
    total: dict[str, float | None]
    recordings: dict[str, RecordingFacts]


def describe(protocol: Protocol) -> DatasetFacts:
    """The facts of a dataset. Media is only opened for a length that the dataset does not give."""
    roles = {each.id: "dev" for fold in protocol.folds for each in fold.dev}
    roles |= {each.id: "test" for each in protocol.tests}
    recordings = {
        each.id: _annotated(each, roles.get(each.id, "train")) for each in protocol.examples
    }
    recordings |= {each.id: _seen(each, "unlabelled") for each in protocol.unlabelled}
    missing = [Path(file) for each in recordings.values() for file in each.missing]
    return DatasetFacts(
        protocol.name,
        protocol.description,
        protocol.licence,
        protocol.caveat,
        scoring.protocol_signature(protocol) if protocol.tests else None,
        protocol.metric,
        len(protocol.folds),
        rendered=bool(protocol.source.makers(missing)),
        total=_pooled([each for each in recordings.values() if each.role == "test"]),
        recordings=dict(sorted(recordings.items())),
    )


def _seen(recording: Recording, role: str) -> RecordingFacts:
    present = [file for file in recording.files() if file.is_file()]
    end, unreadable = recording.end, []
    if math.isinf(end):
        lengths = []
        for file in present:
            try:
                lengths.append(media.duration(file))
            except MediaError as error:
                unreadable.append(str(error))
        end = max(lengths, default=end)
    files = {kind: recording.only([kind]).files() for kind in INPUTS if kind in recording.inputs}
    return RecordingFacts(
        role,
        seconds=end - recording.start if math.isfinite(end) else None,
        inputs={kind: _counts(own, present) for kind, own in files.items()},
        missing=[str(file) for file in recording.files() if file not in present],
        unreadable=unreadable,
        people=dict.fromkeys(recording.names),
    )


def _counts(files: Sequence[Path], present: Collection[Path]) -> dict[str, int]:
    return {"files": len(files), "present": sum(file in present for file in files)}


def _annotated(example: Example, role: str) -> RecordingFacts:
    seen = _seen(example.recording, role)
    end = example.recording.start + seen.seconds if seen.seconds else example.without_media().end
    scored = scoring.union(np.where(np.isfinite(example.scored), example.scored, end))
    seconds, turns = float(np.diff(scored).sum()), example.reference
    tally = scoring.tally_recording(turns, turns, scored, Settings(), named=True)
    own = {each.name: each.reference for each in tally.people}
    return replace(
        seen,
        people={name: percent(own.get(name, 0.0), seconds) for name in seen.people or own if name},
        group=example.group,
        scored_seconds=seconds,
        speech=percent(tally.speech.reference, seconds),
        overlap=percent(tally.overlap.reference, seconds),
    )


def _pooled(recordings: Sequence[RecordingFacts]) -> dict[str, float | None]:
    scored = sum(each.scored_seconds for each in recordings)
    lengths = [each.seconds for each in recordings]

    def share(name: str) -> float | None:
        parts = ((getattr(each, name) or 0) / 100 * each.scored_seconds for each in recordings)
        return percent(sum(parts), scored)

    return {
        "recordings": len(recordings),
        "groups": len({each.group for each in recordings}),
        "seconds": None if None in lengths else sum(filter(None, lengths)),
        "scored_seconds": scored,
        "speech": share("speech"),
        "overlap": share("overlap"),
    }
