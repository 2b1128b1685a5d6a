"""The picture that Hung and Ba's features work on: no larger than theirs, in whole macroblocks."""

import math
from dataclasses import dataclass
from typing import Self, cast

import numpy as np

from visdiar import Frame, Pixels

MACROBLOCK = 16
"""The side of an MPEG-4 macroblock, in pixels."""
BLOCK = 4
"""The side of a skin block, in pixels. A face in a side view is about five blocks high."""
PAPER_AREA = 352 * 288
"""The pixels of an AMI picture."""
LEEWAY = 1.25
"""A picture up to this many times the paper's area is left as it is."""


@dataclass(frozen=True, eq=False)
class Picture:
    """The planes of a frame, shrunk if it is large, then padded at the right and the bottom."""

    planes: Pixels
    """Y, U and V one after another, as encoders take them: shape (1.5 × height, width)."""
    y: Pixels
    u: Pixels
    v: Pixels
    size: tuple[int, int]
    """Width and height without the padding."""

    @classmethod
    def of(cls, frame: Frame) -> Self:
        height, width = frame.luma.shape
        if (excess := height * width / PAPER_AREA) > LEEWAY:
            height, width = (max(1, round(side / math.sqrt(excess))) for side in (height, width))
        rows, columns = (math.ceil(side / MACROBLOCK) * MACROBLOCK for side in (height, width))
        planes = np.empty((rows * 3 // 2, columns), np.uint8)
        y, (u, v) = planes[:rows], planes[rows:].reshape(2, rows // 2, columns // 2)
        _fill(y, frame.luma, width, height)
        for target, source in zip((u, v), frame.chroma(), strict=True):
            _fill(target, source, (width + 1) // 2, (height + 1) // 2)
        return cls(planes, y, u, v, (width, height))

    def block_colours(self) -> Pixels:
        """The mean Y, U and V of each block, shape (3, rows, columns), without the padding."""
        columns, rows = (math.ceil(side / BLOCK) for side in self.size)
        planes = zip((self.y, self.u, self.v), (BLOCK, BLOCK // 2, BLOCK // 2), strict=True)
        return np.array([resized(p[: n * rows, : n * columns], columns, rows) for p, n in planes])


def resized(plane: Pixels, width: int, height: int) -> Pixels:
    """A plane at another size, without aliasing."""
    import cv2

    # Averaging areas is fast only when it halves, so halve first and interpolate the rest.
    while plane.shape[0] >= 2 * height and plane.shape[1] >= 2 * width:
        rows, columns = plane.shape[0] // 2, plane.shape[1] // 2
        even = plane[: 2 * rows, : 2 * columns]
        plane = cast(Pixels, cv2.resize(even, (columns, rows), interpolation=cv2.INTER_AREA))
    if plane.shape[:2] == (height, width):
        return plane
    return cast(Pixels, cv2.resize(plane, (width, height), interpolation=cv2.INTER_LINEAR))


def _fill(target: Pixels, source: Pixels, width: int, height: int) -> None:
    import cv2

    below, beside = target.shape[0] - height, target.shape[1] - width
    plane = resized(source, width, height)
    cv2.copyMakeBorder(plane, 0, below, 0, beside, cv2.BORDER_REPLICATE, dst=target)
