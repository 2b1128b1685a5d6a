"""Intervals, paired tests and ranks.

The unit is the meeting, with all its windows, and seconds are pooled as in the total. Draws are
seeded, so the same results always give the same figures.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..errors import InputError, some, unknown
from .definitions import METRICS
from .tally import Tally

Meetings: TypeAlias = Mapping[str, Sequence[Tally]]
"""One result: the tallies of each meeting's recordings."""

FEWEST_MEETINGS = 5
"""With fewer, there is no interval and no test."""
ALPHA = 0.05
_EXACT_UP_TO = 16
_DRAWS = 10_000
_CELLS = 2**20
"""How much of the table of splits is held at a time."""
_NOISE = 1e-9
_STUDENT = (0.7329, 1.5895, 2.5558, 2.8225, 2.3723, 1.96)
"""Student's 97.5% point as a series in 1 / freedom. Loading scipy for it would slow every run."""


@dataclass(frozen=True)
class Comparison:
    """A − B in one metric, in points. The interval leaves out 0 exactly if p is at most 0.05."""

    difference: float
    interval: tuple[float, float] | None
    """None with under six meetings, from which the test can rule out no difference."""
    p_value: float | None
    """None with under five meetings."""


@dataclass(frozen=True)
class Ranking:
    """Ranks, in the order in which the results were given."""

    ranks: tuple[int, ...]
    """The place by score. Equal scores share one."""
    tested: bool
    note: str
    """What a reader must know about these ranks."""
    ranges: tuple[tuple[int, int], ...] = ()
    """The best and the worst place that the tests leave open."""


def interval(result: Meetings, metric: str) -> tuple[float, float] | None:
    """The 95% interval of a pooled rate, in percent; None if the meetings cannot give one.

    It is Student's, with the jackknife's standard error, on a scale that keeps it in range: the
    logit for a rate that ends at 100, and else the logarithm.
    """
    (parts,), (wholes,) = _fractions([result], metric)
    if np.count_nonzero(wholes) < FEWEST_MEETINGS or np.isnan(parts).any():
        return None
    rate, bounded = float(parts.sum() / wholes.sum()), METRICS[metric].bounded
    others = (parts.sum() - parts) / (wholes.sum() - wholes)
    error = math.sqrt((len(parts) - 1) * others.var())
    if min(error, rate, 100 - rate if bounded else 1) < _NOISE:
        return rate, rate
    # Meetings of unequal length count as fewer. Error rates are skewed, which costs 1.5 more.
    freedom = max(wholes.sum() ** 2 / (wholes @ wholes) - 2.5, 2)
    reach = np.array([-1, 1]) * np.polyval(_STUDENT, 1 / freedom) * error / rate
    if bounded:
        with np.errstate(over="ignore"):
            low, high = 100 / (1 + (100 / rate - 1) * np.exp(-reach / (1 - rate / 100)))
    else:
        low, high = rate * np.exp(reach)
    return float(low), float(high)


def paired_test(a: Meetings, b: Meetings, metric: str) -> Comparison:
    """The difference of two results on the same meetings, with its interval and p-value.

    The permutation test swaps the two results in some of the meetings. A swap gives a difference as
    large as the real one exactly if the swapped meetings and the others disagree on who is better.
    So the test accepts each value that lies between the differences of those two sets in more than
    5% of the splits, and these values are the interval.
    """
    scores, deviations, shares = _linearised([a, b], metric)
    difference = float(scores[0] - scores[1])
    if len(a) < FEWEST_MEETINGS:
        return Comparison(difference, None, None)
    sums = _split_sums(np.vstack((deviations, shares)))
    splits = difference, sums[0] - sums[1], (sums[2] + sums[3]) / 2
    return Comparison(difference, _accepted(*splits), _p_value(*splits))


def holm(p_values: ArrayLike) -> Floats:
    """The p-values of one family of tests, shape (n,), with Holm's correction."""
    p_values = np.asarray(p_values, float)
    order = p_values.argsort()
    adjusted: Floats = np.empty_like(p_values)
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return adjusted.clip(max=1.0)


