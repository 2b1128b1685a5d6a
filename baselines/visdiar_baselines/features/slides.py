"""Slide changes (Hung and Ba, section 3.3): brief peaks of residual bitrate on the screen."""

from collections.abc import Iterator

import numpy as np

from visdiar import Feature, Floats, Recording, View, extract

from .body.bitrate_peaks import BitratePeaks, unpacked

LEAST_BITS, LEAST_BITS_PER_MACROBLOCK = 800, 10
"""A change takes this many bits, which is about two words, and this many over the whole screen."""
APART_SECONDS, BRIEF_SECONDS = 0.5, 0.25
"""Peaks closer than the first are one event. If it lasts beyond the second, someone passed by."""
SELDOM = 0.25
"""A macroblock that changes less often than this share of the most is not on the screen."""


def slide_features(recording: Recording) -> list[tuple[View, Feature]]:
    """The features that `slide_changes` reads."""
    return [(view, BitratePeaks()) for view in recording.views("screen")]


def slide_changes(recording: Recording) -> Floats:
    """The times of slide changes, rising. There are none without a view of the screen."""
    if (view := recording.screen) is None:
        return np.empty(0)
    series = extract(recording, view, BitratePeaks())
    if not len(series.times):
        return np.empty(0)
    delays, peaks = unpacked(series.values)
    times = series.times - delays
    if view.box is None:
        peaks = peaks[:, *_screen(times, peaks)]
    least = max(LEAST_BITS, LEAST_BITS_PER_MACROBLOCK * peaks[0].size)
    return np.array([time for time, bits in _events(times, peaks) if bits.sum() >= least])


def slide_age(recording: Recording, times: Floats) -> Floats:
    """The paper's a_t: seconds since the last slide change, shape (times,).

    Infinite before the first change, and NaN without a view of the screen.
    """
    if recording.screen is None:
        return np.full(len(times), np.nan)
    changes = np.concatenate([[-np.inf], slide_changes(recording)])
    ages: Floats = times - changes[changes.searchsorted(times, "right") - 1]
    return ages


def _events(times: Floats, peaks: Floats) -> Iterator[tuple[float, Floats]]:
    """The start and the summed bits of each brief run of `peaks` (times, rows, columns)."""
    present = np.flatnonzero(peaks.any(axis=(1, 2)))
    for run in np.split(present, 1 + np.flatnonzero(np.diff(times[present]) > APART_SECONDS)):
        if len(run) and times[run[-1]] - times[run[0]] <= BRIEF_SECONDS:
            yield times[run[0]], peaks[run].sum(axis=0)


def _screen(times: Floats, peaks: Floats) -> tuple[slice, slice]:
    """The rows and columns of macroblocks around the patch that changes most, again and again."""
    import cv2

    events = np.array([bits for _, bits in _events(times, peaks) if bits.sum() >= LEAST_BITS])
    if not len(events):
        return np.s_[:0, :0]
    counts = np.count_nonzero(events, axis=0)
    often = counts > SELDOM * counts.max()
    # Dilation joins the title, the lines and the figures of slides into one patch.
    _, patches = cv2.connectedComponents(cv2.dilate(often.view(np.uint8), np.ones((3, 3))))
    busiest = np.bincount(patches[often], (counts * events.sum(axis=0))[often]).argmax()
    rows, columns = np.nonzero(often & (patches == busiest))
    return np.s_[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
