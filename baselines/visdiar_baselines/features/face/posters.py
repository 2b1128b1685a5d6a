"""Telling a face from a picture of one, which only ever changes as a flat thing does."""

import cv2
import numpy as np

from .detection import Face, window
from .flow import Pyramid

SIDE, MARGIN = 32, 8
"""Pixels of the inner face that is compared, and of the room around it for alignment."""
INNER = 0.65
"""Its side in face heights."""
NOISE, NOISE_IN_MOTION = 0.07, 0.2
"""The change, as a share of the face's contrast, that a poster shows to a fixed camera, and to a
moving one."""
TIMES = 3
"""How often a face must have changed by more. Someone may pass in front of a poster."""


class Stillness:
    """Watches one face from its first sight on."""

    def __init__(self, picture: Pyramid, face: Face) -> None:
        self._step, self._changes = INNER * face.height / SIDE, 0
        self._corner = face.centre - (1 + 1j) * self._step * (SIDE / 2 + MARGIN)
        self._first = self._patch(picture, 0j)[MARGIN:-MARGIN, MARGIN:-MARGIN]

    def broken(self, picture: Pyramid, flow: complex, scene: complex) -> bool:
        """Whether it has now shown that it is alive, given how far it and the scene have moved."""
        noise = NOISE_IN_MOTION if scene else NOISE
        self._changes += self._change(self._patch(picture, flow)) > noise
        return self._changes >= TIMES

    def _patch(self, picture: Pyramid, flow: complex) -> cv2.typing.MatLike:
        patch = window(picture, self._corner + flow, self._step, (SIDE + 2 * MARGIN,) * 2)
        return cv2.GaussianBlur(patch.astype(np.float32), (0, 0), max(1.2, 0.8 / self._step))

    def _change(self, now: cv2.typing.MatLike) -> float:
        """That of the most changed part of the size of a mouth, after an affine alignment."""
        warp = np.array([[1, 0, MARGIN], [0, 1, MARGIN]], np.float32)
        stop, everywhere = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 15, 1e-5), now[:0]
        try:
            cv2.findTransformECC(self._first, now, warp, cv2.MOTION_AFFINE, stop, everywhere, 1)
        except cv2.error:  # Too unlike to be aligned.
            return 1.0
        now = cv2.warpAffine(now, warp, (SIDE, SIDE), flags=cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP)
        before, after = ((each - each.mean()) / (each.std() + 1) for each in (self._first, now))
        return float(cv2.blur(np.abs(after - before), (6, 4)).max())
