"""The annotated and the other stretches of a recording that someone has begun to annotate."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ..arrays import Regions
from ..formats.manifest.sessions import LONGEST_PAUSE
from ..protocol import Example, Fold
from ..regions import union, without
from ..turns import Turns

SHORTEST_REST = 5.0
"""Seconds. A shorter stretch outside the annotated ones is not worth labelling."""
PARTS = 4
"""The annotated time is cut into so many parts, and each is held out in turn."""


@dataclass(frozen=True, eq=False)
class Begun:
    """Someone's file, the turns in it, and the stretches for which they are complete."""

    file: Path
    turns: Turns
    annotated: Regions
    unplaced: tuple[str, ...] = ()
    """Its people, if it is not known who in the picture they are."""

    def rest(self, start: float, end: float) -> Regions:
        """The stretches between `start` and `end` that are left to label."""
        gaps = without([[start, end]], self.annotated)
        return gaps[np.diff(gaps)[:, 0] >= SHORTEST_REST]


def annotated_stretches(turns: Turns) -> Regions:
    """Where nothing says how far annotation has come: the turns, and the pauses between them."""
    anyone = turns.renamed(dict.fromkeys(turns.people, "")).fill_gaps(LONGEST_PAUSE)
    return np.column_stack([anyone.starts, anyone.ends])


def within(turns: Turns, regions: Regions) -> Turns:
    """The parts of the turns inside the regions."""
    return Turns(turn for start, end in regions for turn in turns.crop(start, end))


def leave_one_stretch_out(examples: Sequence[Example]) -> Iterator[Fold]:
    """Each fold holds out one part of every recording's scored time, and trains on the others."""
    parts = [_parts(each.scored.clip(max=each.recording.end)) for each in examples]
    for held in range(PARTS):
        pairs = list(zip(examples, parts, strict=True))
        yield Fold(
            f"stretch {held + 1}",
            train=tuple(
                _limited(each, union(np.vstack(own[:held] + own[held + 1 :])))
                for each, own in pairs
            ),
            test=tuple(_limited(each, own[held]) for each, own in pairs),
        )


def _limited(example: Example, scored: Regions) -> Example:
    """Without the turns elsewhere, so that not even a system that ignores `scored` sees them."""
    return replace(example, scored=scored, reference=within(example.reference, scored))


def _parts(regions: Regions) -> list[Regions]:
    """`PARTS` consecutive parts of equal length."""
    lengths = np.diff(regions)[:, 0]
    before = (lengths.cumsum() - lengths)[:, None]
    cuts = np.linspace(0, lengths.sum(), PARTS + 1)
    parts = (
        regions[:, :1] + (cuts[i : i + 2] - before).clip(0, lengths[:, None]) for i in range(PARTS)
    )
    return [each[each[:, 1] > each[:, 0]] for each in parts]
