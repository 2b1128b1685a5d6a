"""How good labels will be, and which system gives the best, by leaving one group out."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..protocol import Example
from ..scoring import Settings, Tally, rates, tally_recording
from ..turns import Turns
from .turn_counts import TurnCounts, count_turns


@dataclass(frozen=True)
class Trial:
    """One system's turns on annotated recordings, each made without its own group."""

    turns: Mapping[str, Turns]
    named: bool = True


@dataclass(frozen=True)
class Estimate:
    """What the same procedure gave on annotated recordings, with pauses scored and no collar."""

    recordings: int
    groups: int
    turns: TurnCounts
    error: float | None
    """Missed, false and wrongly named time, in percent of the annotated turns' time."""
    candidates: dict[str, float | None]
    """Each system's own error. The least of these flatters, since it was picked for being least."""
    caveat: str = ""

    def summary(self) -> dict[str, Any]:
        """The figures, for JSON."""
        counts = ("found", "missed", "spurious", "median_boundary_error")
        figures = {name: value for name, value in vars(self).items() if name != "turns"}
        return figures | {name: getattr(self.turns, name) for name in counts}


def compare(
    trials: Mapping[str, Trial], examples: Sequence[Example], caveat: str = ""
) -> tuple[str, Estimate]:
    """The system with the least error, and the estimate for having chosen that way.

    Each group is scored with the system that is best on the other groups, so luck in the choice
    does not enter the estimate. A recording without turns counts as all missed.
    """
    tallies = {
        (system, each): tally_recording(
            each.reference,
            trial.turns.get(each.id, Turns()),
            each.scored,
            Settings(),
            named=trial.named,
        )
        for system, trial in trials.items()
        for each in examples
    }

    def error(system: str, among: Iterable[Example]) -> float | None:
        return _error(tallies[system, each] for each in among)

    def best(among: Sequence[Example]) -> str:
        return min(trials, key=lambda system: error(system, among) or 0.0)

    groups = {each.group for each in examples}
    chosen = {group: best([each for each in examples if each.group != group]) for group in groups}
    counts, held_out = TurnCounts(), []
    for each in examples:
        system = chosen[each.group]
        held_out.append(tally := tallies[system, each])
        names = {row.label: row.name for row in tally.people if row.label and row.name}
        output = trials[system].turns.get(each.id, Turns()).renamed(names)
        counts += count_turns(each.reference, output, each.scored)
    candidates = {system: error(system, examples) for system in trials}
    estimate = Estimate(len(examples), len(groups), counts, _error(held_out), candidates, caveat)
    return best(examples), estimate


def _error(tallies: Iterable[Tally]) -> float | None:
    found = rates(tallies)
    return found["der"] if found["ier"] is None else found["ier"]
