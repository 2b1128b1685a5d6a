"""One picture with its time."""

import threading
from functools import cache
from typing import Self

import av
import numpy as np
from av.video.plane import VideoPlane
from av.video.reformatter import Interpolation, VideoReformatter

from ..arrays import Pixels
from ..recording import Box

_FULL_RANGE: Pixels = ((np.arange(256) - 16) * 255 / 219).round().clip(0, 255).astype(np.uint8)
_ROUNDED = Interpolation.BILINEAR | Interpolation.ACCURATE_RND | Interpolation.FULL_CHR_H_INT
"""FFmpeg's fast conversions truncate, which darkens a picture and tints it green at each pass."""


class Frame:
    """An upright 8-bit picture at `time` seconds.

    `luma` (height, width) is the decoder's own plane: its rows are padded, and it is read-only.
    """

    __slots__ = ("_left", "_picture", "_top", "luma", "time")

    def __init__(self, picture: av.VideoFrame, time: float, box: Box | None = None) -> None:
        """`picture` is yuv420p."""
        self._picture, self.time = picture, time
        self.luma = _plane(picture, 0)
        self._left = self._top = 0
        if box:
            self._left, self._top, width, height = box
            self.luma = self.luma[self._top : self._top + height, self._left : self._left + width]

    @classmethod
    def from_bgr(cls, image: Pixels, time: float) -> Self:
        """A frame from an image (height, width, 3), as OpenCV's cameras give them."""
        return cls(_converted(av.VideoFrame.from_ndarray(image, "bgr24"), "yuv420p"), time)

    def cropped(self, box: Box | None) -> Self:
        """The part inside a box of the whole picture."""
        return type(self)(self._picture, self.time, box) if box else self

    def chroma(self) -> tuple[Pixels, Pixels]:
        """The U and V planes, at half the height and width, rounded up."""
        height, width = self.luma.shape
        rows = slice(self._top // 2, self._top // 2 + (height + 1) // 2)
        columns = slice(self._left // 2, self._left // 2 + (width + 1) // 2)
        return _plane(self._picture, 1)[rows, columns], _plane(self._picture, 2)[rows, columns]

    def grey(self) -> Pixels:
        """A copy of `luma` with black at 0 and white at 255, as OpenCV's grey images have it."""
        return _FULL_RANGE.take(self.luma)

    def bgr(self) -> Pixels:
        """A colour copy, shape (height, width, 3)."""
        height, width = self.luma.shape
        image = _converted(self._picture, "bgr24").to_ndarray()
        part = image[self._top : self._top + height, self._left : self._left + width]
        return np.ascontiguousarray(part, np.uint8)

    def picture(self, width: int, height: int) -> av.VideoFrame:
        """A copy of its top left part, for an encoder."""
        copy = av.VideoFrame(width, height, "yuv420p")
        copy.colorspace = self._picture.colorspace
        for plane, pixels in zip(copy.planes, (self.luma, *self.chroma()), strict=True):
            rows = np.frombuffer(memoryview(plane), np.uint8).reshape(plane.height, -1)
            rows[:, : plane.width] = pixels[: plane.height, : plane.width]
        return copy


def _plane(picture: av.VideoFrame, index: int) -> Pixels:
    plane = VideoPlane(picture, index)
    shape, strides = (plane.height, plane.width), (plane.line_size, 1)
    return np.ndarray(shape, np.uint8, memoryview(plane).toreadonly(), 0, strides)


def _converted(picture: av.VideoFrame, pixels: str) -> av.VideoFrame:
    reformatter = _reformatter(pixels, threading.get_ident())
    return reformatter.reformat(picture, format=pixels, interpolation=_ROUNDED, threads=1)


@cache
def _reformatter(pixels: str, thread: int) -> VideoReformatter:
    """Setting one up costs more than using it, and it serves one format and thread at a time."""
    return VideoReformatter()
