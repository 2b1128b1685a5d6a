"""Equal steps of time, and means over sliding windows that skip missing values."""

from collections.abc import Iterable, Iterator

import numpy as np

from visdiar import Floats, Recording

FRAME_RATE = 25.0
"""Every camera is read on one grid of this rate, whatever its own."""


def frame_times(recording: Recording) -> Floats:
    """The start of each step of the common grid."""
    return recording.edges(FRAME_RATE)[:-1]


def middles(edges: Floats) -> Floats:
    """The time that stands for each step."""
    return (edges[:-1] + edges[1:]) / 2


def around(frames: Floats, recording: Recording, times: Floats, seconds: float) -> Floats:
    """The mean of `frames` (frame times, ...) over a window of `seconds` centred on each time."""
    half = int(seconds * FRAME_RATE / 2)
    nearest = frame_times(recording).searchsorted(times + 1e-6) - 1
    return window_mean(frames, half, half)[nearest]


def window_mean(values: Floats, before: int, after: int) -> Floats:
    """The mean of rows t − `before` to t + `after` of `values` (steps, ...), for every t.

    NaN values are skipped, and a window that holds nothing else gives NaN.
    """
    return next(window_means(values, [(before, after)]))


def window_means(values: Floats, spans: Iterable[tuple[int, int]]) -> Iterator[Floats]:
    """`window_mean` for each (before, after), from one running sum."""
    known, rows = ~np.isnan(values), np.arange(len(values))
    total, count = np.zeros((2, len(rows) + 1, *values.shape[1:]))
    np.cumsum(np.where(known, values, 0), axis=0, dtype=float, out=total[1:])
    np.cumsum(known, axis=0, dtype=float, out=count[1:])
    for before, after in spans:
        first, last = (rows - before).clip(0, len(rows)), (rows + after + 1).clip(0, len(rows))
        with np.errstate(invalid="ignore"):
            means = (total[last] - total[first]) / (count[last] - count[first])
        yield means


def ratio(amount: Floats, whole: Floats, empty: float = 0.0) -> Floats:
    """`amount / whole`, or `empty` where the whole is not positive. A NaN amount stays NaN."""
    return np.where(whole > 0, amount / np.where(whole > 0, whole, 1), amount * 0 + empty)


def known_mean(values: Floats, axis: int = 0) -> Floats:
    """The mean of what is not NaN, keeping the axis; NaN, with no warning, where there is none."""
    count = np.isfinite(values).sum(axis, keepdims=True, dtype=float)
    return ratio(np.nansum(values, axis, keepdims=True), count, empty=np.nan)
