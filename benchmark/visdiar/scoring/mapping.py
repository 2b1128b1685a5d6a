"""The one-to-one mapping of people to labels."""

import math
from itertools import permutations

import numpy as np

from ..arrays import Floats
from ..turns import PRECISION


def assignment(gains: Floats) -> dict[int, int]:
    """Each row's column under the one-to-one mapping that gains most, without pairs that gain 0."""
    if not gains.size:
        return {}
    # Loading scipy takes longer than all scoring, so it is left to the hard cases and to ties.
    best = dict(enumerate(gains.argmax(axis=1).tolist()))
    if len(set(best.values())) < len(best):
        best = _only_best(gains) or _hungarian(gains)
    return {i: j for i, j in best.items() if gains[i, j] > 0}


def _only_best(gains: Floats) -> dict[int, int]:
    """The best mapping, if there are few enough to try them all, and none is as good."""
    rows, columns = gains.shape
    if rows > columns:
        return {i: j for j, i in _only_best(gains.T).items()}
    if math.perm(columns, rows) > 120:
        return {}
    mappings = np.array(list(permutations(range(columns), rows)))
    totals = gains[np.arange(rows), mappings].sum(axis=1)
    best = mappings[totals > totals.max() - PRECISION]
    return dict(enumerate(best[0].tolist())) if len(best) == 1 else {}


def _hungarian(gains: Floats) -> dict[int, int]:
    from scipy.optimize import linear_sum_assignment

    rows, columns = linear_sum_assignment(gains, maximize=True)
    return dict(zip(rows.tolist(), columns.tolist(), strict=True))
