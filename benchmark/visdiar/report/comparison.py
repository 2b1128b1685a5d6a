"""Two results, paired: is the difference real, who wins where, and where do they disagree?"""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .. import scoring
from ..display import labels
from ..display.escape import counted, one_line
from ..errors import VisdiarError
from ..protocol import Protocol
from ..results.entry import Entry
from ..results.result import Result
from ..results.store import Store
from ..scoring import METRICS
from ..scoring.statistics import ALPHA
from . import first_format, timelines
from .lookup import choose, only
from .rows import Row, caveat, tallies_by, warnings
from .standings import rows_of


class Disagreement(NamedTuple):
    """A stretch of a recording, and each system's seconds of error in it."""

    recording: str
    start: float
    end: float
    a: float
    b: float


@dataclass(frozen=True)
class Evidence:
    """The reference, and both systems' turns and errors in each recording."""

    protocol: Protocol
    a: dict[str, timelines.Judged]
    b: dict[str, timelines.Judged]


@dataclass(frozen=True)
class PairedResults:
    """A against B in the metric that ranks. Interval and p-value need five meetings."""

    a: Result
    b: Result
    test: scoring.Comparison
    evidence: Evidence | str
    """Or why their turns cannot be set against the reference."""

    @property
    def metric(self) -> str:
        return self.a.task.metric

    @property
    def caveat(self) -> str:
        return caveat([self.a, self.b])

    @property
    def verdict(self) -> str:
        """The outcome, in a sentence."""
        a, b = (one_line(labels.marked(each)) for each in (self.a, self.b))
        difference, p = self.test.difference, self.test.p_value
        meetings = counted(count := len(tallies_by(self.a, "meeting")), "meeting")
        if not (winner := self.winner(difference)):
            return f"{a} and {b} score the same on {meetings}."
        ahead, behind = (a, b) if winner == "A" else (b, a)
        by = f"by {abs(difference):.2f} points of {labels.heading(self.metric, self.a.task)}"
        if p is None:
            return f"Untested: {ahead} leads {by}, but on {meetings}, too few for a test."
        if 2 / 2**count > ALPHA:
            return f"Undecided: {ahead} leads {by}, but {meetings} cannot give p ≤ 0.05."
        if p > ALPHA:
            return f"A tie: {ahead} leads {by}, which {meetings} cannot tell from noise."
        return f"{ahead} is better than {behind}, {by} on {meetings}."

    @cached_property
    def rows(self) -> list[Row]:
        return rows_of([self.a, self.b])

    @property
    def warnings(self) -> list[str]:
        """Why the contest may be unfair."""
        found = warnings(self.rows)
        pair = self.a, self.b
        if labels.group(self.a.method)[:-1] != labels.group(self.b.method)[:-1]:
            used = (f"{each.label} used {labels.inputs(each)}" for each in pair)
            found.append(f"Their inputs differ: {'; '.join(used)}.")
        if self.a.method.told != self.b.method.told:
            told = (f"{each.label} was {labels.TOLD[each.method.told]}" for each in pair)
            found.append(f"They were not told the same: {'; '.join(told)}.")
        return list(dict.fromkeys(map(one_line, found)))

    def winner(self, difference: float | None) -> str:
        """Who a difference in the metric favours: A, B, or for a draw, nobody."""
        if difference is None or abs(difference) < 1e-9:
            return ""
        return "A" if (difference < 0) == METRICS[self.metric].lower_is_better else "B"

    def differences(self, by: str) -> dict[str, tuple[float | None, float | None, float | None]]:
        """A, B and A − B by `recording` or by `group`."""
        first, second = tallies_by(self.a, by), tallies_by(self.b, by)
        found = {}
        for name in first:
            a, b = (scoring.rates(each.get(name, ())).get(self.metric) for each in (first, second))
            found[name] = a, b, None if a is None or b is None else a - b
        return found

    @cached_property
    def wins(self) -> dict[str, int]:
        """The number of recordings that each wins."""
        winners = [self.winner(each[2]) for each in self.differences("recording").values()]
        return {"a": winners.count("A"), "b": winners.count("B"), "drawn": winners.count("")}

    @cached_property
    def disagreements(self) -> list[Disagreement]:
        """The stretches in which their errors differ most."""
        if isinstance(self.evidence, str):
            return []
        found = []
        for example, turns, errors in self.evidence.a.values():
            other = self.evidence.b[example.id]
            starts, length = timelines.windows(example, turns, other.turns)
            a, b = (timelines.error_seconds(e, starts, length) for e in (errors, other.errors))
            table = np.column_stack((starts, starts + length, a, b)).round(3)
            chosen = timelines.apart(starts, length, np.abs(a - b))
            found += [Disagreement(example.id, *row) for row in table[chosen].tolist()]
        return sorted(found, key=lambda each: -abs(each.a - each.b))[: timelines.MOST_STRETCHES]

    def summary(self) -> dict[str, object]:
        """The object that `bench compare --json` prints."""
        return {
            "a": self.a.name,
            "b": self.b.name,
            "signature": self.a.task.signature,
            "metric": self.metric,
            **asdict(self.test),
            "verdict": self.verdict,
            "wins": self.wins,
            "recordings": {id: each[2] for id, each in self.differences("recording").items()},
            "groups": {name: each[2] for name, each in self.differences("group").items()},
            "disagreements": [each._asdict() for each in self.disagreements],
            "caveat": self.caveat,
            "warnings": self.warnings,
        }


def compare(
    store: Store,
    a: str,
    b: str,
    *,
    dataset: str | Path | None = None,
    data: Iterable[Path | str] = (),
) -> PairedResults:
    """Compare two stored results by name. Raises unless their signatures agree."""
    first, second = map(only, (a, b), choose(store, (a, b), dataset))
    meetings = (tallies_by(each.result, "meeting") for each in (first, second))
    test = scoring.paired_test(next(meetings), next(meetings), first.result.task.metric)
    shown = first_format.shown(first.result), first_format.shown(second.result)
    return PairedResults(*shown, test, _evidence(first, second, tuple(data)))


def _evidence(a: Entry, b: Entry, data: Iterable[Path | str]) -> Evidence | str:
    if (protocol := timelines.open_protocol([a, b], data)) is None:
        return timelines.NO_DATASET
    try:
        return Evidence(protocol, *(timelines.judged(each, protocol) for each in (a, b)))
    except (VisdiarError, OSError) as error:
        return str(error)
