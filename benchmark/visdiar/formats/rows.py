"""What a reader of turns returns, and how rows become that."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self, TypeVar

import numpy as np

from ..arrays import Floats, Regions
from ..errors import InputError
from ..turns import Turns, numbered
from .names import respelling

T = TypeVar("T")


@dataclass(frozen=True)
class Contents:
    """What files of turns hold, by recording id."""

    turns: dict[str, Turns]
    unscored: dict[str, Regions] = field(default_factory=dict)
    """The stretches of `NOSCORE` lines."""
    anonymous: bool = False
    """Whether this is one file that names no recording, so that its own name serves as the id."""
    tiered: bool = False
    notes: Sequence[str] = ()
    """What was left out, such as a tier of comments."""

    def with_ids(self, ids: Collection[str]) -> Self:
        """Under these spellings of its ids. A lone file that names none is about the only one."""
        if self.anonymous and len(ids) == 1:
            spelt = dict(zip(self.turns, ids, strict=True))
        else:
            spelt = respelling(self.turns, ids)
        turns = {spelt[id]: own for id, own in self.turns.items()}
        unscored = {spelt.get(id, id): own for id, own in self.unscored.items()}
        return replace(self, turns=turns, unscored=unscored)


def with_names(turns: Turns, names: Iterable[str]) -> Turns:
    """Under these spellings of its names."""
    spelt = respelling(turns.people, names)
    return turns if all(name == spelt[name] for name in spelt) else turns.renamed(spelt)


def by_recording(
    ids: Sequence[str], starts: Floats, ends: Floats, names: Sequence[str]
) -> dict[str, Turns]:
    """Turns from four columns of equal length."""
    who, people = numbered(names)
    if ids and ids.count(ids[0]) == len(ids):
        return {ids[0]: Turns.from_arrays(starts, ends, who, people)}
    which, recordings = numbered(ids)
    groups = np.split(which.argsort(kind="stable"), np.bincount(which).cumsum()[:-1])
    turns = {}
    for id, rows in zip(recordings, groups, strict=False):
        present = np.flatnonzero(np.bincount(who[rows]))
        own = present.searchsorted(who[rows])
        turns[id] = Turns.from_arrays(starts[rows], ends[rows], own, [people[i] for i in present])
    return turns


def joined(files: Mapping[Path, Mapping[str, T]]) -> dict[str, T]:
    """The recordings of all files. Two files that differ on one may be two systems'."""
    sources: dict[str, Path] = {}
    for path, recordings in files.items():
        for id in recordings:
            if (first := sources.setdefault(id, path)) != path and files[first][id] != recordings[
                id
            ]:
                raise InputError(
                    f"{first} and {path} differ on recording {id!r}. Give only one of them "
                    "or, if they are parts of one whole, join them in one file."
                )
    return {id: files[path][id] for id, path in sources.items()}
