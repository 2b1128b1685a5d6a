"""What a person looks like: the colours of their hair, face and clothes.

Each part is described by quantiles of its Y, U and V. They do not depend on the face's size, and
little on its pose. No face is recognised, so look-alikes in equal clothes are not told apart.
"""

import numpy as np

from visdiar import Floats, Frame

PARTS = np.array(
    [
        (-0.56, 0.25, 0.10),
        (-0.15, 0.25, 0.15),
        (0.25, 0.22, 0.17),
        (0.30, 0.50, 0.35),
        (0.85, 0.55, 0.15),
        (1.30, 0.60, 0.25),
    ]
)
"""Hair, eyes, mouth, jaw with what hangs beside it, collar and chest, in face heights: how far
below the face's centre, and half the width and height."""
GRID = 12
"""Samples along each side of a part."""
QUANTILES = ((np.arange(6) + 0.5) / 6 * GRID**2).astype(int)
WEIGHTS = np.array([0.5, 3.0, 3.0])
"""Of Y, U and V. Colours span fewer levels than brightness, and depend less on the light."""
MOST = 60.0
"""No part counts for more, so that a hand or a caption over one does not decide."""
ALIKE = 22.0
"""The unlikeness up to which two faces are one person's, wherever they are."""
ALIKE_IN_PLACE = 32.0
"""The same where the place, too, speaks for it."""

_ACROSS, _DOWN = (each.ravel() for each in np.meshgrid(*[np.linspace(-1, 1, GRID)] * 2))
_X, _Y = PARTS[:, 1:2] * _ACROSS, PARTS[:, :1] + PARTS[:, 2:] * _DOWN


def appearance(frame: Frame, centre: complex, height: float) -> Floats:
    """Shape (parts, 3, quantiles). A part whose middle is outside the picture is NaN."""
    rows, columns = frame.luma.shape
    x = (centre.real + height * _X).astype(int).clip(0, columns - 1)
    y = (centre.imag + height * _Y).astype(int).clip(0, rows - 1)
    samples = np.stack([frame.luma[y, x], *(plane[y >> 1, x >> 1] for plane in frame.chroma())], 1)
    look: Floats = np.sort(samples.astype(np.float32))[..., QUANTILES]
    look[np.abs(centre.imag + height * PARTS[:, 0] - rows / 2) > rows / 2] = np.nan
    return look


def unlikeness(look: Floats, others: Floats) -> Floats:
    """The distance to each of `others` in grey levels, over the parts that both show."""
    parts = np.minimum(np.abs(others - look).mean(axis=-1) @ WEIGHTS, MOST)
    shown = ~np.isnan(parts)
    distance: Floats = np.where(shown, parts, 0).sum(axis=-1) / np.maximum(shown.sum(axis=-1), 1)
    return distance


class Looks:
    """The mean of many appearances."""

    def __init__(self) -> None:
        self._sums = np.zeros((2, len(PARTS), 3, len(QUANTILES)), np.float32)

    def add(self, look: Floats) -> None:
        shown = ~np.isnan(look)
        self._sums += np.where(shown, look, 0), shown

    def merge(self, other: "Looks") -> None:
        self._sums += other._sums

    @property
    def mean(self) -> Floats:
        total, count = self._sums
        mean: Floats = total / np.where(count, count, np.nan)
        return mean
