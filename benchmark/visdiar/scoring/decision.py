"""From scores to turns: a moving average and a threshold, fitted on training or dev data."""

import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..errors import InputError
from ..protocol import Example, Fold, Protocol
from ..scores import Scores
from ..settings import Settings
from ..turns import PRECISION, Turns
from .coverage import covered_values
from .definitions import METRICS
from .mapping import assignments
from .score_rows import Rows, score_rows

_WINDOWS = (0.0, 0.25, 0.5, 1.0, 2.0, 4.0)
_THRESHOLDS = 256
_MOST_TUNING = 150
"""Recordings. Two numbers need no more, and so a large corpus costs no more than a small one."""


@dataclass(frozen=True)
class Decision:
    """A person is active where their mean score over a window exceeds the threshold."""

    threshold: float
    behind: float = 0.0
    """Seconds of the past in the window."""
    ahead: float = 0.0
    """Seconds of the future in the window."""

    def apply(self, scores: Scores, end: float) -> Turns:
        """The turns of a recording that lasts until `end`, which may be infinite."""
        active = _smoothed(scores, self.behind, self.ahead) > self.threshold
        return Turns.from_mask(scores.edges(end), active, scores.people)


@dataclass(frozen=True)
class Decided:
    """The turns that scores came to."""

    turns: dict[str, Turns]
    decisions: dict[str, Decision]
    """By the name of the fold."""
    undecided: list[Fold]
    """The folds that have no scores to fit a threshold on, and so no turns."""


def decide(
    protocol: Protocol,
    folds: Iterable[Fold],
    scores: Callable[[Fold, Example], Scores | None],
    *,
    named: bool,
    latency: float | None,
    threshold: float | None = None,
) -> Decided:
    """Turn each fold's test scores into turns: at `threshold`, or else by a rule that is fitted
    on the fold's dev or training scores. `scores` gives None where the system has none.
    """

    def pairs(fold: Fold, examples: Iterable[Example]) -> list[tuple[Scores, Example]]:
        return [(found, each) for each in examples if (found := scores(fold, each)) is not None]

    decided = Decided({}, {}, [])
    for fold in folds:
        if threshold is not None:
            decision = Decision(threshold)
        elif tuning := pairs(fold, fold.dev) or pairs(fold, fold.train):
            tuning = pairs(fold, _few([each for _, each in tuning]))
            decision = fit_decision(
                tuning, protocol.settings, protocol.metric, named=named, latency=latency
            )
        else:
            decided.undecided.append(fold)
            continue
        decided.decisions[fold.name] = decision
        for found, each in pairs(fold, fold.test):
            start, end = each.recording.start, each.recording.end
            decided.turns[each.id] = decision.apply(found, end).crop(start, end)
    return decided


def tuning_examples(fold: Fold) -> Sequence[Example]:
    """The recordings whose scores `decide` fits this fold's rule on, if it can have them all."""
    return _few(fold.dev or fold.train)


def _few(examples: Sequence[Example]) -> Sequence[Example]:
    """Chosen by id alone, so that folds share most of them."""
    if len(examples) <= _MOST_TUNING:
        return examples
    return sorted(examples, key=lambda each: (zlib.crc32(each.id.encode()), each.id))[:_MOST_TUNING]


