"""Comparing turns one by one, as someone who corrects them would."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Regions
from ..turns import Turns


@dataclass(frozen=True)
class TurnCounts:
    """Counts add up over recordings."""

    found: int = 0
    missed: int = 0
    spurious: int = 0
    boundary_errors: tuple[float, ...] = ()
    """Seconds, at the start and at the end of each turn that was found."""

    def __add__(self, other: "TurnCounts") -> "TurnCounts":
        return TurnCounts(
            self.found + other.found,
            self.missed + other.missed,
            self.spurious + other.spurious,
            self.boundary_errors + other.boundary_errors,
        )

    @property
    def median_boundary_error(self) -> float | None:
        return float(np.median(self.boundary_errors)) if self.boundary_errors else None


def count_turns(reference: Turns, output: Turns, scored: Regions) -> TurnCounts:
    """Inside `scored`, a turn is found if one of the same name overlaps over half of the longer.

    So each turn has at most one partner, and a turn in pieces or one that runs through several
    does not pass for right.
    """
    counts = TurnCounts()
    for start, end in scored:
        wanted, given = reference.crop(start, end), output.crop(start, end)
        errors = [e for name in wanted.people for e in _boundary_errors(wanted, given, name)]
        found = len(errors) // 2
        counts += TurnCounts(found, len(wanted) - found, len(given) - found, tuple(errors))
    return counts


def _boundary_errors(reference: Turns, output: Turns, name: str) -> list[float]:
    wanted, given = np.column_stack(reference.of(name)), np.column_stack(output.of(name))
    if not len(given):
        return []
    # Only the turn that holds another's middle can overlap more than half of it.
    given = given[given[:, 0].searchsorted(wanted.mean(axis=1)) - 1]
    overlap = np.minimum(wanted, given)[:, 1] - np.maximum(wanted, given)[:, 0]
    found = 2 * overlap > np.maximum(np.ptp(wanted, axis=1), np.ptp(given, axis=1))
    errors: list[float] = np.abs(wanted - given)[found].ravel().tolist()
    return errors
