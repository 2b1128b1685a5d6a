"""A first `dataset.toml` for a folder of videos with ELAN or TextGrid files."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...errors import InputError
from ...groups import connected
from ...regions import union
from ..names import folded
from ..tiered.files import GLOSS_GAP
from .files import has_sound
from .schema import MANIFEST
from .sessions import Session, find_sessions

PLACEHOLDER = re.compile(r"((signer|speaker|person|participant|sp?|p)\W?)?\w?|left|right", re.I)
"""Values of `PARTICIPANT` that name a seat, and so mean someone else in each file."""


@dataclass(frozen=True)
class Draft:
    """Where the manifest was written, and what its user should look into."""

    path: Path
    annotated: int
    unannotated: int
    remarks: tuple[str, ...]


def draft_manifest(folder: Path | str) -> Draft:
    """Write `dataset.toml` into a folder, pairing media and suggesting tiers. Never overwrites."""
    folder = Path(folder).resolve()
    if not folder.is_dir():
        raise InputError(f"There is no folder {folder}.")
    if taken := [each for each in folder.iterdir() if each.name.lower() == MANIFEST]:
        raise InputError(f"{taken[0]} exists, and is left as it is. Move it away to draft anew.")
    sessions, remarks = find_sessions(folder)
    if not sessions:
        raise InputError(
            "\n".join([f"{folder} holds no usable video or annotation file.", *remarks])
        )
    text = "\n".join(_lines(sessions, folder)) + "\n"
    with (folder / MANIFEST).open("x", encoding="utf-8") as file:
        file.write(text)
    annotated = sum(bool(each.spans) for each in sessions)
    return Draft(folder / MANIFEST, annotated, len(sessions) - annotated, tuple(remarks))


def _lines(sessions: Sequence[Session], folder: Path) -> Iterator[str]:
    signed = any(each.signed for each in sessions)
    yield "# A draft. Check the tiers, the people's order and the groups: they decide every score."
    yield _pair("name", folder.name.strip() or "corpus")
    yield _pair("modality", "sign" if signed else "speech") + '  # "speech" or "sign"'
    gaps = _pair("fill_gaps", GLOSS_GAP) + "  # Joins one person's glosses into turns."
    if all_glossed := {each.glossed for each in sessions if each.spans} == {True}:
        yield gaps

    ids = _ids(sessions, folder)
    groups = connected({ids[each]: _participants(each) for each in sessions})
    sizes = Counter(groups.values())
    for session in sessions:
        yield from ("", "[[recording]]", _pair("id", ids[session]))
        if sizes[group := groups[ids[session]]] > 1:
            yield _pair("group", f"with-{group}") + "  # Its files share a PARTICIPANT."
        else:
            yield '# group = ""  # Recordings with the same people need the same group.'
        if session.glossed and not all_glossed:
            yield gaps
        yield from _recording(session, signed, folder)


def _recording(session: Session, signed: bool, folder: Path) -> Iterator[str]:
    def path(key: str, file: Path) -> str:
        return _pair(key, file.relative_to(folder).as_posix())

    if session.spans:
        yield path("reference", session.file)
        yield _pair("scored", session.annotated()) + "  # The stretches that are annotated."
    cameras = session.cameras()
    videos = list(dict.fromkeys(cameras.values())) or session.files("video")[:1]
    heard = [] if signed else [each for each in videos[:1] if has_sound(each)]
    yield from (path("audio", each) for each in [*session.files("audio"), *heard][:1])
    for tier in session.tiers:
        if tier.spans:
            seconds = np.diff(union(tier.spans)).sum()
            participant = f", participant {_text(tier.participant)}" if tier.participant else ""
            yield f"# Tier {_text(tier.name)}: {len(tier.spans)} in {seconds:.0f} s{participant}"

    if not session.people:
        yield from (path("video", each) + "  # Its people will be found." for each in videos)
    elif not session.spans:
        yield "# It has no annotations, so its people are a guess."
    if len(videos) > 1:
        yield "# Check that each person has the right video."
    elif len(cameras) > 1:
        yield "# These people share a video: list them from left to right."
    for name, tiers in session.people.items():
        yield from ("", "[[recording.person]]", _pair("name", name))
        if name in cameras:
            yield path("video", cameras[name])
        if session.spans:
            yield _pair("tiers", [tier.name for tier in tiers])


def _ids(sessions: Sequence[Session], folder: Path) -> dict[Session, str]:
    """The file's stem or, where that is not unique, its path."""
    stems = Counter(folded(each.name) for each in sessions)
    return {
        each: "_".join(each.name.split())
        if stems[folded(each.name)] == 1
        else "_".join(" ".join(each.file.relative_to(folder).parts).split())
        for each in sessions
    }


def _participants(session: Session) -> set[str]:
    named = {tier.participant for tiers in session.people.values() for tier in tiers}
    return {folded(each) for each in named if not PLACEHOLDER.fullmatch(each)}


def _pair(key: str, value: object) -> str:
    return f"{key} = {_text(value)}"


def _text(value: object) -> str:
    """JSON's strings, numbers and lists are TOML's too."""
    return json.dumps(value, ensure_ascii=False)
