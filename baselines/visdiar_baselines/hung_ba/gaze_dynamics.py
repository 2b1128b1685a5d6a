"""p(f_t | f_t−1, S_t, a_t): how a person's gaze moves, given who speaks and the slide's age.

A person's targets are the other people, in order, and then `GAZE_OBJECTS`: seven in a meeting of
four. Gaze stays, or moves to a speaker, to a listener or to one of the objects. The odds depend on
what it leaves, on whether the person speaks and on how many others do, and are the same for all.
"""

from collections.abc import Sequence

import numpy as np

from visdiar import GAZE_OBJECTS, Bools, Floats, Ints, Turns

from ..inference.counting import consecutive, spread

UNSEEN = -1
"""The target at a step without a label."""

KINDS = STAY = 2 + len(GAZE_OBJECTS)
"""A listener, a speaker and each object. Staying is the outcome after those."""

SITUATIONS = 6
"""Silent or speaking, while none, one or several of the others speak."""


def targets(names: Sequence[str], person: int) -> list[str]:
    """What one person can look at."""
    return [*names[:person], *names[person + 1 :], *GAZE_OBJECTS]


def looked_at(gaze: Turns | None, among: Sequence[str], times: Floats) -> Ints:
    """The index of the target at each time, or `UNSEEN`."""
    looks = (gaze or Turns()).mask(times, among)
    return np.where(looks.any(axis=1), looks.argmax(axis=1), UNSEEN)


class Attention:
    """Counts of gaze transitions by context."""

    def __init__(self, contexts: int) -> None:
        self.counts = np.zeros((contexts, SITUATIONS * KINDS, KINDS + 1))

    def add(self, person: int, gaze: Ints, speaking: Bools, context: Ints, scored: Bools) -> None:
        """Count one person's gaze: `speaking` is (steps, people), the others are (steps,)."""
        t = consecutive(scored & (gaze != UNSEEN))
        situation, kinds = _describe(speaking, person)
        row = situation[t] * KINDS + kinds[t, gaze[t - 1]]
        outcome = np.where(gaze[t] == gaze[t - 1], STAY, kinds[t, gaze[t]])
        np.add.at(self.counts, (context[t], row, outcome), 1)

    def transitions(self, states: Bools, person: int) -> Floats:
        """Shape (contexts, states, previous target, next target), for `states` (states, people)."""
        situation, kinds = _describe(states, person)
        row = situation[:, None] * KINDS + kinds
        outcome = np.where(np.eye(kinds.shape[1], dtype=bool), STAY, kinds[:, None, :])
        # A situation that training never saw takes after the others, and so favours no state.
        usual = self.counts.reshape(-1, KINDS, KINDS + 1).sum(axis=0) + 1
        prior = np.tile(KINDS * usual / usual.sum(axis=1, keepdims=True), (SITUATIONS, 1))
        return spread(self.counts, prior, row[..., None], outcome)


def _describe(speaking: Bools, person: int) -> tuple[Ints, Ints]:
    """For each row of `speaking`: the person's situation, and the kind of each of their targets."""
    others = np.delete(speaking, person, axis=1)
    objects = np.broadcast_to(np.arange(2, KINDS), (len(speaking), KINDS - 2))
    situation = 3 * speaking[:, person] + np.minimum(others.sum(axis=1), 2)
    return situation, np.hstack([others, objects])
