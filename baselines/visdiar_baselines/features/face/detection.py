"""Faces in a frame: anywhere in it, or near a known place at a small part of that cost."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from visdiar import Floats, Pixels

from .flow import Pyramid
from .yunet import Detector

FOUND, KEPT = 0.7, 0.5
"""The confidence that starts a track, and that continues one."""
WINDOW, WINDOW_FACE = 96, 52
"""Pixels of the window in which a face is detected again, and of the face's height in it."""


@dataclass(frozen=True)
class Face:
    """A face in one frame. Lengths are pixels of the frame."""

    centre: complex
    height: float
    """From forehead to chin."""
    shape: Floats
    """In heights: the width, then x and y from the centre of the eyes, nose and mouth's corners."""
    confidence: float = 1.0

    def apart(self, other: "Face") -> float:
        """In heights of the larger face, plus doublings of size beyond the detector's doubt."""
        doublings = abs(math.log2(self.height / other.height))
        distance = abs(self.centre - other.centre) / max(self.height, other.height)
        return distance + max(doublings - 0.5, 0)

    def moved(self, shift: complex) -> "Face":
        return Face(self.centre + shift, self.height, self.shape, self.confidence)


class FaceSearch:
    def __init__(self) -> None:
        self._detect = Detector(KEPT)

    def everywhere(self, picture: Pyramid, pixels: int) -> list[Face]:
        """The faces in the picture, when it is resized to so many pixels."""
        rows, columns = picture.frame.luma.shape
        step = math.sqrt(rows * columns / pixels)
        size = math.ceil(columns / step), math.ceil(rows / step)
        return [face for face in self._within(picture, 0j, step, size) if face.confidence >= FOUND]

    def near(self, picture: Pyramid, face: Face, reach: float = 0.5) -> Face | None:
        """The face that is nearest to this one, if it is no further apart than `reach`."""
        step = face.height / WINDOW_FACE
        corner = face.centre - (1 + 1j) * step * WINDOW / 2
        found = self._within(picture, corner, step, (WINDOW, WINDOW))
        nearest = min(found, key=face.apart, default=None)
        if nearest is None or face.apart(nearest) > reach:
            return None
        return replace(nearest, height=(face.height + nearest.height) / 2)

    def _within(
        self, picture: Pyramid, corner: complex, step: float, size: tuple[int, int]
    ) -> list[Face]:
        blue, red = (resampled(each, corner / 2, step / 2, size) for each in picture.frame.chroma())
        planes = cv2.merge([window(picture, corner, step, size), red, blue])
        faces = []
        for row in self._detect(np.asarray(cv2.cvtColor(planes, cv2.COLOR_YCrCb2BGR), np.uint8)):
            centre, height = row[:2] + row[2:4] / 2, float(row[3])
            shape = np.append(row[2], row[4:14].reshape(5, 2) - centre) / height
            faces.append(Face(corner + step * complex(*centre), step * height, shape, row[14]))
        return faces


def window(picture: Pyramid, corner: complex, step: float, size: tuple[int, int]) -> Pixels:
    """The luma from `corner` on, every `step` pixels, from a level at which that does not alias."""
    level = picture.level(1.4 * step)
    return resampled(picture[level], corner / (1 << level), step / (1 << level), size)


def resampled(plane: Pixels, corner: complex, step: float, size: tuple[int, int]) -> Pixels:
    """Beyond the picture, its edge is repeated."""
    first = corner + (step / 2 - 0.5) * (1 + 1j)
    matrix = np.array([[step, 0, first.real], [0, step, first.imag]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    part = cv2.warpAffine(plane, matrix, size, None, flags, cv2.BORDER_REPLICATE)
    return np.asarray(part, np.uint8)
