"""p(S_t | S_t−1, context): how the set of people who speak changes from one step to the next.

People are interchangeable. A transition is described by how many were speaking, how many of them
stop and how many others start, so what is learnt carries over to other people and group sizes.
"""

from itertools import combinations

import numpy as np

from visdiar import Bools, Floats, Ints

from .counting import consecutive, spread

LEVELS = 5
"""People are counted as 0, 1, 2, 3, and 4 or more."""


def joint_states(people: int, most: int) -> Bools:
    """Every set of at most `most` speakers, silence first: shape (states, people)."""
    sets = (each for size in range(most + 1) for each in combinations(range(people), size))
    return np.array([[person in each for person in range(people)] for each in sets])


class TurnTaking:
    """Counts of transitions by context. Unless `joint`, each person is a chain of their own."""

    def __init__(self, contexts: int, joint: bool = True) -> None:
        self.joint = joint
        self.counts = np.zeros((contexts, LEVELS, LEVELS**2))

    def add(self, speaking: Bools, context: Ints, scored: Bools) -> None:
        """Count one recording: `speaking` is (steps, people), the others are (steps,)."""
        t = consecutive(scored)
        for chain in [speaking] if self.joint else speaking.T[..., None]:
            np.add.at(self.counts, (context[t], *_kind(chain[t - 1], chain[t])), 1)

    def transitions(self, states: Bools) -> Floats:
        """Shape (contexts, previous state, next state), for `states` (states, people)."""
        if self.joint:
            return self._between(states)
        alone, own = np.log(self._between(joint_states(1, 1))), np.array([~states, states], float)
        return np.asarray(np.exp(np.einsum("cab,aik,bjk->cij", alone, own, own, optimize=True)))

    def _between(self, states: Bools) -> Floats:
        # Without data, starting is rare and stopping is as likely as going on, so that a crowd
        # of speakers that training never saw is hard to enter and soon over.
        stopped, started = np.divmod(np.arange(LEVELS**2), LEVELS)
        prior = 0.1 ** (started + np.maximum(stopped - 1, 0))
        return spread(self.counts, prior, *_kind(states[:, None], states))


def _kind(before: Bools, after: Bools) -> tuple[Ints, Ints]:
    staying = np.einsum("...k,...k->...", before, after, dtype=int)
    was, now = before.sum(axis=-1), after.sum(axis=-1)
    speaking, stopped, started = (
        np.minimum(count, LEVELS - 1) for count in (was, was - staying, now - staying)
    )
    return speaking, stopped * LEVELS + started
