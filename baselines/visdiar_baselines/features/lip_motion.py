"""Lip activity: how much of the motion around a mouth looks like speech.

Speech moves the lower lip up and down, against the upper lip and the head, and turns it round
several times a second. Hands, nods and turns move the lips too, but they also move things sideways
and disturb the neck. Activity is articulation / (articulation + disturbance): from 0 to 1, with
speech above one half. Nothing is scaled by a recording's own statistics, so a person who never
speaks, or never stops, is judged like any other.
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from visdiar import Extractor, Feature, Floats, Frame, Recording, View, extract

from .face.mouth_flow import Flow, flow
from .face.seating import seat
from .face.tracking import SPARE, FaceTracker

STEP = 0.08
"""Seconds between compared frames, at best: under half a syllable."""
SHORTEST_STEP, LONGEST_STEP = 0.065, 0.55
"""Closer frames are skipped. Frames further apart show no syllables."""
STILL = 0.002
"""The articulation of a resting face, in face heights per step."""
GRAIN = 15.0
"""The face height in pixels at which coarse pixels add as much noise again."""
LEAK = 0.25
"""The share of other motion that is mistaken for articulation."""


@dataclass(frozen=True)
class LipMotion(Feature):
    """Per face: track number, x and height in picture widths, and activity. NaN fills the row."""

    people: int

    def extractor(self) -> Extractor:
        return _Extractor(self.people)


def lip_features(recording: Recording) -> list[tuple[View, Feature]]:
    """The features that `lip_activity` extracts."""
    return [(view, LipMotion(len(_seated(recording, view)))) for view in recording.views()]


def lip_activity(recording: Recording, times: Floats, *, online: bool = False) -> Floats:
    """Each person's activity just before each time: shape (times, people), NaN without a face.

    If `online`, which face is whose is also decided without the future.
    """
    activity = np.full((len(times), len(recording.people)), np.nan)
    for view, feature in lip_features(recording):
        names = _seated(recording, view)
        seated = seat(extract(recording, view, feature), len(names), online=online)
        rows = seated.at(times, hold=LONGEST_STEP)
        for column, person in enumerate(recording.people):
            if person.video == view:
                activity[:, column] = rows[:, names.index(person.name)]
    return activity


def _seated(recording: Recording, view: View) -> tuple[str, ...]:
    return view.people or tuple(each.name for each in recording.people if each.video == view)


@dataclass(frozen=True)
class _Step:
    """One face's motion over one step, in face heights."""

    jaw: float
    articulation: float
    disturbance: float

    @classmethod
    def of(cls, shift: Flow, last: Self | None) -> Self:
        jaw = (shift.lower_lip - shift.head).imag
        parting = shift.lower_lip - shift.upper_lip
        # A neck moves with the head or stays with the body. Doing neither, it is a hand.
        hand = min(abs(shift.neck - shift.head), abs(shift.neck))
        sideways = abs(parting.real) + abs((shift.chin - shift.head).real)
        turning = abs(jaw - last.jaw) if last else 0.0
        return cls(jaw, turning + abs(parting.imag), 2 * hand + sideways + abs(shift.head) / 10)


class _Extractor:
    def __init__(self, people: int) -> None:
        self._track, self._slots = FaceTracker(people), people + SPARE
        self._before: Frame | None = None
        self._steps: dict[int, _Step] = {}

    def __call__(self, frame: Frame) -> Floats | None:
        before = self._before or frame
        seconds = frame.time - before.time
        if self._before and seconds < SHORTEST_STEP:
            return None
        self._before, last_steps, self._steps = frame, self._steps, {}
        comparable = 0 < seconds <= LONGEST_STEP and before.luma.shape == frame.luma.shape
        rows, width = np.full((self._slots, 4), np.nan), frame.luma.shape[1]
        for row, face in zip(rows, self._track(frame), strict=False):
            row[:3] = face.id, face.points[0, 0] / width, face.height / width
            if comparable:
                shift, last = flow(face, before.luma, frame.luma), last_steps.get(face.id)
                step = self._steps[face.id] = _Step.of(shift, last)
                row[3] = _activity(step, last or step, seconds, face.height)
                if face.seen < frame.time:
                    face.points += (shift.head.real * face.height, shift.head.imag * face.height)
        return rows


def _activity(step: _Step, last: _Step, seconds: float, height: float) -> float:
    # A lip rests at each end of its swing, so a short step is averaged with the one before.
    share = min(max(seconds / (2 * STEP), 0.5), 1)
    articulation = share * step.articulation + (1 - share) * last.articulation
    disturbance = (step.disturbance + last.disturbance) / 2
    # At rest a face drifts like a random walk, by the square root of the time.
    still = STILL * math.sqrt(seconds / STEP) * math.hypot(1, GRAIN / height)
    return articulation / (articulation + still + LEAK * disturbance)
