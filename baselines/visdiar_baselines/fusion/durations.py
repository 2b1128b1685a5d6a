"""A turn-taking model that knows how long things last, and its posterior probabilities.

A state is a set of speakers, perhaps empty, together with how long that set has held the floor.
The odds of each kind of change are counted separately for each age, so the model learns that most
overlaps and pauses are short, and that someone who has spoken for a while tends to go on.
"""

import numpy as np

from visdiar import Bools, Floats, Ints, kernel

from ..inference.turn_taking import TurnTaking, joint_states

AGES = np.array([0.0, 0.75, 2.0, 5.0])
"""Seconds at which each stage of a state's life begins."""

MOST_AT_ONCE = 3
MOST_TOGETHER = 8
"""People who are decoded jointly. The states grow with the cube of their number."""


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

        `log_odds` is log p(cues | speaking) − log p(cues | silent), shape (steps, people). A crowd
        is decoded in groups, and those who speak the most are in the same one.
        """
        posterior, people = np.empty_like(log_odds), log_odds.shape[1]
        ranked = np.argsort(-np.logaddexp(0, log_odds).sum(axis=0))
        for group in np.split(ranked, range(MOST_TOGETHER, people, MOST_TOGETHER)):
            states = joint_states(len(group), MOST_AT_ONCE)
            speakers, matrix = np.tile(states, (len(AGES), 1)), self.transitions(states)
            logs = log_odds[:, group] @ states.T
            likelihoods = np.tile(np.exp(logs - logs.max(axis=1, keepdims=True)), len(AGES))
            (before, after), chances = matrix.nonzero(), matrix[matrix > 0]
            belief = _messages(likelihoods, chances, before, after) * likelihoods
            belief *= _messages(likelihoods[::-1].copy(), chances, after, before)[::-1]
            posterior[:, group] = belief @ speakers / belief.sum(axis=1, keepdims=True)
        return posterior


@kernel()
def _messages(likelihoods: Floats, chances: Floats, before: Ints, after: Ints) -> Floats:
    """What the earlier steps say of each state. Only transitions that can happen are listed."""
    messages, belief = np.zeros(likelihoods.shape), np.zeros(likelihoods.shape[1])
    messages[0] = 1
    for t in range(1, len(likelihoods)):
        total = 0.0
        for state in range(len(belief)):
            belief[state] = messages[t - 1, state] * likelihoods[t - 1, state]
            total += belief[state]
        scale, message = 1 / total, messages[t]
        for k in range(len(chances)):
            message[np.uint32(after[k])] += belief[np.uint32(before[k])] * scale * chances[k]
    return messages
