"""Motion history and motion energy images: Gebre et al. (2014), section 2."""

import math
from dataclasses import dataclass

import numpy as np

from visdiar import (
    Extractor,
    Feature,
    Floats,
    Frame,
    Pixels,
    Recording,
    View,
    extract,
    kernel,
)

from .signing_spaces import BAND, SigningSpaces
from .views import Gaps, by_person

FRESH = 250
"""The MHI of a pixel that has just moved. It counts down to 0, and so fits a byte."""

SHORTEST_STEP = 1 / 36
"""Seconds. Between closer frames, as at 50 or 60 a second, slow motion is under the threshold."""


class MotionHistory:
    """The MHI of one picture (equation 2). Its pixels above 0 are the MEI (equation 1)."""

    image: Pixels
    """The MHI, shape (height, width)."""
    bands: Pixels
    """The MEI's pixels in each column of each `BAND` rows, shape (bands, width)."""
    energy = 0.0
    """The MEI's share of the picture."""

    def __init__(self, threshold: int = 15, duration: float = 1.0) -> None:
        self._threshold, self._ticks_per_second = threshold, FRESH / duration
        self._before: Pixels | None = None
        self._due, self._tick, self._gaps = -math.inf, 0, Gaps()

    def push(self, frame: Frame) -> bool:
        """Take in the next frame, unless it follows within `SHORTEST_STEP`: then return False."""
        if (time := frame.time) < self._due:
            return False
        now, before, tick = frame.luma, self._before, round(time * self._ticks_per_second)
        if self._gaps.before(time) and before is not None:
            before = now
        if before is None:
            height, width = now.shape
            self.image = np.zeros((height, width), np.uint8)
            self.bands = np.zeros((math.ceil(height / BAND), width), np.uint8)
        else:
            ticks = tick - self._tick
            self.energy = _advance(
                now, before, self._threshold, ticks, self.image, self.bands, BAND
            )
        self._before, self._due, self._tick = now, time + SHORTEST_STEP, tick
        return True


@dataclass(frozen=True)
class MotionEnergy(Feature):
    """The MEI's pixels of each person, left to right, as a share of their part of the picture.

    Shares let a model that was trained at one resolution run at another.
    """

    people: int = 1
    threshold: int = 15
    """Grey levels by which a pixel must change, and more, to count as moving."""
    duration: float = 1.0
    """Seconds for which motion is remembered: τ."""

    def extractor(self) -> Extractor:
        history = MotionHistory(self.threshold, self.duration)
        spaces = SigningSpaces(self.people)

        def alone(frame: Frame) -> float | None:
            return history.energy if history.push(frame) else None

        def shared(frame: Frame) -> Floats | None:
            return spaces.push(history.bands, len(history.image)) if history.push(frame) else None

        return alone if self.people == 1 else shared


def energy_features(
    recording: Recording, threshold: int = 15, duration: float = 1.0
) -> list[tuple[View, MotionEnergy]]:
    """What `motion_energy` extracts."""
    return [
        (view, MotionEnergy(max(len(view.people), 1), threshold, duration))
        for view in recording.views()
    ]


def motion_energy(
    recording: Recording, times: Floats, threshold: int = 15, duration: float = 1.0
) -> Floats:
    """`MotionEnergy` at each time, from no later frame: (times, people). NaN without a picture."""
    features = energy_features(recording, threshold, duration)
    series = {view: extract(recording, view, feature) for view, feature in features}
    shares = {view: each.at(times) for view, each in series.items() if len(each.times)}
    return by_person(recording, times, shares)[..., 0]


@kernel()
def _advance(
    now: Pixels,
    before: Pixels,
    threshold: int,
    ticks: int,
    history: Pixels,
    bands: Pixels,
    rows: int,
) -> float:
    if now.shape != history.shape:
        raise ValueError("The frames of one camera must all have the same size.")
    # The casts keep every value a byte, so that the compiler handles 32 or more pixels at once.
    least, elapsed = np.uint8(threshold), np.uint8(min(ticks, FRESH))
    bands[:] = 0
    for y in range(history.shape[0]):
        band = y // rows
        for x in range(history.shape[1]):
            a, b = now[y, x], before[y, x]
            moved = np.uint8(max(a, b) - min(a, b)) > least  # D, by frame differencing.
            # No branch: it would need a masked load of bytes, which AVX2 lacks.
            fresh = np.uint8(np.uint8(moved) * np.uint8(FRESH))
            left = max(fresh, np.uint8(max(history[y, x], elapsed) - elapsed))
            history[y, x] = left  # Equation 2.
            bands[band, x] += min(left, np.uint8(1))  # Equation 1.
    total = np.uint32(0)
    for count in bands.ravel():
        total = np.uint32(total + count)
    return int(total) / history.size
