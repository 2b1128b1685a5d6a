"""Cutting the square that follows a face out of each frame."""

import math
from collections.abc import Iterator

import av
import cv2
import numpy as np

from ..arrays import Pixels
from ..inputs.tracks import Crop, Track
from .frame import Frame

LONGEST_REPEAT = 0.5
"""Seconds for which one frame may stand in for missing ones."""


class Follower:
    """Call it with each whole frame in turn. `track` is in pixels of those frames."""

    def __init__(self, track: Track, crop: Crop) -> None:
        self._track, self._crop = track.steadied(crop.steady), crop
        self._due = -math.inf
        """The number of the next crop, at the crop's rate."""

    def __call__(self, frame: Frame) -> Iterator[Frame]:
        """The crops that this frame gives: none, one, or several at a higher rate."""
        times, crop = self._times(frame.time), self._crop
        known = self._track.times
        if not (times and len(known) and known[0] - 1 < frame.time < known[-1] + 1):
            return
        x, y, width, height = self._track.at([frame.time])[0].tolist()
        if (longer := max(width, height)) > 0:
            side = longer * crop.side
            left, top = x + (width - side) / 2, y + (height - side) / 2 + crop.below * longer
            luma = _square(frame.luma, left, top, side, crop.size)
            colours = (
                _square(p, left / 2, top / 2, side / 2, crop.size // 2) for p in frame.chroma()
            )
            planes = np.concatenate([plane.ravel() for plane in (luma, *colours)])
            picture = av.VideoFrame.from_ndarray(planes.reshape(-1, crop.size), "yuv420p")
            yield from (Frame(picture, time) for time in times)

    def _times(self, time: float) -> list[float]:
        if not (rate := self._crop.rate):
            return [time]
        last = math.floor(time * rate + 0.5)
        first = self._due if last - self._due < LONGEST_REPEAT * rate else last
        self._due = last + 1
        return [number / rate for number in range(int(first), last + 1)]


def _square(plane: Pixels, left: float, top: float, side: float, size: int) -> Pixels:
    """A square at fractions of a pixel, resized. Beyond the picture, it is grey."""
    if (factor := int(side / size)) > 1:
        # Interpolation alone would alias. The blocks lie on a fixed grid, so that nothing flickers.
        x, y = (max(int(each // factor) - 1, 0) * factor for each in (left, top))
        reach = (math.ceil(side / factor) + 3) * factor
        part = plane[y : y + reach, x : x + reach]
        rows, columns = len(part) // factor, part.shape[1] // factor
        if rows and columns:
            part = part[: rows * factor, : columns * factor]
            plane = np.asarray(cv2.resize(part, (columns, rows), interpolation=cv2.INTER_AREA))
            left, top, side = (left - x) / factor, (top - y) / factor, side / factor
    zoom = side / size
    matrix = np.array([[zoom, 0, left + zoom / 2 - 0.5], [0, zoom, top + zoom / 2 - 0.5]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    square = cv2.warpAffine(plane, matrix, (size, size), None, flags, cv2.BORDER_CONSTANT, (128,))
    return np.asarray(square, np.uint8)
