"""What the reference holds while each row of a system's scores lasts."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats
from ..protocol import Example
from ..scores import Scores
from ..settings import Settings
from ..turns import Turns
from .sweep import Sweep, running_sum


@dataclass(frozen=True, eq=False)
class Rows:
    """Scored seconds, exact even where a turn or a collar begins within a row."""

    seconds: Floats
    """Shape (rows,)."""
    active: Floats
    """With each person active, shape (people, rows)."""
    at_most: Floats
    """With at most k people active, shape (columns of the scores, rows)."""
    spoken: Floats
    """Each person's total, also outside the rows."""
    namesakes: tuple[list[int], list[int]]
    """The people and the columns that have equal names."""


def score_rows(scores: Scores, example: Example, settings: Settings) -> Rows:
    recording, people = example.recording, example.reference.people
    edges = scores.edges(recording.end).clip(recording.start, recording.end)
    span = Turns([(0.0, max(edges[-1], 0.0), "")])
    sweep = Sweep(example.reference, span, example.scored, settings)

    def per_row(cells: Bools | bool) -> Floats:
        if not len(sweep.edges):
            return np.zeros(len(scores.times))
        elapsed: Floats = np.interp(edges, sweep.edges, running_sum(sweep.seconds * cells))
        return elapsed[1:] - elapsed[:-1]

    active = [per_row(cells) for cells in example.reference.mask(sweep.edges[:-1], people).T]
    at_most = [per_row(sweep.speaking <= k) for k in range(len(scores.people))]
    names = [name for name in people if name in scores.people]
    return Rows(
        per_row(True),
        np.reshape(active, (len(active), len(scores.times))),
        np.reshape(at_most, (len(at_most), len(scores.times))),
        np.array(sweep.totals(sweep.reference)),
        ([people.index(name) for name in names], [scores.people.index(name) for name in names]),
    )
