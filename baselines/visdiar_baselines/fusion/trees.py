"""Gradient-boosted trees for two classes, on histograms (Friedman 2001; Ke et al. 2017).

They are the trees that scikit-learn's `HistGradientBoostingClassifier` grows from the same seed.
It sums the histograms of all columns at every node, though it then considers only a quarter of
them, and that was most of `fusion`'s time.
"""

import heapq
import math
from typing import Self

import numpy as np
from numpy.typing import NDArray

from visdiar import Bools, Floats, Ints, Pixels, kernel

from ..inference.odds import probability
from ..inference.windows import middles

TREES, LEAVES, LEARNING_RATE = 50, 20, 0.12
BINS, SMALLEST_LEAF, COLUMN_SHARE = 32, 50, 0.25
LEAST_CURVATURE = 1e-3


class Trees:
    def __init__(self, seed: int) -> None:
        self.seed = seed
        shape = (TREES, 2 * LEAVES - 1)
        self.left, self.column = np.zeros((2, *shape), np.int64)
        """A node's left child, or 0 for a leaf. The right child follows it."""
        self.value = np.zeros(shape)
        """A node's threshold, or a leaf's log odds."""

    def fit(self, rows: Floats, labels: Bools) -> Self:
        edges = np.array([_bin_edges(column) for column in rows.T])
        binned = _binned(rows, edges)
        bins = binned.T.copy()
        seed = np.random.RandomState(self.seed).randint(2**32 - 1, size=2, dtype="u8")[1]
        draws, taken = np.random.default_rng(seed), math.ceil(COLUMN_SHARE * len(edges))
        self.start = math.log(labels.mean() / (1 - labels.mean()))
        odds = np.full(len(rows), self.start)
        for tree in range(TREES):
            guess = probability(odds)
            slopes = (guess - labels + 1j * guess * (1 - guess)).astype(np.complex64)
            members = [np.arange(len(rows))]
            splits: list[tuple[float, int, int, int]] = []
            while len(members) < 2 * LEAVES - 1:
                for node in range(len(members))[-2:]:
                    if len(members[node]) >= 2 * SMALLEST_LEAF:
                        columns = np.flatnonzero(draws.permutation(len(edges)) < taken)
                        gain, column, bin = _best_split(binned, slopes, members[node], columns)
                        if gain > 0:
                            heapq.heappush(splits, (-gain, node, column, bin))
                if not splits:
                    break
                _, node, column, bin = heapq.heappop(splits)
                self.left[tree, node], self.column[tree, node] = len(members), column
                self.value[tree, node] = edges[column, bin]
                below = bins[column].take(members[node]) <= bin
                members += [members[node][below], members[node][~below]]
            for leaf in np.flatnonzero(self.left[tree, : len(members)] == 0):
                total = slopes[members[leaf]].sum(dtype=complex)
                self.value[tree, leaf] = -LEARNING_RATE * total.real / (total.imag + 1e-15)
                odds[members[leaf]] += self.value[tree, leaf]
        return self

    def decision_function(self, rows: Floats) -> Floats:
        """The log odds of each row."""
        return self.start + _summed(rows, self.left, self.column, self.value)


def _bin_edges(column: Floats) -> Floats:
    """Between its values if they are few, else at its quantiles. A bin includes its upper edge."""
    ordered = np.sort(column).astype(float)
    if len(values := ordered[np.r_[True, np.diff(ordered) > 0]]) <= BINS:
        return np.pad(middles(values), (0, BINS - len(values)), constant_values=np.inf)
    ranks = len(ordered) * np.arange(1, BINS)
    return np.asarray((ordered[(ranks - 1) // BINS] + ordered[ranks // BINS]) / 2)


@kernel()
def _binned(rows: Floats, edges: Floats) -> Pixels:
    binned = np.empty(rows.shape, np.uint8)
    for i, row in enumerate(rows):
        for column, value in enumerate(row):
            below = 0
            for b in range(BINS - 1):  # Unlike a binary search, this has no branch to mispredict.
                below += edges[column, b] < value
            binned[i, column] = below
    return binned


@kernel()
def _best_split(
    binned: Pixels, slopes: NDArray[np.complex64], members: Ints, columns: Ints
) -> tuple[float, int, int]:
    """The fall in the loss by Newton's method, the column, and the last bin that goes left."""
    # Slope and curvature are one complex number, and indices are unsigned: both save instructions.
    sums = np.zeros((len(columns), BINS + 1), np.complex128)
    counts, unsigned = np.zeros(sums.shape, np.int32), columns.astype(np.uint32)
    for member in members:
        row, slope = binned[member], slopes[member]
        for i, column in enumerate(unsigned):
            bin = row[column]
            sums[i, bin] += slope
            counts[i, bin] += 1
    all_g, all_h = sums[0].real.sum(), sums[0].imag.sum()
    most, best_column, best_bin = 0.0, 0, 0
    for i in range(len(columns)):
        g, h, count = 0.0, 0.0, 0.0
        for b in range(BINS - 1):
            g += sums[i, b].real
            h += sums[i, b].imag
            count += counts[i, b]
            enough = min(count, len(members) - count) >= SMALLEST_LEAF
            if enough and min(h, all_h - h) >= LEAST_CURVATURE:
                gain = g * g / h + (all_g - g) * (all_g - g) / (all_h - h) - all_g * all_g / all_h
                if gain > most:
                    most, best_column, best_bin = gain, columns[i], b
    return most, best_column, best_bin


@kernel()
def _summed(rows: Floats, left: Ints, column: Ints, value: Floats) -> Floats:
    odds = np.zeros(len(rows))
    for i, row in enumerate(rows):
        for tree in range(len(left)):
            node = 0
            while left[tree, node]:
                node = left[tree, node] + (row[column[tree, node]] > value[tree, node])
            odds[i] += value[tree, node]
    return odds
