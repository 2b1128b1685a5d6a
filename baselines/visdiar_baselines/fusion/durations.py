"""A turn-taking model that knows how long things last, and its posterior probabilities.

A state is a set of speakers, perhaps empty, together with how long that set has held the floor.
The odds of each kind of change are counted separately for each age, so the model learns that most
overlaps and pauses are short, and that someone who has spoken for a while tends to go on.
"""

import numpy as np

from visdiar import Bools, Floats

from ..inference.turn_taking import TurnTaking, joint_states

AGES = np.array([0.0, 0.75, 2.0, 5.0])
"""Seconds at which each stage of a state's life begins."""

MOST_AT_ONCE = 3


class Durations:
    """Counts of changes of speaker by the age of the state that ends, at `rate` steps a second."""

    def __init__(self, rate: float) -> None:
        self.rate = rate
        # Context 0 stands for an unknown age, which never occurs here.
        self.turn_taking = TurnTaking(1 + len(AGES))

    def add(self, speaking: Bools, scored: Bools) -> None:
        """Count one recording: `speaking` is (steps, people) and `scored` is (steps,)."""
        steps = np.arange(len(speaking))
        changed = np.r_[True, (speaking[1:] != speaking[:-1]).any(axis=1)]
        age = (steps - np.maximum.accumulate(steps * changed)) / self.rate
        self.turn_taking.add(speaking, np.roll(AGES.searchsorted(age, "right"), 1), scored)

    def transitions(self, states: Bools) -> Floats:
        """Shape (stage and state, stage and state), with the state running fastest."""
        by_stage = self.turn_taking.transitions(states)[1:]
        stays = by_stage * np.eye(len(states))
        advance = np.minimum(1 / (np.diff(AGES) * self.rate), 1)
        ageing = np.diag(np.r_[1 - advance, 1]) + np.diag(advance, 1)
        matrix: Floats = np.einsum("ab,ast->asbt", ageing, stays)
        matrix[:, :, 0] += by_stage - stays
        return matrix.reshape(len(AGES) * len(states), -1)

    def posterior(self, log_odds: Floats) -> Floats:
        """Each person's probability of speaking, by the forward-backward algorithm.

        `log_odds` is log p(cues | speaking) − log p(cues | silent), shape (steps, ..., people). The
        middle axes are separate problems, which are solved in one pass.
        """
        states = joint_states(log_odds.shape[-1], MOST_AT_ONCE)
        matrix, speakers = self.transitions(states), np.tile(states, (len(AGES), 1))
        logs = log_odds @ speakers.T
        likelihoods = np.exp(logs - logs.max(axis=-1, keepdims=True))
        belief, message = np.empty_like(likelihoods), np.ones_like(likelihoods[0])
        for t, likelihood in enumerate(likelihoods):
            belief[t] = _normalised(message * likelihood)
            message = belief[t] @ matrix
        message = np.ones_like(message)
        for t in reversed(range(len(likelihoods))):
            belief[t] *= message
            message = _normalised(message * likelihoods[t]) @ matrix.T
        return _normalised(belief) @ speakers


def _normalised(weights: Floats) -> Floats:
    shares: Floats = weights / weights.sum(axis=-1, keepdims=True)
    return shares
