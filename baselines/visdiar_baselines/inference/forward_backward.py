"""The probability of each state of a hidden Markov model, given the whole recording."""

import numpy as np

from visdiar import Floats, Ints, kernel


def posteriors(likelihoods: Floats, transitions: Floats, context: Ints) -> Floats:
    """Shape (steps, states), from a uniform start.

    `likelihoods` are logarithms (steps, states), `transitions` are probabilities (contexts,
    previous state, next state), and `context` (steps,) picks the transitions into each step.
    """
    scaled = np.exp(likelihoods - likelihoods.max(axis=1, keepdims=True))
    beliefs = _passes(scaled, np.ascontiguousarray(transitions), context.astype(np.int64))
    return np.asarray(beliefs / beliefs.sum(axis=1, keepdims=True))


@kernel()
def _passes(likelihoods: Floats, transitions: Floats, context: Ints) -> Floats:
    steps, states = likelihoods.shape
    beliefs, ahead, later = likelihoods.copy(), np.empty(states), np.ones(states)
    for t in range(1, steps):
        ahead[:] = 0
        for i in range(states):
            for j in range(states):
                ahead[j] += beliefs[t - 1, i] * transitions[context[t], i, j]
        total = ahead.sum()
        for j in range(states):
            beliefs[t, j] *= ahead[j] / total
    for t in range(steps - 1, 0, -1):
        total = later.sum()
        for j in range(states):
            ahead[j] = later[j] * likelihoods[t, j] / total
        for i in range(states):
            later[i] = 0
            for j in range(states):
                later[i] += transitions[context[t], i, j] * ahead[j]
            beliefs[t - 1, i] *= later[i]
    return beliefs
