"""Set operations on stretches of time."""

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Regions
from .turns import Turns

ALL_TIME: Regions = np.array([[0.0, np.inf]])


def union(regions: ArrayLike) -> Regions:
    """Stretches (n, 2) in any order, as sorted and disjoint ones."""
    regions = np.asarray(regions, float).reshape(-1, 2)
    starts, ends = np.sort(regions[regions[:, 1] > regions[:, 0]], axis=0).T
    first, last = np.ones((2, len(starts)), bool)
    first[1:] = last[:-1] = starts[1:] > ends[:-1]
    return np.column_stack((starts[first], ends[last]))


def without(regions: ArrayLike, removed: ArrayLike) -> Regions:
    """The parts of `regions` outside `removed`."""
    return _complement(np.concatenate((_complement(regions), union(removed))))


def within(turns: Turns, regions: Regions, owners: ArrayLike = 0, of: ArrayLike = 0) -> Turns:
    """The parts of the turns that lie inside disjoint regions, which are sorted by owner and time.

    `owners` gives each region a number, and `of` says for each turn whose regions count.
    """
    # Complex numbers order by real part first.
    starts, ends = np.add(owners, 1j * regions.T)
    first = ends.searchsorted(np.add(of, 1j * turns.starts), "right")
    counts = starts.searchsorted(np.add(of, 1j * turns.ends)) - first
    turn = np.arange(len(turns)).repeat(counts)
    bounds = regions[np.arange(len(turn)) + (first + counts - counts.cumsum())[turn]].T
    parts = np.maximum(turns.starts[turn], bounds[0]), np.minimum(turns.ends[turn], bounds[1])
    return Turns.from_arrays(*parts, turns.who[turn], turns.people)


def _complement(regions: ArrayLike) -> Regions:
    return union(np.concatenate(([-np.inf], union(regions).ravel(), [np.inf])))
