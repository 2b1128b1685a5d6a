"""`mhi-online` on cameras and streams, a frame at a time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from visdiar import Frame, InputError, Series, Turns

from .features.mhi import MotionEnergy
from .gebre.mhi_online import MhiOnline, forward, most_probable
from .inference.odds import probability

ROUNDING = 1e-6
"""Seconds within which a frame is on time for a step, as in `Series.at`."""


@dataclass(frozen=True)
class Decision:
    """Who is active at one step."""

    time: float
    active: tuple[str, ...]
    probabilities: dict[str, float]
    """NaN for someone whose camera has given no frame for a second."""


class LiveMhi:
    """A trained `MhiOnline`, fed with frames. Its turns equal those of a run on the same frames.

    `cameras` lists the people in each camera's picture, left to right. Steps count from `start`,
    in seconds on the frames' clock; by default from the first frame.
    """

    def __init__(
        self, system: MhiOnline, cameras: Sequence[Sequence[str]], start: float | None = None
    ) -> None:
        if not hasattr(system, "model"):
            raise InputError("The system has not been trained. Call its `fit` first.")
        self._names = [name for people in cameras for name in people]
        if not self._names or any(isinstance(people, str) or not people for people in cameras):
            raise InputError('List the people of each camera, as in [["left", "right"]].')
        self._system, self._start, self._steps = system, start, 0
        self._extractors = [
            MotionEnergy(len(people), system.threshold, system.duration).extractor()
            for people in cameras
        ]
        self._latest = [Series(np.empty(0), np.empty((0, len(people)))) for people in cameras]
        self._belief = np.full(len(self._names), 0.5)
        self._decision = Decision(-math.inf, (), dict.fromkeys(self._names, math.nan))
        self._began: dict[str, float] = {}
        self._finished: list[tuple[float, float, str]] = []

    def push(self, frame: Frame, camera: int = 0) -> None:
        """Take in a camera's next frame. Push the frames of all cameras in order of time."""
        if self._start is None:
            self._start = frame.time
        self._run_until(math.nextafter(frame.time - ROUNDING, -math.inf))
        if (row := self._extractors[camera](frame)) is not None:
            # The feature cache keeps single precision.
            shares = np.array(row, np.float32).reshape(1, -1)
            self._latest[camera] = Series(np.array([frame.time]), shares)

    def decide(self, time: float) -> Decision:
        """The decision that holds at `time`, once every frame up to then has been pushed."""
        self._run_until(time + ROUNDING / 2)
        return self._decision

    def turns(self, end: float) -> Turns:
        """All turns from the start to `end`."""
        self._run_until(end - ROUNDING)
        running = [(began, max(began, end), name) for name, began in self._began.items()]
        return Turns(self._finished + running).crop(0, end)

    def _run_until(self, time: float) -> None:
        system, names = self._system, self._names
        while self._start is not None and (now := self._start + self._steps / system.rate) <= time:
            energy = np.hstack([camera.at([now]) for camera in self._latest])
            log_odds = forward(system.model.evidence(energy), system.stay, self._belief)
            active = tuple(names[i] for i in np.flatnonzero(most_probable(log_odds)))
            self._finished += [(t, now, who) for who, t in self._began.items() if who not in active]
            self._began = {name: self._began.get(name, now) for name in active}
            chances = dict(zip(names, probability(log_odds[0]).tolist(), strict=True))
            self._decision, self._steps = Decision(now, active, chances), self._steps + 1
