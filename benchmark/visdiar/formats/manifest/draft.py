"""A first `dataset.toml` for a folder of videos with ELAN or TextGrid files."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ...errors import InputError
from ...groups import connected
from ...regions import union
from ..media_types import media_type
from ..tiered.files import is_tiered, read_tiers
from ..tiered.guess import guess_people, is_signed
from ..tiered.tiers import Tier
from .media_pairs import media_of
from .schema import MANIFEST

PLACEHOLDER = re.compile(r"((signer|speaker|person|participant|sp?|p)\W?)?\w?|left|right", re.I)
"""Values of `PARTICIPANT` that name a seat, and so mean someone else in each file."""


@dataclass(frozen=True)
class Draft:
    """Where the manifest was written, and what its user should look into."""

    path: Path
    annotated: int
    unannotated: int
    remarks: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class _Session:
    file: Path
    """Its annotation file or, without one, its video."""
    media: Sequence[Path]
    tiers: Sequence[Tier] = ()
    people: Mapping[str, Sequence[Tier]] = field(default_factory=dict)

    def files(self, kind: str) -> list[Path]:
        return [each for each in self.media if media_type(each).startswith(kind)]


def draft_manifest(folder: Path | str) -> Draft:
    """Write `dataset.toml` into a folder, pairing media and suggesting tiers. Never overwrites."""
    folder = Path(folder).resolve()
    if not folder.is_dir():
        raise InputError(f"There is no folder {folder}.")
    if taken := [each for each in folder.iterdir() if each.name.lower() == MANIFEST]:
        raise InputError(f"{taken[0]} exists, and is left as it is. Move it away to draft anew.")
    sessions, remarks = _sessions(folder)
    if not sessions:
        raise InputError(
            "\n".join([f"{folder} holds no usable video or annotation file.", *remarks])
        )
    text = "\n".join(_lines(sessions, folder)) + "\n"
    with (folder / MANIFEST).open("x", encoding="utf-8") as file:
        file.write(text)
    annotated = sum(bool(each.people) for each in sessions)
    return Draft(folder / MANIFEST, annotated, len(sessions) - annotated, tuple(remarks))


def _sessions(folder: Path) -> tuple[list[_Session], list[str]]:
    files = sorted(
        each
        for each in folder.rglob("*")
        if each.is_file() and not any(part[0] == "." for part in each.relative_to(folder).parts)
    )
    media = [each for each in files if media_type(each) != "unknown"]
    sessions: list[_Session] = []
    remarks: list[str] = []
    used: dict[Path, Path] = {}
    # Of several versions of one annotation, the one that sorts last is most often the latest.
    for file in reversed(list(filter(is_tiered, files))):
        name = file.relative_to(folder)
        try:
            paired = media_of(file, media)
            tiers = read_tiers(file, paired)
        except InputError as error:
            remarks.append(f"Left out: {error}")
            continue
        if not (people := guess_people(tiers)):
            remarks.append(f"{name} has no annotated turns, so its video counts as unannotated.")
        elif rival := next((used[each] for each in paired if each in used), None):
            remarks.append(f"Left out: {name}, since {rival} annotates the same media.")
        else:
            sessions.append(_Session(file, paired, tiers, people))
            used |= dict.fromkeys(paired, name)
            if not sessions[-1].files("video"):
                remarks.append(f"No video was found for {name}.")
    # The same video in two formats is one recording.
    seen = {each.with_suffix("") for each in used}
    for video in (each for each in media if media_type(each).startswith("video")):
        if video.with_suffix("") not in seen:
            seen.add(video.with_suffix(""))
            sessions.append(_Session(video, [video]))
    return sorted(sessions, key=lambda each: each.file), remarks[::-1]


def _lines(sessions: Sequence[_Session], folder: Path) -> Iterator[str]:
    chosen = [tier for each in sessions for tiers in each.people.values() for tier in tiers]
    yield "# A draft. Check the tiers, the people's order and the groups: they decide every score."
    yield _pair("name", folder.name.strip() or "corpus")
    yield _pair("modality", "sign" if is_signed(chosen) else "speech") + '  # "speech" or "sign"'
    yield "# fill_gaps = 0.5  # Joins one person's annotations into turns, as glosses need."

    ids = _ids(sessions, folder)
    groups = connected({ids[each]: _participants(each) for each in sessions})
    sizes = Counter(groups.values())
    casts = Counter(tuple(each.people) for each in sessions if each.people)
    usual = casts.most_common(1)[0][0] if casts else ("left", "right")
    for session in sessions:
        yield from ("", "[[recording]]", _pair("id", ids[session]))
        if sizes[group := groups[ids[session]]] > 1:
            yield _pair("group", f"with-{group}") + "  # Its files share a PARTICIPANT."
        else:
            yield '# group = ""  # Recordings with the same people need the same group.'
        yield from _recording(session, usual, folder)


def _recording(session: _Session, usual: Sequence[str], folder: Path) -> Iterator[str]:
    def path(key: str, file: Path) -> str:
        return _pair(key, file.relative_to(folder).as_posix())

    if spans := [s for tiers in session.people.values() for tier in tiers for s in tier.spans]:
        start, end = max(0.0, min(each[0] for each in spans)), max(each[1] for each in spans)
        yield path("reference", session.file)
        yield _pair("scored", [[start, end]]) + "  # From the first annotation to the last."
    else:
        yield "# It has no annotations, so its people are a guess."
    yield from (path("audio", each) for each in session.files("audio")[:1])
    for tier in session.tiers:
        if tier.spans:
            seconds = np.diff(union(tier.spans)).sum()
            participant = f", participant {_text(tier.participant)}" if tier.participant else ""
            yield f"# Tier {_text(tier.name)}: {len(tier.spans)} in {seconds:.0f} s{participant}"

    names, videos = list(session.people or usual), session.files("video")
    if own := _own_videos(names, videos):
        yield "# Check that each person has the right video."
    elif videos and len(names) > 1:
        yield "# These people share a video: list them from left to right."
    for name in names:
        yield from ("", "[[recording.person]]", _pair("name", name))
        yield from (path("video", each) for each in ([own[name]] if own else videos[:1]))
        if session.people:
            yield _pair("tiers", [tier.name for tier in session.people[name]])


def _own_videos(names: Sequence[str], videos: Sequence[Path]) -> dict[str, Path]:
    """A video for each person, if files are named after them or there is exactly one each."""
    words = {each: re.findall(r"[^\W_]+", each.stem.lower()) for each in videos}
    named = [[each for each in videos if name.lower() in words[each]] for name in names]
    if len({each[0] for each in named if len(each) == 1}) == len(names):
        videos = [each[0] for each in named]
    return dict(zip(names, videos, strict=True)) if len(videos) == len(names) > 1 else {}


def _ids(sessions: Sequence[_Session], folder: Path) -> dict[_Session, str]:
    """The file's stem or, where that is not unique, its path."""
    stems = Counter(each.file.stem.lower() for each in sessions)
    return {
        each: "_".join(each.file.stem.split())
        if stems[each.file.stem.lower()] == 1
        else "_".join(" ".join(each.file.relative_to(folder).parts).split())
        for each in sessions
    }


def _participants(session: _Session) -> set[str]:
    named = {tier.participant for tiers in session.people.values() for tier in tiers}
    return {each for each in named if not PLACEHOLDER.fullmatch(each)}


def _pair(key: str, value: object) -> str:
    return f"{key} = {_text(value)}"


def _text(value: object) -> str:
    """JSON's strings, numbers and lists are TOML's too."""
    return json.dumps(value, ensure_ascii=False)
