"""Motion energy by person, with a shared picture divided by looking at the whole recording.

Sequential k-means needs some seconds to find the people. Offline, those seconds need not be lost.
"""

import math
from dataclasses import dataclass

import numpy as np

from visdiar import Extractor, Feature, Floats, Frame, Ints, Recording, View, extract

from .mhi import MotionHistory
from .signing_spaces import LEAST_SHARE
from .views import by_person

STRIPS, RATE = 64, 10
"""Vertical strips of the picture, and rows a second."""


@dataclass(frozen=True)
class MotionStrips(Feature):
    """The MEI's pixels in each strip, as a share of the picture."""

    threshold: int
    duration: float

    def extractor(self) -> Extractor:
        history, last = MotionHistory(self.threshold, self.duration), -math.inf

        def push(frame: Frame) -> Floats | None:
            nonlocal last
            if not history.push(frame) or (step := math.floor(frame.time * RATE + 1e-6)) == last:
                return None
            last, columns = step, history.bands.sum(axis=0, dtype=np.uint32)
            strip = np.arange(len(columns)) * STRIPS // len(columns)
            return np.bincount(strip, columns, STRIPS) / history.image.size

        return push


def zone_features(
    recording: Recording, threshold: int, duration: float
) -> list[tuple[View, MotionStrips]]:
    """What `zone_energy` extracts."""
    return [(view, MotionStrips(threshold, duration)) for view in recording.views()]


def zone_energy(recording: Recording, times: Floats, threshold: int, duration: float) -> Floats:
    """Like `motion_energy`, shape (times, people), but each person has one zone throughout."""
    shares = {}
    for view, feature in zone_features(recording, threshold, duration):
        people, strips = len(view.people) or 1, extract(recording, view, feature)
        if len(strips.times):
            owners = _owners(strips.values, people)
            shares[view] = strips.at(times) @ np.eye(people)[owners] * people
    return by_person(recording, times, shares)[..., 0]


def _owners(strips: Floats, people: int) -> Ints:
    """Each strip's person, from the strips' energies (rows, strips)."""
    mass, middles = strips.sum(axis=0, dtype=float), (np.arange(people) + 0.5) / people
    owners = _k_means(mass, middles * STRIPS)
    if np.bincount(owners, mass, people).min() >= LEAST_SHARE * mass.sum() / people:
        return owners
    # Either someone hardly moves, or the people sit to one side. If a division of the motion
    # itself gives neighbours who take turns, it is the second: one person's halves move together.
    closer = _k_means(mass, np.interp(middles * mass.sum(), mass.cumsum(), np.arange(STRIPS)))
    energy = strips @ np.eye(people)[closer]
    energy -= energy.mean(axis=0)
    return closer if ((energy[:, 1:] * energy[:, :-1]).sum(axis=0) < 0).all() else owners


def _k_means(mass: Floats, centres: Floats) -> Ints:
    """Lloyd's algorithm on a line. A cluster with too little of the mass stays where it is."""
    x = np.arange(STRIPS) + 0.5
    for _ in range(STRIPS):
        owners: Ints = np.abs(x[:, None] - centres).argmin(axis=1)
        own, moments = (np.bincount(owners, each, len(centres)) for each in (mass, mass * x))
        enough = own > LEAST_SHARE * own.mean()
        centres = np.sort(np.divide(moments, own, out=centres.copy(), where=enough))
    return owners