def rank(results: Sequence[Meetings], metric: str) -> Ranking:
    """Rank results on the same meetings by score, and test each pair on its own."""
    if not results:
        return Ranking((), tested=False, note="")
    scores, deviations, shares = _linearised(results, metric)
    count, meetings = shares.shape
    losses = scores if METRICS[metric].lower_is_better else -scores
    behind = losses[:, None] > losses + _NOISE
    ranks = tuple((1 + behind.sum(axis=1)).tolist())
    tested = meetings >= FEWEST_MEETINGS
    if 2 / 2.0 ** min(meetings, _EXACT_UP_TO) > ALPHA:
        note = "Ordered by score. With under six meetings, no test can tell two results apart."
        note = note if tested else "Ordered by score and untested: there are under five meetings."
        return Ranking(ranks, tested, note, ((1, count),) * count)

    moved, weights = _split_sums(deviations), _split_sums(shares)
    for a, b in np.argwhere(behind):
        share = (weights[a] + weights[b]) / 2
        behind[a, b] = _p_value(scores[a] - scores[b], moved[a] - moved[b], share) <= ALPHA
    best, worst = 1 + behind.sum(axis=1), count - behind.sum(axis=0)
    note = (
        "The rank is the place by score. The range beside it holds the places that paired "
        "permutation tests over meetings leave open. Each pair is tested on its own at 5%, with no "
        "correction for the number of pairs, so no verdict depends on who else has entered."
    )
    return Ranking(ranks, tested, note, tuple(zip(best.tolist(), worst.tolist(), strict=True)))


def _fractions(results: Sequence[Meetings], metric: str) -> tuple[Floats, Floats]:
    """Numerators (in percent) and denominators, each of shape (results, meetings)."""
    if metric not in METRICS:
        raise unknown("metric", metric, METRICS)
    for result in results:
        if odd := sorted(result.keys() ^ results[0].keys()):
            raise InputError(f"Paired results need the same meetings, and one lacks {some(odd)}.")
    names, pooled = sorted(results[0]), METRICS[metric].pooled
    table = np.array([[pooled(each[name], resampled=True) for name in names] for each in results])
    table = table.reshape(len(results), len(names), 2)
    return 100 * table[..., 0], table[..., 1]


def _linearised(results: Sequence[Meetings], metric: str) -> tuple[Floats, Floats, Floats]:
    """Each result's score, how far each meeting pulls it, and each meeting's share of it."""
    parts, wholes = _fractions(results, metric)
    if np.isnan(parts).any() or not wholes.any(axis=1).all():
        raise InputError(f"The {metric} of a result is undefined, so it cannot be compared.")
    total = wholes.sum(axis=1, keepdims=True)
    scores = parts.sum(axis=1, keepdims=True) / total
    return scores[:, 0], (parts - scores * wholes) / total, wholes / total


def _p_value(difference: float, pull: Floats, share: Floats) -> float:
    """The share of splits whose two sets of meetings do not both favour the better result."""
    swapped = np.sign(difference) * (pull + difference * share)
    agree = np.count_nonzero((swapped > _NOISE) & (swapped < abs(difference) - _NOISE))
    return (len(swapped) - int(agree)) / len(swapped)


def _accepted(difference: float, pull: Floats, share: Floats) -> tuple[float, float] | None:
    """The least and the greatest difference that the test accepts, if it rejects any."""
    empty = (np.minimum(share, 1 - share) < _NOISE) & (np.abs(pull) < _NOISE)
    sides = difference + np.array([pull, -pull]) / np.maximum([share, 1 - share], _NOISE**2)
    sides[np.abs(sides) < _NOISE] = 0.0
    rejected = int(ALPHA * len(empty)) - np.count_nonzero(empty)
    if rejected < 0:
        return None
    low, high = np.sort(np.sort(sides[:, ~empty], axis=0))
    return float(low[rejected]), float(high[-1 - rejected])


def _split_sums(values: Floats) -> Floats:
    """Each row's sum over the swapped meetings of each split, shape (rows, splits)."""
    return np.hstack([values @ splits.T for splits in _splits(values.shape[1])])


def _splits(meetings: int) -> Iterator[Floats]:
    """Which meetings are swapped, in blocks of shape (splits, meetings). The first swaps none.

    Swapping all the others instead gives the same split, so one meeting is never swapped.
    """
    if meetings <= _EXACT_UP_TO:
        yield (np.arange(2 ** (meetings - 1))[:, None] >> np.arange(meetings) & 1).astype(float)
        return
    yield np.zeros((1, meetings))
    draws, step = np.random.default_rng(0), max(_CELLS // meetings, 1)
    for done in range(1, _DRAWS, step):
        bits = draws.integers(256, size=(min(step, _DRAWS - done), meetings // 8 + 1), dtype="u1")
        yield np.unpackbits(bits, axis=1, count=meetings).astype(float)
