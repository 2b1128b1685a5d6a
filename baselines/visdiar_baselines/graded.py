"""Systems that work out their turns and the scores behind them in one go."""

from abc import abstractmethod
from dataclasses import dataclass, replace

import numpy as np

from visdiar import Bools, Floats, Recording, Scores, System, Turns


@dataclass(frozen=True, eq=False)
class Inference:
    """What a system makes of each step of one recording."""

    edges: Floats
    """Seconds, shape (steps + 1,)."""
    active: Bools
    """Shape (steps, people)."""
    scores: Floats
    """From 0 to 1, shape (steps, people). NaN where there is no evidence."""
    evidence: str = ""


class GradedSystem(System):
    """`confidence` and `evidence` reuse what `predict` has just inferred."""

    @abstractmethod
    def infer(self, recording: Recording) -> Inference:
        """It gets the people `by_name`, so that the order of a list cannot break a tie."""

    def predict(self, recording: Recording) -> Turns:
        _last.clear()
        found = self._inferred(recording)
        return Turns.from_mask(found.edges, found.active, sorted(recording.names))

    def confidence(self, recording: Recording) -> Scores:
        found, names = self._inferred(recording), sorted(recording.names)
        columns = [names.index(name) for name in recording.names]
        return Scores(found.edges[:-1], found.scores[:, columns], recording.names)

    def evidence(self, recording: Recording) -> str:
        return self._inferred(recording).evidence

    def _inferred(self, recording: Recording) -> Inference:
        key = self, recording, *vars(self).values()
        if not (_last and list(map(id, _last[0][0])) == list(map(id, key))):
            # Where nobody was found, nobody is active.
            _last[:] = [(key, self.infer(by_name(recording)) if recording.people else _NOBODY)]
        return _last[0][1]


def by_name(recording: Recording) -> Recording:
    """With its people in alphabetical order. A shared view still lists them left to right."""
    return replace(recording, people=tuple(sorted(recording.people, key=lambda each: each.name)))


_NOBODY = Inference(np.zeros(1), np.zeros((0, 0), bool), np.zeros((0, 0)))
_last: list[tuple[tuple[object, ...], Inference]] = []
"""Kept outside the system, whose attributes are its cache key and its saved model."""
