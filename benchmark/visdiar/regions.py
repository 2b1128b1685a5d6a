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


def within(turns: Turns, regions: ArrayLike) -> Turns:
    """The parts of the turns that lie inside the regions."""
    starts, ends = union(regions).T
    first = ends.searchsorted(turns.starts, "right")
    counts = starts.searchsorted(turns.ends) - first
    turn = np.arange(len(turns)).repeat(counts)
    region = np.arange(len(turn)) + (first + counts - counts.cumsum())[turn]
    parts = (
        np.maximum(turns.starts[turn], starts[region]),
        np.minimum(turns.ends[turn], ends[region]),
    )
    return Turns.from_arrays(*parts, turns.who[turn], turns.people)


def _complement(regions: ArrayLike) -> Regions:
    return union(np.concatenate(([-np.inf], union(regions).ravel(), [np.inf])))
