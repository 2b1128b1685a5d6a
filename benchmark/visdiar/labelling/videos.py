"""From video files and a count of people to recordings."""

from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

import numpy as np

from ..errors import InputError, MediaError, some
from ..formats.media_types import TYPES
from ..formats.text import Paths, find_files
from ..media import sample_blocks
from ..recording import Microphone, Person, Recording, View

MOST_PEOPLE = 16
SILENCE = 1e-3
"""Of full scale. A sound track that never exceeds it is not used."""


def sessions(
    videos: Paths, people: int | Sequence[str] | None = None, *, together: bool = False
) -> list[Recording]:
    """A recording for each video, or one for all if they are cameras that start `together`.

    `videos` are files, folders or globs. `people` is their number or their names, in reading
    order and camera by camera. By default it is whoever is found; with `together`, one a camera.
    """
    paths = find_files(videos, [suffix for suffix, kind in TYPES.items() if "video" in kind])
    if not paths:
        raise InputError("Name at least one video, or a folder with dataset.toml with --dataset.")
    if isinstance(people, str):
        people = int(people) if people.strip().lstrip("-").isdecimal() else people.split(",")
    ids = _ids(paths)
    if not together:
        names = [] if people is None else _names(people)
        return [_session(id, [path], names) for id, path in zip(ids, paths, strict=True)]
    names = _names(ids if people is None or people in (1, len(paths)) else people)
    if len(names) % len(paths):
        raise InputError(
            f"{len(names)} people cannot be shared equally among {len(paths)} cameras. Count the "
            "people of all cameras, or say who is in which in a dataset.toml and use --dataset."
        )
    return [_session(ids[0], paths, names)]


def _session(id: str, paths: Sequence[Path], names: Sequence[str]) -> Recording:
    each = len(names) // len(paths)
    views = [
        View(path.absolute(), people=tuple(names[i * each : (i + 1) * each]))
        for i, path in enumerate(paths)
    ]
    people = tuple(Person(name, view) for view in views for name in view.people)
    sound = next((Microphone(view.path) for view in views if _is_audible(view.path)), None)
    return Recording(id, people, cameras=tuple(views), audio=sound)


def _is_audible(video: Path) -> bool:
    """A camera without a microphone may still write a sound track, of zeros."""
    try:
        return any(np.abs(block).max() > SILENCE for block in sample_blocks(Microphone(video)))
    except MediaError:
        return False


def _names(people: int | Sequence[str]) -> list[str]:
    if not 1 <= (count := people if isinstance(people, int) else len(people)) <= MOST_PEOPLE:
        raise InputError(f"There must be 1 to {MOST_PEOPLE} people, not {count}.")
    if isinstance(people, int):
        return ["left", "right"] if count == 2 else [f"person{i + 1}" for i in range(count)]
    names = [name.strip() for name in people]
    if len(set(names)) < count or not all(name and name.isprintable() for name in names):
        raise InputError(f"Each person needs a name of their own, unlike {some(map(repr, names))}.")
    return names


def _ids(paths: Sequence[Path]) -> list[str]:
    """The files' stems, or their paths from where they part if two have the same stem."""
    if len({path.stem.lower() for path in paths}) == len(paths):
        return [path.stem for path in paths]
    parts = [path.absolute().parts for path in paths]
    shared = len(list(takewhile(lambda level: len(set(level)) == 1, zip(*parts, strict=False))))
    return ["_".join(each[shared:]).replace(".", "_") for each in parts]
