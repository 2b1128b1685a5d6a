"""From counts of transitions to their probabilities."""

import numpy as np

from visdiar import Bools, Floats, Ints

UNKNOWN = 0
"""The context of a step whose context is not known. It gets the counts of all contexts."""

BACKOFF = 50.0
"""How many observations the pooled distribution is worth within one context."""


def spread(counts: Floats, prior: Floats, row: Ints, outcome: Ints) -> Floats:
    """Transition probabilities (contexts, ..., next states) from counts of kinds of transition.

    `counts` is (contexts, rows, outcomes) and `prior` holds pseudo-counts (rows, outcomes). `row`
    (..., 1) and `outcome` (..., next states) give the kind of each transition. Transitions of one
    kind share its probability, and kinds that cannot happen here get none. That is how counts
    from four people serve two, or five.
    """
    pooled = counts.sum(axis=0) + prior
    weights = counts + BACKOFF * pooled / pooled.sum(axis=-1, keepdims=True)
    weights[UNKNOWN] = pooled
    origins = np.arange(outcome[..., 0].size).reshape(*outcome.shape[:-1], 1)
    kinds = origins * counts.shape[-1] + outcome
    shared = weights[:, row, outcome] / np.bincount(kinds.ravel())[kinds]
    probabilities: Floats = shared / shared.sum(axis=-1, keepdims=True)
    return probabilities


def consecutive(usable: Bools) -> Ints:
    """The steps t for which `usable` (steps,) holds at t − 1 and at t."""
    return np.flatnonzero(usable[1:] & usable[:-1]) + 1
