"""The line that says which scores may be compared."""

import hashlib
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..arrays import Floats, Regions
from ..inputs.kinds import INPUTS
from ..inputs.tracks import GivenTracks
from ..protocol import Protocol, leave_one_group_out
from ..recording import Microphone, Recording, View
from ..regions import ALL_TIME, union
from ..settings import RankingMetric, Settings
from ..turns import Turns

RULES = 1
"""The version of the scoring rules. It rises only when a number changes."""


def protocol_signature(protocol: Protocol) -> str:
    """Its name and version, hashes of what is scored and of who is where, and how it is scored.

    What media files hold, the dataset's folder, the order of recordings and differences below a
    microsecond do not count.
    """
    examples = protocol.examples
    recordings = {
        each.id: [each.meeting, each.group, reference_digest(each.reference, each.scored)]
        + ([] if each.covered is None else [reference_digest(each.covered, None)])
        for each in examples
    }
    files = {path for each in examples for path in _files(each.recording)}
    names = _short_names(files, protocol.manifest)
    layout = {each.id: _layout(each.recording, names) for each in examples}
    folds = sorted(
        [sorted(each.id for each in part) for part in (fold.test, fold.train, fold.dev)]
        for fold in protocol.folds
    )
    task = f"{protocol.name}@{protocol.version}|metric:{protocol.metric}"
    variant = f"|variant:{protocol.variant}" if protocol.variant else ""
    return signature_line(task + variant, [recordings, folds], protocol.settings, layout)


def signature_line(task: str, content: object, settings: Settings, layout: object = None) -> str:
    """The signature of a task whose data is `content`, which must be JSON, as must `layout`."""
    fields = {
        "data": _digest(content),
        "layout": layout is not None and _digest(layout)[:8],
        "collar": f"{settings.collar:g}",
        "overlap": "skipped" if settings.skip_overlap else "scored",
        "silence": "skipped" if settings.speech_only else "scored",
        "scorer": settings.scorer != Settings.scorer and settings.scorer,
        "rules": RULES,
    }
    return "|".join([task, *(f"{key}:{value}" for key, value in fields.items() if value)])


def without_layout(signature: str) -> str:
    """The signature as a result of format 1 has it."""
    return re.sub(r"\|layout:[0-9a-f]+(?=\|collar:[^|]*\|overlap:)", "", signature)


def former_protocol(protocol: Protocol, metric: RankingMetric) -> Protocol:
    """The protocol as a result of format 1 knew it: with that metric, and a fold for each group."""
    if len(protocol.folds) > 1:
        groups = len({each.group for each in protocol.tests})
        if protocol.manifest and groups > len(protocol.folds):
            protocol = replace(protocol, folds=leave_one_group_out(protocol.tests, most=groups))
    return replace(protocol, metric=metric)


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]


def _files(recording: Recording) -> list[Path]:
    return [*recording.files(), *([recording.tracks.path] if recording.tracks else [])]


def _layout(recording: Recording, names: Mapping[Path, str]) -> object:
    """Where each input is, for the recording and for each of its people."""
    # Whether a video has sound of its own is known only where the file is at hand.
    if recording.audio in [Microphone(each.path) for each in recording.cameras]:
        recording = replace(recording, audio=None)
    own, *others = _files(recording) or [Path()]
    # Copies of a corpus may add to the name of a session's only file.
    if not others and names.get(own, "").startswith(id := _folded(recording.id)):
        names = {own: id}

    def place(held: object) -> object:
        match held:
            case View():
                return [names[held.path], held.box, held.people]
            case Microphone():
                return [names[held.path], held.channel]
            case GivenTracks():
                return names[held.path]
            case Turns():
                return reference_digest(held, None)
        return [place(each) for each in held] if isinstance(held, tuple) else None

    def places(holder: object, fields: list[str]) -> dict[str, object]:
        return {name: found for name in fields if name and (found := place(getattr(holder, name)))}

    personal = [row.of_person for row in INPUTS.values()]
    people = {each.name: places(each, personal) for each in recording.people}
    return [people, places(recording, [row.of_recording for row in INPUTS.values()])]


def _short_names(files: Collection[Path], manifest: Path | None) -> dict[Path, str]:
    """Each file's stem; where that is not enough to tell it from others, with its last folders."""
    folder = manifest and (manifest.parent if manifest.suffix.lower() == ".toml" else manifest)
    inside = {f: f.relative_to(folder) for f in files if folder and f.is_relative_to(folder)}
    parts = {file: _folded(inside.get(file, file).as_posix()).split("/") for file in files}
    names: dict[Path, str] = {}
    depth = 0
    while parts:
        tried = {
            file: "/".join(own[-depth:]) if depth else Path(own[-1]).stem
            for file, own in parts.items()
        }
        counts = Counter(tried.values())
        names |= tried
        parts = {f: own for f, own in parts.items() if counts[tried[f]] > 1 and depth < len(own)}
        depth += 1
    return names


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()


def reference_digest(reference: Turns, scored: Regions | None) -> str:
    """A hash of one recording's reference and scored regions."""
    regions = union(_microseconds(np.asarray(ALL_TIME if scored is None else scored, float)))
    digest = hashlib.sha256(json.dumps([reference.people, len(reference)]).encode())
    turns = reference.who, _microseconds(reference.starts), _microseconds(reference.ends)
    for numbers in (*turns, regions):
        digest.update(numbers.astype("<f8").tobytes())
    return digest.hexdigest()


def _microseconds(seconds: Floats) -> Floats:
    # Rounding at one half would let noise decide for times with a seventh decimal of 5.
    return np.floor(seconds * 1e6 + 2**-0.5)