def fit_decision(
    pairs: Iterable[tuple[Scores, Example]],
    settings: Settings,
    metric: str,
    *,
    named: bool,
    latency: float | None,
) -> Decision:
    """The decision with the best `metric` on these recordings; for "ap", with the best F.

    An online system's scores may have used up its `latency`, so its window never looks ahead.
    Of equally good decisions, the shortest window and the middle threshold win.
    """
    metric = METRICS[metric].fitted_by or metric
    data = [
        (Scores(s.times, covered_values(s, e, s.people), s.people), score_rows(s, e, settings))
        for s, e in pairs
    ]
    if not any(np.isfinite(scores.values[rows.seconds > 0]).any() for scores, rows in data):
        raise InputError(
            "No finite score lies in a scored region of the training or dev recordings, so no "
            "threshold can be fitted. Check that times are seconds on the media's clock."
        )
    candidates = []
    for window in _WINDOWS:
        behind, ahead = (window / 2, window / 2) if latency is None else (window, 0.0)
        smooth = [(_smoothed(scores, behind, ahead), rows) for scores, rows in data]
        thresholds = _thresholds(np.concatenate([v[r.seconds > 0].ravel() for v, r in smooth]))
        part, whole = np.sum(
            [_merit(values, rows, thresholds, metric, named) for values, rows in smooth], axis=0
        )
        merit = (part / np.maximum(whole, PRECISION)).round(9)
        best = thresholds[merit == merit.max()]
        candidates.append((merit.max(), Decision(best.item(len(best) // 2), behind, ahead)))
    return max(candidates, key=lambda candidate: candidate[0])[1]


def _smoothed(scores: Scores, behind: float, ahead: float) -> Floats:
    """The mean of the finite scores in each row's window. NaN and infinities stay as they are."""
    if not (behind or ahead):
        return scores.values
    first = scores.times.searchsorted(scores.times - behind - PRECISION)
    stop = scores.times.searchsorted(scores.times + ahead + (ahead and PRECISION), "right")
    finite = np.isfinite(scores.values)

    def summed(values: Floats) -> Floats:
        sums: Floats = np.pad(values.cumsum(axis=0), ((1, 0), (0, 0)))
        within: Floats = sums.take(stop, axis=0) - sums.take(first, axis=0)
        return within

    sums, counts = summed(np.where(finite, scores.values, 0.0)), summed(finite.astype(float))
    means = scores.values.copy()
    np.divide(sums, counts, out=means, where=finite)
    return means


def _thresholds(values: Floats) -> Floats:
    """Thresholds halfway between distinct scores, one below them all and one above."""
    values = np.sort(values[np.isfinite(values)])
    # Smoothing leaves rounding noise on equal scores, and no threshold may fall within that.
    gaps = np.flatnonzero(np.diff(values) > 1e-9 * np.abs(values[1:]))
    if len(gaps) > _THRESHOLDS:
        by_share = gaps.searchsorted(np.linspace(0, gaps[-1], _THRESHOLDS))
        by_value = values[gaps].searchsorted(np.linspace(values[0], values[gaps[-1]], _THRESHOLDS))
        gaps = gaps[np.union1d(by_share, by_value)]
    margin = 1 + np.abs(values[[0, -1]]).max()
    between = (values[gaps] + values[gaps + 1]) / 2
    return np.concatenate(([values[0] - margin], between, [values[-1] + margin]))


def _merit(
    values: Floats, rows: Rows, thresholds: Floats, metric: str, named: bool
) -> tuple[Floats, Floats]:
    """One recording's numerator and denominator at every threshold at once; more is better."""
    passed = np.where(np.isnan(values), 0, thresholds.searchsorted(values)).T
    shape = len(thresholds), len(rows.active), len(passed)

    def above(column: Ints, seconds: Floats) -> Floats:
        return np.bincount(column, seconds, len(thresholds) + 1)[:0:-1].cumsum()[::-1]

    claimed, together = np.zeros(shape[::2]), np.zeros(shape)
    for label, column in enumerate(passed):
        claimed[:, label] = above(column, rows.seconds)
        for person, seconds in enumerate(rows.active):
            together[:, person, label] = above(column, seconds)
    if named and metric != "der":
        people, labels = np.array(rows.namesakes, np.intp)[:, None].repeat(len(thresholds), axis=1)
    else:
        people, labels = assignments(together)
    each = np.arange(len(thresholds))[:, None]
    correct, reference = together[each, people, labels], rows.spoken.sum()

    if metric == "f":
        return 2 * correct.sum(axis=1), reference + claimed.sum(axis=1)
    if metric == "mean_f":
        spoken, found = rows.spoken[people], claimed[each, labels]
        paired = (correct > 0) | (named & (spoken > 0) & (found > 0))
        count = np.count_nonzero(rows.spoken) + (claimed > 0).sum(axis=1) - paired.sum(axis=1)
        return (2 * correct / np.maximum(spoken + found, PRECISION)).sum(axis=1), count
    # 1 − DER. A row's (k + 1)th highest score is a false alarm while at most k people are active.
    false_alarm = sum(map(above, np.sort(passed, axis=0)[::-1], rows.at_most))
    return correct.sum(axis=1) - false_alarm, np.full(len(thresholds), reference)
