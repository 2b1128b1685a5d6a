"""How good labels will be, and which system gives the best, from annotations that were held out."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from ..protocol import Example, Fold
from ..results.seating import misplaced
from ..scoring import Settings, Tally, breakdown, rates, tally_recording
from ..turns import Turns
from .stretches import within
from .turn_counts import TurnCounts, count_turns


@dataclass(frozen=True)
class Trial:
    """One system's turns for each test example of some folds, made without that fold's tests."""

    turns: Mapping[Example, Turns]
    named: bool = True


@dataclass(frozen=True)
class Estimate:
    """What the same procedure gave on annotations that it had not seen. Pauses are scored."""

    recordings: int
    groups: int
    turns: TurnCounts
    error: float | None
    """Missed, false and wrongly named time, in percent of the annotated turns' time."""
    candidates: dict[str, float | None]
    """Each system's own error. The least of these flatters, since it was picked for being least."""
    chance: float | None
    """The error of the best answer that never changes: everyone, one person, or nobody."""
    held_out: Literal["groups", "stretches"]
    seating: dict[str, dict[str, str]]
    """By recording, where people seem to be in the wrong order: whose turns each name is given."""
    caveat: str = ""

    @property
    def beats_chance(self) -> bool:
        return self.error is not None and self.chance is not None and self.error < self.chance

    def summary(self) -> dict[str, Any]:
        """The figures, for JSON."""
        counts = ("found", "missed", "spurious", "median_boundary_error")
        figures = {name: value for name, value in vars(self).items() if name != "turns"}
        figures["beats_chance"] = self.beats_chance
        return figures | {name: getattr(self.turns, name) for name in counts}


def compare(
    trials: Mapping[str, Trial],
    folds: Sequence[Fold],
    examples: Sequence[Example],
    caveat: str = "",
) -> tuple[str, Estimate]:
    """The system with the least error, and the estimate for having chosen that way.

    Each fold is scored with the system that is best on the other folds, so luck in the choice does
    not enter the estimate. An example without turns counts as all missed.
    """
    tests = [each for fold in folds for each in fold.test]
    tallies = {
        (system, each): _tally(each, trial.turns.get(each, Turns()), trial.named)
        for system, trial in trials.items()
        for each in tests
    }

    def error(system: str, among: Iterable[Example]) -> float | None:
        return _error(tallies[system, each] for each in among)

    def best(among: Sequence[Example]) -> str:
        return min(trials, key=lambda system: error(system, among) or 0.0)

    held_out, labelled = [], {each.id: list[tuple[float, float, str]]() for each in examples}
    for fold in folds:
        system = best([each for each in tests if each not in fold.test])
        for each in fold.test:
            held_out.append(tally := tallies[system, each])
            names = {row.label: row.name for row in tally.people if row.label and row.name}
            output = trials[system].turns.get(each, Turns()).renamed(names)
            labelled[each.id] += within(output, each.scored)
    # A turn that runs through two held-out stretches is one turn.
    joined = {id: Turns(turns).fill_gaps(0) for id, turns in labelled.items()}
    counts = (count_turns(each.reference, joined[each.id], each.scored) for each in examples)
    confused = breakdown(examples, joined, Settings(), named=True).confused
    seating = {e.id: misplaced(_tally(e, joined[e.id], True), confused[e.id]) for e in examples}
    return best(tests), Estimate(
        len(examples),
        len({each.group for each in examples}),
        sum(counts, TurnCounts()),
        _error(held_out),
        {system: error(system, tests) for system in trials},
        _error(map(_chance, examples)),
        "stretches" if len(tests) > len(examples) else "groups",
        {id: names for id, names in seating.items() if names},
        caveat,
    )


def _chance(example: Example) -> Tally:
    names, recording = example.reference.people, example.recording
    answers = [names, *([name] for name in names), []]
    constant = (Turns((recording.start, recording.end, name) for name in each) for each in answers)
    tallies = (
        tally_recording(example.reference, each, example.scored, Settings(), named=True)
        for each in constant
    )
    return min(tallies, key=lambda tally: _error([tally]) or 0.0)


def _tally(example: Example, turns: Turns, named: bool) -> Tally:
    named = named and bool(example.recording.people)
    return tally_recording(example.reference, turns, example.scored, Settings(), named=named)


def _error(tallies: Iterable[Tally]) -> float | None:
    found = rates(tallies)
    return found["der"] if found["ier"] is None else found["ier"]
