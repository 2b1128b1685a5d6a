"""Where the errors are: in time, by person, by turn length and by overlap.

Errors go by name for a system that names people, and else by DER's mapping. Where several people
go unanswered at once, each bears an equal share of the miss and the confusion, so every breakdown
sums to the recording's total.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints, Regions
from ..protocol import Example
from ..regions import union
from ..settings import Settings
from ..turns import Turns
from .coverage import confined
from .sweep import Spans, Sweep, overlapping, running_sum
from .tally import Breakdown, Errors

_LENGTHS = {"under 1 s": 0.0, "1 to 3 s": 1.0, "3 to 10 s": 3.0, "10 s or more": 10.0}
_OVERLAPS = ("nobody", "one person", "two people", "three or more")


@dataclass(frozen=True, eq=False)
class Stretches:
    """One recording's errors in time, each of shape (n, 3): start, end and number of people."""

    miss: Floats
    false_alarm: Floats
    confusion: Floats
    scored: Regions
    """What is scored once the settings apply, up to the end of the last turn."""
    mapping: dict[str, str]
    """The person whom each label stands for. Labels that stand for nobody are absent."""


def error_stretches(
    reference: Turns, output: Turns, scored: Regions | None, settings: Settings, *, named: bool
) -> Stretches:
    """The errors that `tally_recording` counts, as stretches of time."""
    cells = _Cells(Sweep(reference, output, scored, settings), named)
    bounds = np.column_stack((cells.sweep.edges[:-1], cells.sweep.edges[1:]))
    kept = cells.sweep.seconds > 0
    bounds = bounds[kept]

    def stretches(counts: Ints) -> Floats:
        counts = counts[kept]
        first, last = np.ones((2, len(counts)), bool)
        first[1:] = last[:-1] = (counts[1:] != counts[:-1]) | (bounds[1:, 0] > bounds[:-1, 1])
        runs = np.column_stack((bounds[first, 0], bounds[last, 1], counts[first]))
        return runs[counts[first] > 0]

    miss, false_alarm, confusion = map(stretches, (cells.miss, cells.false_alarm, cells.confusion))
    return Stretches(miss, false_alarm, confusion, union(bounds), cells.mapping)


def breakdown(
    examples: Iterable[Example], outputs: Mapping[str, Turns], settings: Settings, *, named: bool
) -> Breakdown:
    """Where a system's errors lie. A recording without an output counts as all missed."""
    confused = {}
    by_length, by_overlap = np.zeros((len(_LENGTHS), 4)), np.zeros((len(_OVERLAPS), 4))
    for example in examples:
        output = confined(example, outputs.get(example.id, Turns()), named=named)
        cells = _Cells(Sweep(example.reference, output, example.scored, settings), named)
        confused[example.id] = cells.confused()
        by_length += cells.by_length(example.reference)
        by_overlap += cells.by_overlap()
    return Breakdown(
        confused,
        {name: Errors(*row) for name, row in zip(_LENGTHS, by_length.tolist(), strict=True)},
        {name: Errors(*row) for name, row in zip(_OVERLAPS, by_overlap.tolist(), strict=True)},
    )


class _Cells:
    """The number of errors of each kind in each cell of a sweep."""

    def __init__(self, sweep: Sweep, named: bool) -> None:
        self.sweep, self.named = sweep, named
        partners = sweep.partners(named)
        self.mapping = {sweep.labels[j]: sweep.people[i] for i, j in partners.items()}
        partner = np.array([partners.get(i, -1) for i in range(len(sweep.people))], np.intp)
        right = partner[sweep.pairs.person] == sweep.pairs.label
        first, stop, person, label = (column[right] for column in sweep.pairs)
        self.unanswered = _without(sweep.reference, Spans(first, stop, person))
        self.stray = _without(sweep.output, Spans(first, stop, label))
        answered = np.minimum(sweep.speaking, sweep.claimed)
        self.miss, self.false_alarm = sweep.speaking - answered, sweep.claimed - answered
        self.confusion = answered - sweep.depth(first, stop)

    def confused(self) -> dict[str, dict[str, float]]:
        sharers = np.maximum(self.confusion + self.miss + self.false_alarm, 1)
        elapsed = running_sum(self.sweep.seconds / sharers)
        table = self.sweep.table(overlapping(self.unanswered, self.stray), elapsed)
        confused: dict[str, dict[str, float]] = {}
        for i, j in np.argwhere(table).tolist():
            label = self.sweep.labels[j]
            taken_for = self.mapping.get(label, label if self.named else f"{label} (unmapped)")
            confused.setdefault(self.sweep.people[i], {})[taken_for] = table.item(i, j)
        return confused

    def by_length(self, reference: Turns) -> Floats:
        """Rows of `Errors`, one for each range of lengths."""
        lengths = np.round(reference.ends - reference.starts, 6)
        kind = np.searchsorted(list(_LENGTHS.values()), lengths, "right") - 1
        rows = np.zeros((len(_LENGTHS), 4))
        rows[:, 0] = np.bincount(kind, self.sweep.durations(self.sweep.reference), len(rows))
        pieces, turns = self.unanswered, self.sweep.reference
        turn = _keys(turns.who, turns.first).searchsorted(_keys(pieces.who, pieces.first), "right")
        share = self.sweep.seconds / np.maximum(self.miss + self.confusion, 1)
        for column, counts in (1, self.miss), (3, self.confusion):
            elapsed = running_sum(share * counts)
            borne = elapsed[pieces.stop] - elapsed[pieces.first]
            rows[:, column] = np.bincount(kind[turn - 1], borne, len(rows))
        return rows

    def by_overlap(self) -> Floats:
        """Rows of `Errors`, one for each number of active people."""
        kind = np.minimum(self.sweep.speaking, len(_OVERLAPS) - 1)
        columns = self.sweep.speaking, self.miss, self.false_alarm, self.confusion
        return np.column_stack(
            [np.bincount(kind, self.sweep.seconds * counts, len(_OVERLAPS)) for counts in columns]
        )


def _keys(who: Ints, cell: Ints) -> Ints:
    """Numbers that order by person, then by cell."""
    return (who.astype(np.int64) << 32) + cell


def _without(turns: Spans, parts: Spans) -> Spans:
    """What is left of `turns` without `parts`, each of which lies inside a turn of its person."""
    who = np.concatenate((turns.who, parts.who))
    first = np.sort(_keys(who, np.concatenate((turns.first, parts.stop))))
    stop = np.sort(_keys(who, np.concatenate((turns.stop, parts.first))))
    kept = first < stop
    return Spans(first[kept] & 0xFFFFFFFF, stop[kept] & 0xFFFFFFFF, first[kept] >> 32)
