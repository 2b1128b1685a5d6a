"""One vectorised pass over the boundaries of a reference and an output, which all metrics share.

Sorting every boundary cuts time into cells, in each of which nothing changes. A turn is then a
range of cells, and its scored duration is a difference of two running sums. No step grows with
the product of turns and labels.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints, Regions
from ..errors import InputError
from ..regions import ALL_TIME, union, within
from ..settings import Settings
from ..turns import PRECISION, Turns
from .mapping import assignment

MOST_PAIRS = 50_000_000
"""Of overlapping turns, and of people with labels, in one recording."""


class Spans(NamedTuple):
    """Turns as ranges of cells: from `first` up to, but without, `stop`."""

    first: Ints
    stop: Ints
    who: Ints


class Pairs(NamedTuple):
    """The cells that turns of a person and of a label share."""

    first: Ints
    stop: Ints
    person: Ints
    label: Ints


class Sweep:
    """A reference and an output, aligned. People index the reference, and labels the output."""

    edges: Floats
    """Cell i runs from `edges[i]` to `edges[i + 1]`."""
    seconds: Floats
    """Each cell's duration, or 0 if it is not scored."""
    speaking: Ints
    """How many people the reference has in each cell."""
    claimed: Ints
    """How many labels the output has in each cell."""
    end: float
    """Of the last scored region, or if that has none, of the last turn."""
    together: Floats
    """Scored seconds shared, shape (people, labels)."""
    evaluated: Bools
    """Whether each cell is scored before collars and overlap are left out."""

    def __init__(
        self, reference: Turns, output: Turns, scored: Regions | None, settings: Settings
    ) -> None:
        self.people, self.labels = reference.people, output.people
        _require_few(len(self.people) * len(self.labels), "pairs of a person and a label")
        regions = ALL_TIME if scored is None else np.asarray(scored, float).reshape(-1, 2)
        last = max(reference.ends.max(initial=0), output.ends.max(initial=0))
        self.end = float(end if np.isfinite(end := regions.max(initial=0)) else last)
        regions, self._dscore = np.minimum(regions, last), settings.scorer == "dscore"
        # Ends come first, so that turns that touch share no cell.
        times = [reference.ends, output.ends, reference.starts, output.starts, *regions.T]
        if settings.collar:
            # dscore first cuts turns to the regions, and each cut gets a collar.
            cut = within(reference, union(regions)) if self._dscore else reference
            boundaries = np.concatenate((cut.starts, cut.ends))
            times += [boundaries - settings.collar, boundaries + settings.collar]

        events = np.concatenate(times)
        order = events.argsort(kind="stable")  # Merges each person's sorted run in linear time.
        self.edges = events[order]
        position = np.empty_like(order)
        position[order] = np.arange(len(order))
        at, offset = [], 0
        for each in times:
            at.append(position[offset : (offset := offset + len(each))])
        self.reference = Spans(at[2], at[0], reference.who)
        self.output = Spans(at[3], at[1], output.who)
        self.speaking, self.claimed = self.depth(at[2], at[0]), self.depth(at[3], at[1])

        self.seconds = self.edges[1:] - self.edges[:-1]
        self.evaluated = self.depth(*at[4:6]) > 0
        # md-eval passes over a recording in which the reference has nobody.
        if settings.speech_only or (self._dscore and not self._has_speech()):
            self.evaluated &= self.speaking > 0
        kept = (self.seconds > PRECISION) & self.evaluated
        if settings.collar:
            kept &= self.depth(*at[6:]) == 0
        if settings.skip_overlap:
            kept &= self.speaking < 2
        self.seconds *= kept
        self._elapsed = running_sum(self.seconds)
        self.pairs = overlapping(self.reference, self.output)
        self.together = self.table(self.pairs, self._elapsed)

    def depth(self, first: Ints, stop: Ints) -> Ints:
        """How many of these ranges cover each cell. No range may share a bound with another."""
        steps = np.zeros(len(self.edges), np.int32)
        steps[first], steps[stop] = 1, -1
        return steps[:-1].cumsum(dtype=np.int32)

    def table(self, pairs: Pairs, elapsed: Floats) -> Floats:
        """What `elapsed` gains over the pairs, shape (people, labels)."""
        rows, columns = len(self.people), len(self.labels)
        gained = elapsed[pairs.stop] - elapsed[pairs.first]
        summed = np.bincount(pairs.person * columns + pairs.label, gained, rows * columns)
        return summed.astype(float, copy=False).reshape(rows, columns)

    def durations(self, spans: Spans) -> Floats:
        """The scored seconds of each turn."""
        return self._elapsed[spans.stop] - self._elapsed[spans.first]

    def totals(self, spans: Spans) -> list[float]:
        """The scored seconds of each person, or of each label."""
        totals: list[float] = np.bincount(spans.who, self.durations(spans)).tolist()
        return totals

    def partners(self, named: bool = False) -> dict[int, int]:
        """Each person's label: the one of the same name, else under DER's one-to-one mapping."""
        if named:
            column = {label: j for j, label in enumerate(self.labels)}
            return {i: column[name] for i, name in enumerate(self.people) if name in column}
        if not self._dscore:
            return assignment(self.together)
        # md-eval maps people to labels before it leaves out collars and overlap.
        return assignment(self.table(self.pairs, running_sum(np.diff(self.edges) * self.evaluated)))

    def _has_speech(self) -> bool:
        return bool((self.evaluated & (self.speaking > 0) & (self.seconds > PRECISION)).any())


def running_sum(values: Floats) -> Floats:
    """The sum of the cells before each edge."""
    sums = np.zeros(len(values) + 1)
    values.cumsum(out=sums[1:])
    return sums


def overlapping(reference: Spans, output: Spans) -> Pairs:
    """Every pair of a reference turn and an output turn that overlap."""
    earlier_turn, later_claim = _starting_within(reference, output.first, with_first=True)
    earlier_claim, later_turn = _starting_within(output, reference.first, with_first=False)
    turn = np.concatenate((earlier_turn, later_turn))
    claim = np.concatenate((later_claim, earlier_claim))
    return Pairs(
        np.maximum(reference.first[turn], output.first[claim]),
        np.minimum(reference.stop[turn], output.stop[claim]),
        reference.who[turn],
        output.who[claim],
    )


def _starting_within(spans: Spans, starts: Ints, with_first: bool) -> tuple[Ints, Ints]:
    """Indices of each span and of each start that lies in it."""
    order = starts.argsort(kind="stable")
    starts = starts[order]
    low = starts.searchsorted(spans.first, "left" if with_first else "right")
    counts = starts.searchsorted(spans.stop) - low
    reached = counts.cumsum()
    _require_few(reached[-1] if len(reached) else 0, "pairs of overlapping turns")
    span = np.arange(len(counts)).repeat(counts)
    return span, order[np.arange(len(span)) + (low + counts - reached)[span]]


def _require_few(count: int, what: str) -> None:
    if count > MOST_PAIRS:
        raise InputError(
            f"One recording has {count:,} {what}, and the limit is {MOST_PAIRS:,}. "
            "Check that labels name people, not turns, and that ids name single recordings."
        )
