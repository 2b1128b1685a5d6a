"""Telling a face from a picture of one, which only ever changes as a flat thing does."""

import cv2
import numpy as np

from visdiar import Pixels

from .detection import Face, window
from .flow import Pyramid

SIDE, MARGIN = 32, 8
"""Pixels of the inner face that is compared, and of the room around it for alignment."""
INNER = 0.65
"""Its side in face heights."""
CHANGED = 0.01
"""One less the correlation with its first sight, after an affine alignment, that noise explains."""
TIMES = 3
"""How often it must have changed by more. Someone may pass in front of a poster."""


class Stillness:
    """Watches one face from detection to detection."""

    def __init__(self) -> None:
        self._first: Pixels | None = None
        self._changes = 0

    def broken(self, picture: Pyramid, face: Face) -> bool:
        """Whether it has by now shown that it is alive."""
        self._changes += self.change(picture, face) > CHANGED
        return self._changes >= TIMES

    def change(self, picture: Pyramid, face: Face) -> float:
        step, side = INNER * face.height / SIDE, SIDE + 2 * MARGIN
        patch = window(picture, face.centre - (1 + 1j) * step * side / 2, step, (side, side))
        if self._first is None:
            self._first = patch[MARGIN:-MARGIN, MARGIN:-MARGIN]
            return 0.0
        warp = np.array([[1, 0, MARGIN], [0, 1, MARGIN]], np.float32)
        stop = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 1e-4
        try:
            return 1 - cv2.findTransformECC(self._first, patch, warp, cv2.MOTION_AFFINE, stop)[0]
        except cv2.error:  # Too unlike to be aligned.
            return 1.0
