"""Where a face is over time, and the square that is cut around it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..errors import InputError

if TYPE_CHECKING:
    from ..recording import Recording

LONGEST_GAP = 0.5
"""Seconds. Between rows further apart than this, and than 2.5 usual steps, the face is unseen."""


@dataclass(frozen=True, eq=False)
class Track:
    """One face's box over time. It is unseen at a row of NaN, and where rows are missing."""

    times: Floats
    """Seconds, rising, shape (n,)."""
    boxes: Floats
    """x, y, width and height in pixels of the whole upright picture, shape (n, 4)."""
    points: Floats | None = None
    """x and y of the eyes, the nose tip and the corners of the mouth, if known: (n, 5, 2)."""
    scene: Floats | None = None
    """How far the camera has so far shifted the scene around the face, if known: (n, 2)."""

    def __post_init__(self) -> None:
        if self.boxes.shape != (len(self.times), 4) or not (np.diff(self.times) > 0).all():
            raise InputError("A track needs strictly rising times, and a box of 4 numbers at each.")

    def at(self, times: ArrayLike) -> Floats:
        """The box at each time, interpolated: shape (times, 4). NaN where the face is unseen."""
        return self._interpolated(self.boxes, times)

    def points_at(self, times: ArrayLike) -> Floats:
        """The points at each time, likewise: shape (times, 5, 2). All NaN if it has none."""
        points = np.empty((0, 10)) if self.points is None else self.points.reshape(-1, 10)
        return self._interpolated(points, times).reshape(-1, 5, 2)

    def scaled(self, factor: float) -> Self:
        """In a picture that has been resized by this factor."""
        return self if factor == 1 else self._changed(self.times, lambda rows: rows * factor)

    def __getitem__(self, rows: slice) -> Self:
        return self._changed(self.times[rows], lambda each: each[rows])

    def steadied(self, seconds: float) -> Self:
        """With the centre and size of each box replaced by their medians over so many seconds.

        The centre is taken in the `scene`, so that the box still follows a camera's shake.
        """
        if not (reach := round(seconds / self._step / 2)) or not len(self.times):
            return self
        from scipy.ndimage import median_filter

        boxes, scene = self.boxes.astype(float), 0 if self.scene is None else self.scene
        boxes[:, :2] += boxes[:, 2:] / 2 - scene
        unseen = np.isnan(boxes[:, 0])
        breaks = (np.diff(self.times) > self._longest_gap) | unseen[1:] | unseen[:-1]
        for run in np.split(boxes, np.flatnonzero(breaks) + 1):
            for column in run.T if len(run) > 2 else ():
                column[:] = median_filter(column.copy(), 2 * reach + 1, mode="nearest")
        boxes[:, :2] -= boxes[:, 2:] / 2 - scene
        return replace(self, boxes=boxes)

    def _changed(self, times: Floats, change: Callable[[Floats], Floats]) -> Self:
        points, scene = (
            each if each is None else change(each) for each in (self.points, self.scene)
        )
        return type(self)(times, change(self.boxes), points, scene)

    @cached_property
    def _step(self) -> float:
        return float(np.median(np.diff(self.times))) if len(self.times) > 1 else 0.04

    @property
    def _longest_gap(self) -> float:
        return max(LONGEST_GAP, 2.5 * self._step)

    def _interpolated(self, rows: Floats, times: ArrayLike) -> Floats:
        times = np.asarray(times, float)
        if not len(rows):
            return np.full((len(times), rows.shape[1]), np.nan)
        after = self.times.searchsorted(times).clip(max=len(rows) - 1)
        before = (after - 1).clip(min=0)
        gap = self.times[after] - self.times[before]
        share = (times - self.times[before]) / np.maximum(gap, 1e-9)
        values: Floats = rows[before] + share[:, None] * (rows[after] - rows[before])
        outside = (share < 0) | (share > 1) | (gap > self._longest_gap) | np.isnan(values[:, 0])
        # Beside a gap, a row holds for half a step, since given times are often rounded.
        nearest = np.where(share < 0.5, before, after)[outside]
        close = np.abs(self.times[nearest] - times[outside]) <= self._step / 2 + 1e-6
        values[outside] = np.where(close[:, None], rows[nearest], np.nan)
        return values


@dataclass(frozen=True)
class Crop:
    """A square that follows a face. `side` and `below` count in longer sides of the face's box."""

    size: int = 112
    """Pixels."""
    rate: float | None = 25.0
    """Crops a second, with frames dropped or repeated to suit. None gives one for each frame."""
    side: float = 1.4
    below: float = 0.0
    """How far its centre lies below that of the box."""
    steady: float = 0.5
    """Seconds over which the boxes are median-filtered first."""

    def __post_init__(self) -> None:
        if self.size < 2 or self.size % 2 or self.side <= 0 or not (self.rate or 1) > 0:
            raise InputError(f"{self} needs an even size, and a side and a rate above 0.")


@dataclass(frozen=True)
class GivenTracks(ABC):
    """A corpus's file of face boxes. Subclass it as a frozen dataclass, for each format."""

    path: Path

    @abstractmethod
    def read(self, recording: "Recording") -> Mapping[str, Track]:
        """Each person's track in the recording's first view, whose file may be opened now."""
