"""Finishing what someone has begun to annotate: a dataset, or one video with its file."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from .. import formats
from ..errors import InputError
from ..formats.turn_files import TIERED
from ..protocol import Example, Protocol
from ..recording import Recording
from ..regions import ALL_TIME
from ..registry import load_protocol
from .destination import Destination
from .labeller import ended
from .stretches import Begun, annotated_stretches
from .workflow import Labelling, diarize


def diarize_dataset(
    dataset: str | Path, to: Destination, *, data: Iterable[Path | str] = (), **options: Any
) -> Labelling:
    """Label what a dataset has no reference for, learning from the rest.

    That is each recording without `reference`, and the time outside `scored` in the others.
    `options` are those of `diarize`.
    """
    protocol = load_protocol(dataset, data := list(data))
    begun = _begun(protocol, guess=False)
    if not begun and not protocol.unlabelled:
        begun = _begun(protocol, guess=True)
    recordings = [*protocol.unlabelled, *(e.recording for e in protocol.examples if e.id in begun)]
    if not recordings:
        raise InputError(
            f"All of {protocol.name} is annotated, so there is nothing to label. In dataset.toml, "
            "list other recordings without `reference`, or give the annotated time as `scored`."
        )
    options["train"] = options.get("train") or protocol
    return diarize(recordings, to, begun=begun, data=data, **options)


def finish(
    recordings: Sequence[Recording],
    file: str | Path,
    to: Destination,
    *,
    tiers: str | None = None,
    **options: Any,
) -> Labelling:
    """Label the rest of one of `sessions` into a copy of its ELAN or TextGrid `file`.

    `tiers` names the people's tiers as `--tiers` does. `options` are those of `diarize`.
    """
    if len(recordings) != 1 or to.add_to:
        raise InputError(
            "--finish takes one session and writes a copy of its file, without --add-to. For "
            "several sessions, run `bench draft FOLDER` and then `bench diarize --dataset FOLDER`."
        )
    (recording,), file = recordings, Path(file)
    if not file.is_file() or file.suffix.lower() not in TIERED:
        raise InputError(f"{file} is no .eaf or .TextGrid file. Give --finish one that exists.")
    theirs = formats.read_annotated(
        file, recording.files(), formats.tier_map(tiers) if tiers else None
    )
    if not theirs.turns:
        raise InputError(f"{file} has no turns to learn from. Use --add-to in place of --finish.")
    placed = set(theirs.turns.people) <= set(recording.names)
    begun = Begun(
        file, theirs.turns, annotated_stretches(theirs.turns), () if placed else theirs.people
    )
    recording = ended(Example(recording, begun.turns, begun.annotated, recording.id, recording.id))
    if not len(begun.rest(recording.start, recording.end)):
        raise InputError(f"{file} is annotated throughout, so there is nothing to label.")
    options["modality"] = options.get("modality") or theirs.modality
    return diarize([recording], to, begun={recording.id: begun}, **options)


def _begun(protocol: Protocol, guess: bool) -> dict[str, Begun]:
    """With `guess`, a reference without `scored` is taken to end with its turns."""
    files = formats.reference_files(protocol.manifest) if protocol.manifest else {}
    found = {}
    for example in (each for each in protocol.examples if each.id in files):
        annotated, recording = example.scored, ended(example)
        if guess and np.array_equal(annotated, ALL_TIME):
            annotated = annotated_stretches(example.reference)
        unplaced = () if recording.people else example.reference.people
        begun = Begun(files[example.id], example.reference, annotated, unplaced)
        if len(annotated) and len(begun.rest(recording.start, recording.end)):
            found[example.id] = begun
    return found
