"""How well scores order active time before inactive time, whatever the threshold.

By default, every scored second of every person counts, and average precision is scikit-learn's.
Under AVA's definition every labelled frame counts once, and precision is first made monotone.
Equal scores pass a threshold together, so the order of rows never counts.
"""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints
from ..protocol import Example
from ..scores import Scores
from ..settings import Settings
from ..turns import PRECISION, Turns
from .coverage import covered_values
from .mapping import assignment
from .score_rows import score_rows
from .tally import Retrieval, percent

Curve: TypeAlias = tuple[tuple[float, float], ...]
"""Recall and precision in percent, at rising recall."""

ROUNDING = 0.006
"""Seconds. AVA rounds its times to 0.01 s, so a frame can begin this long after its label."""
_NO_SCORES = Scores([], np.empty((0, 0)), [])


def average_precision(
    pairs: Iterable[tuple[Scores, Example]], settings: Settings, *, named: bool = True
) -> float | None:
    """The area under precision against recall of unsmoothed scores, in percent.

    It pools all people and recordings. Reference time without a score is never recalled. Unless
    `named`, each person takes the column that ranks highest while they are active.
    """
    parts, _ = precision_recall(pairs, settings, named=named)
    return percent(sum(each.precise for each in parts), sum(each.active for each in parts))


def ava_average_precision(scores: ArrayLike, positive: ArrayLike) -> float | None:
    """AVA-ActiveSpeaker's figure in percent, from each row's score and whether it is positive."""
    scores, positive = np.asarray(scores, float), np.asarray(positive, bool)
    # Only the thresholds that are a positive row's score can add to the area.
    levels, found = np.unique(scores[positive], return_counts=True)
    passed = len(scores) - np.sort(scores).searchsorted(levels)
    precision = np.maximum.accumulate(found[::-1].cumsum()[::-1] / passed)
    return percent(float(found @ precision), float(found.sum()))


def precision_recall(
    pairs: Iterable[tuple[Scores | None, Example]], settings: Settings, *, named: bool
) -> tuple[list[Retrieval], Curve]:
    """Each recording's part in the pooled average precision, and the curve."""
    ava, pairs = settings.scorer == "ava", list(pairs)

    def recordings() -> Iterator[tuple[float, Floats]]:
        """Made anew for each pass, since all of them at once would fill the memory."""
        for scores, each in pairs:
            scores = scores or _NO_SCORES
            by_frame = ava and each.covered is not None
            active, cells = (
                _frames(scores, each, named)
                if by_frame
                else _seconds(scores, each, settings, named)
            )
            yield active, cells[:, ~np.isnan(cells[0]) & (cells[2] > 0)]

    # Only the score of an active cell is a threshold that adds to the area. The highest is first.
    levels = np.unique(np.concatenate([[], *(-c[0, c[1] > 0] for _, c in recordings())]))
    found, passed = np.zeros((2, len(levels) + 1))
    for _, (values, correct, claimed) in recordings():
        level = levels.searchsorted(-values)
        np.add.at(found, level, correct)
        np.add.at(passed, level, claimed)
    found, passed = found[:-1], passed[:-1].cumsum()
    precision = found.cumsum() / passed
    weight = found / passed
    if ava:  # Each threshold takes the best precision of those from there on.
        source = _best_from(precision)
        weight, precision = np.bincount(source, found, len(source)) / passed, precision[source]

    # A cell adds to what is found and what has passed at its own threshold and all lower ones.
    raises, lowers = (np.append(0, e[::-1]).cumsum()[::-1] for e in (weight, weight * precision))
    precision, parts = np.append(precision, 0), []
    for active, (values, correct, claimed) in recordings():
        level = levels.searchsorted(-values)
        influence = correct @ raises[level] - claimed @ lowers[level]
        parts.append(Retrieval(active, float(correct @ precision[level]), float(influence)))
    if not len(levels):
        return parts, ()
    recall = found.cumsum() / sum(each.active for each in parts)
    shown = np.unique(recall.searchsorted(np.linspace(recall[-1] / 1000, recall[-1], 101)))
    points = np.column_stack((recall[shown], precision[shown]))
    return parts, tuple((r, p) for r, p in (100 * points).round(4).tolist())


def _best_from(precision: Floats) -> Ints:
    """For each place, the nearest one from there on that has the highest precision."""
    peaks = np.flatnonzero(precision == np.maximum.accumulate(precision[::-1])[::-1])
    return peaks[peaks.searchsorted(np.arange(len(precision)))]


def _seconds(
    scores: Scores, example: Example, settings: Settings, named: bool
) -> tuple[float, Floats]:
    """The active seconds; and each score with its active and its scored seconds, shape (3, n)."""
    rows = score_rows(scores, example, settings)
    people, columns = rows.namesakes if named else _likeliest(rows.active, scores.values)
    names = dict(zip(columns, (example.reference.people[i] for i in people), strict=True))
    stands_for = [names.get(j, label) for j, label in enumerate(scores.people)]
    values = covered_values(scores, example, stands_for)
    correct = np.zeros(values.shape)
    correct[:, columns] = rows.active[people].T
    cells = np.broadcast_arrays(values, correct, rows.seconds[:, None])
    return float(rows.spoken.sum()), np.reshape(cells, (3, values.size))


def _frames(scores: Scores, example: Example, named: bool) -> tuple[float, Floats]:
    """As `_seconds`, for the frames of `example.covered`, of which each turn is one."""
    frames = example.covered or Turns()
    early = frames.starts + np.minimum(ROUNDING, (frames.ends - frames.starts) / 2)
    positive = example.reference.mask(early, frames.people)[np.arange(len(frames)), frames.who]
    # A row of NaN lies before and after the scores, and a column of NaN beside them.
    table = np.pad(scores.values, ((1, 1), (0, 1)), constant_values=np.nan)
    edges = scores.edges(example.recording.end)
    first, last = (table[edges.searchsorted(t, "right")] for t in (early, frames.ends - PRECISION))
    # A face that has only just come into view may lack a score at the start of its frame.
    values = np.where(np.isnan(first), last, first)
    if named:
        column = {name: j for j, name in enumerate(scores.people)}
        columns = np.array([column.get(name, -1) for name in frames.people], np.intp)
    else:
        active = (frames.who == np.arange(len(frames.people))[:, None]) & positive
        people, taken = _likeliest(active.astype(float), values[:, :-1])
        columns = np.full(len(frames.people), -1)
        columns[people] = taken
    own = values[np.arange(len(frames)), columns[frames.who]]
    return float(positive.sum()), np.stack((own, positive, np.ones(len(own))))


def _likeliest(active: Floats, values: Floats) -> tuple[list[int], list[int]]:
    """People, and the columns whose scores rank highest while those people are active."""
    known = ~np.isnan(values)
    ranks = np.zeros(values.shape)
    ranks[known] = np.unique(values[known], return_inverse=True)[1] + 1
    pairs = assignment(active @ ranks)
    return list(pairs), list(pairs.values())
