"""The sessions in a folder: each annotation file with its media, and the videos that have none."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...errors import InputError, some
from ...regions import union
from ..media_types import media_type
from ..names import words
from ..tiered.files import read_tiers
from ..tiered.guess import guess_cast
from ..tiered.tiers import Tier
from ..turn_files import is_tiered
from .media_pairs import MediaIndex

LONGEST_PAUSE = 15.0
"""Seconds. A longer stretch in which nobody has an annotation is taken to be unannotated."""

_DGS_CAMERA = re.compile(r"(.+)_1(?:([ab])1|c)", re.IGNORECASE)
"""The DGS Corpus has close-ups `ID_1a1` and `ID_1b1`, and a wide view `ID_1c` of B and then A."""


@dataclass(frozen=True, eq=False)
class Session:
    name: str
    file: Path
    """Its annotation file or, without one, its video."""
    media: Sequence[Path]
    tiers: Sequence[Tier] = ()
    people: Mapping[str, Sequence[Tier]] = field(default_factory=dict)
    signed: bool = False
    glossed: bool = False

    @property
    def spans(self) -> list[tuple[float, float]]:
        return [span for tiers in self.people.values() for tier in tiers for span in tier.spans]

    def files(self, kind: str) -> list[Path]:
        return [each for each in self.media if media_type(each).startswith(kind)]

    def annotated(self) -> list[list[float]]:
        """From the first annotation to the last, without the long stretches that have none."""
        reached = union([(start, end + LONGEST_PAUSE) for start, end in self.spans])
        return [[max(0.0, start), round(end - LONGEST_PAUSE, 6)] for start, end in reached.tolist()]

    def cameras(self) -> dict[str, Path]:
        """Each person's video: one named after them, one of as many as there are people, or one."""
        videos = self.files("video")
        named = {name: [each for each in videos if _shows(each, name)] for name in self.people}
        own = {name: files[0] for name, files in named.items() if len(files) == 1}
        if len(set(own.values())) == len(own) >= min(len(self.people), 2):
            return own
        if len(videos) == len(self.people) and not own:
            return dict(zip(self.people, videos, strict=True))
        shared = [each for each in videos if each not in own.values()] or videos
        return {name: video for name in self.people for video in shared[:1]}


def find_sessions(folder: Path) -> tuple[list[Session], list[str]]:
    """With remarks on all that is left out."""
    files = sorted(
        each
        for each in folder.rglob("*")
        if each.is_file() and not any(part[0] == "." for part in each.relative_to(folder).parts)
    )
    media = [each for each in files if media_type(each) != "unknown"]
    index, takes = MediaIndex(media), defaultdict(list)
    for video in (each for each in media if media_type(each).startswith("video")):
        takes[_take(video)].append(video)
    sessions: list[Session] = []
    remarks: list[str] = []
    used: dict[Path, Path] = {}
    # Of several versions of one annotation, the one that sorts last is most often the latest.
    read = [_session(file, index, takes, remarks) for file in reversed(files) if is_tiered(file)]
    for session in sorted(filter(None, read), key=lambda each: not each.spans):
        name = session.file.relative_to(folder)
        if rival := next((used[each] for each in session.media if each in used), None):
            remarks.append(f"Left out: {name}, since {rival} annotates the same media.")
        elif session.spans or (session.people and session.files("video")):
            sessions.append(session)
            used |= dict.fromkeys(session.media, name)
            remarks += (f"{name} {remark}" for remark in _remarks(session))
        else:
            remarks.append(f"{name} has no annotated turns, so its video counts as unannotated.")

    casts = Counter(tuple(each.people) for each in sessions)
    usual = dict.fromkeys(casts.most_common(1)[0][0] if casts else (), ())
    for take in takes.keys() - map(_take, used):
        videos = list({each.stem: each for each in reversed(takes[take])}.values())[::-1]
        people = usual or dict.fromkeys("AB" if len(videos) > 1 else "", ())
        sessions.append(_seated(Session(take.name, videos[0], videos, people=people)))

    shown = {video for each in sessions for video in each.cameras().values()}
    shown |= {each.file for each in sessions if not each.people}
    if unused := [each for videos in takes.values() for each in videos if each not in shown]:
        names = some((each.relative_to(folder) for each in unused), 20)
        remarks.append(f"Left out, since their sessions use other videos: {names}.")
    return sorted(sessions, key=lambda each: each.file), remarks


def _session(
    file: Path, index: MediaIndex, takes: Mapping[Path, list[Path]], remarks: list[str]
) -> Session | None:
    try:
        paired = index.of(file)
        tiers = read_tiers(file, paired)
    except InputError as error:
        remarks.append(f"Left out: {error}")
        return None
    cast = guess_cast(tiers)
    if cameras := [each for each in paired if _DGS_CAMERA.fullmatch(each.stem)]:
        paired = list(dict.fromkeys([*paired, *takes[_take(cameras[0])]]))  # It may link only one.
    if cast.unclear:
        names = some((tier.name for tier in cast.unclear), 20)
        remarks.append(f"Left out of {file.name}, though they may be people: {names}.")
    return _seated(Session(file.stem, file, paired, tiers, cast.people, cast.signed, cast.glossed))


def _seated(session: Session) -> Session:
    """With its people from left to right, where that is known."""
    order = {"left": 0, "right": 1}
    videos = set(session.cameras().values())
    if len(videos) == 1 and _DGS_CAMERA.fullmatch(videos.pop().stem):
        order = {"b": 0, "a": 1}
    if not {name.lower() for name in session.people} <= order.keys():
        return session
    people = sorted(session.people.items(), key=lambda person: order[person[0].lower()])
    return replace(session, people=dict(people))


def _remarks(session: Session) -> Iterator[str]:
    if not session.files("video"):
        yield "has no video that could be found."
    silent = [name for name, own in session.people.items() if not any(t.spans for t in own)]
    if not session.spans:
        yield "has no annotated turns, so its video counts as unannotated."
    elif silent:
        yield f"has no annotation yet of {some(silent)}, who counts as silent."


def _take(video: Path) -> Path:
    """What the files of one session share: its cameras, and one video in two formats."""
    camera = _DGS_CAMERA.fullmatch(video.stem)
    return video.with_name(camera[1] if camera else video.stem)


def _shows(video: Path, name: str) -> bool:
    if camera := _DGS_CAMERA.fullmatch(video.stem):
        return (camera[2] or "").lower() == name.lower()
    return f" {' '.join(words(name))} " in f" {' '.join(words(video.stem))} "
