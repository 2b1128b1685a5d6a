"""Temporally localised peaks of residual bitrate (Hung and Ba, section 3.3).

Only the peaks are kept, each with its macroblocks, so that memory does not grow with the frames.
"""

import math
from collections import deque
from dataclasses import dataclass
from typing import cast

import numpy as np

from visdiar import Bools, Extractor, Feature, Floats, Frame, Pixels

from .bitrate import ResidualCoder
from .picture import MACROBLOCK, Picture

PEAK_BITS, PEAK_RATIO, LEVEL_SECONDS = 30, 5.0, 0.5
"""A macroblock peaks at this many bits, and this many times the recent mean of any nearby."""
OVER_SECONDS, LASTING_SECONDS = 0.2, 0.7
"""The new picture is there by the first of these times, and stays until the second."""
CONTRAST, LEAST_PIXELS = 20, 8
"""A macroblock differs from another if this many of its pixels differ by this many grey levels."""
FEWEST_MACROBLOCKS = 3


@dataclass(frozen=True)
class BitratePeaks(Feature):
    """A row for each peak, as soon as it is confirmed.

    Columns: seconds since the peak, the picture's width in macroblocks, and then for each
    macroblock, row by row, the bits of its residual if it took part, else 0.
    """

    def extractor(self) -> Extractor:
        watcher: _Watcher | None = None

        def push(frame: Frame) -> Floats | None:
            nonlocal watcher
            picture = Picture.of(frame)
            watcher = watcher or _Watcher(picture, frame.time)
            return watcher.push(picture, frame.time)

        return push


def unpacked(rows: Floats) -> tuple[Floats, Floats]:
    """Rows of `BitratePeaks` as seconds since each peak, and its bits (peaks, rows, columns)."""
    return rows[:, 0], rows[:, 2:].reshape(len(rows), -1, int(rows[0, 1]))


@dataclass
class _Peak:
    time: float
    bits: Floats
    """Shape (rows, columns), and 0 outside the peak."""
    before: Pixels
    after: Pixels | None = None


class _Watcher:
    def __init__(self, first: Picture, time: float) -> None:
        self._coder = ResidualCoder(first)
        self._time, self._luma = time, first.y
        self._level = np.zeros([side // MACROBLOCK for side in first.y.shape])
        self._waiting: deque[_Peak] = deque()

    def push(self, picture: Picture, time: float) -> Floats | None:
        row = None
        oldest = self._waiting[0] if self._waiting else None
        if oldest and oldest.after is not None and time - oldest.time >= LASTING_SECONDS:
            row = _confirmed(self._waiting.popleft(), oldest.after, picture.y, time)
        for peak in self._waiting:
            if peak.after is None and time - peak.time >= OVER_SECONDS:
                peak.after = picture.y
        bits = self._coder.bits(picture)
        peaking = bits >= np.maximum(PEAK_BITS, PEAK_RATIO * _nearby(self._level))
        if np.count_nonzero(peaking) >= FEWEST_MACROBLOCKS:
            self._waiting.append(_Peak(time, bits * peaking, self._luma))
        self._level += (bits - self._level) * -math.expm1((self._time - time) / LEVEL_SECONDS)
        self._time, self._luma = time, picture.y
        return row


def _confirmed(peak: _Peak, after: Pixels, luma: Pixels, time: float) -> Floats | None:
    """Key frames of the source peak without changing the picture, and people go on moving."""
    settled = _nearby(_differing(after, luma).astype(np.float32)) == 0
    bits = peak.bits * (_differing(peak.before, after) & settled)
    if np.count_nonzero(bits) < FEWEST_MACROBLOCKS:
        return None
    return np.concatenate([[time - peak.time, bits.shape[1]], bits.ravel()])


def _nearby(values: Floats) -> Floats:
    """The greatest of each macroblock and those within two of it: a person moves on nearby."""
    import cv2

    return cast(Floats, cv2.dilate(values, np.ones((5, 5), np.uint8)))


def _differing(one: Pixels, other: Pixels) -> Bools:
    import cv2

    counts = cv2.integral((cv2.absdiff(one, other) >= CONTRAST).view(np.uint8))
    corners = counts[::MACROBLOCK, ::MACROBLOCK]
    return np.diff(np.diff(corners, axis=0), axis=1) >= LEAST_PIXELS
