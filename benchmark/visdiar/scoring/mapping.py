"""The one-to-one mapping of people to labels."""

import math
from itertools import permutations

import numpy as np

from ..arrays import Floats, Ints
from ..turns import PRECISION

_FEW = 120
"""So many mappings are simply all tried."""


def assignment(gains: Floats) -> dict[int, int]:
    """Each row's column under the one-to-one mapping that gains most, without pairs that gain 0."""
    if not gains.size:
        return {}
    # Loading scipy takes longer than all scoring, so it is left to the hard cases and to ties.
    best = dict(enumerate(gains.argmax(axis=1).tolist()))
    if len(set(best.values())) < len(best):
        (rows,), (columns,) = assignments(gains[None], tie=PRECISION)
        best = dict(zip(rows.tolist(), columns.tolist(), strict=True))
    return {i: j for i, j in best.items() if gains[i, j] > 0}


def assignments(tables: Floats, tie: float = 0.0) -> tuple[Ints, Ints]:
    """The rows and the columns of the best mapping of each table, both of shape (tables, pairs).

    Mappings that lie less than `tie` apart are settled as pyannote settles them, by scipy.
    """
    count, rows, columns = tables.shape
    few, many = sorted((rows, columns))
    if few and math.perm(many, few) <= _FEW:
        others = np.array(list(permutations(range(many), few)))
        sides = np.broadcast_to(np.arange(few), others.shape), others
        i, j = sides if rows <= columns else sides[::-1]
        totals = tables[:, i, j].sum(axis=2)
        # With one row or column, scipy too takes the first of equals.
        if few == 1 or np.count_nonzero(totals > totals.max(axis=1, keepdims=True) - tie) <= count:
            return i[totals.argmax(axis=1)], j[totals.argmax(axis=1)]
    from scipy.optimize import linear_sum_assignment

    found = np.array([linear_sum_assignment(each, maximize=True) for each in tables], np.intp)
    return found[:, 0], found[:, 1]
