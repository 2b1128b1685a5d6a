"""Lip activity: how much of the motion around a mouth looks like speech.

Speech moves the lower lip up and down, against the upper lip and the head, and turns it round
several times a second. Hands, nods and turns move the lips too, but they also move things sideways
and disturb the neck. Activity is articulation / (articulation + disturbance): from 0 to 1, with
speech above one half. Nothing is scaled by a recording's own statistics, so a person who never
speaks, or never stops, is judged like any other.
"""

import math
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Generic, Self, TypeVar

from .detection import Face
from .flow import Pyramid, camera_motion
from .mouth_flow import Flow, flow

Key = TypeVar("Key", bound=Hashable)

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
        # Motion that has been taken out still leaves an error behind.
        blur = abs(shift.head) / 10 + abs(shift.camera) / 100
        turning = abs(jaw - last.jaw) if last else 0.0
        return cls(jaw, turning + abs(parting.imag), 2 * hand + sideways + blur)


class Mouths(Generic[Key]):
    """The mouths in one picture, from step to step."""

    def __init__(self) -> None:
        self._before: Pyramid | None = None
        self._steps: dict[Key, _Step] = {}

    def due(self, time: float) -> bool:
        """Whether a frame at this time ends a step."""
        return self._before is None or time - self._before.frame.time >= SHORTEST_STEP

    def __call__(self, picture: Pyramid, faces: Mapping[Key, Face]) -> dict[Key, float]:
        """The activity of each face over the step that ends here; NaN if it cannot be measured."""
        before, self._before = self._before or picture, picture
        last_steps, self._steps = self._steps, {}
        activity = dict.fromkeys(faces, math.nan)
        if faces and 0 < (seconds := picture.frame.time - before.frame.time) <= LONGEST_STEP:
            camera = camera_motion(before, picture)
            for key, face in faces.items():
                if shifts := flow(face, before, picture, camera):
                    last = last_steps.get(key)
                    step = self._steps[key] = _Step.of(shifts, last)
                    activity[key] = _activity(step, last or step, seconds, face.height)
        return activity


def _activity(step: _Step, last: _Step, seconds: float, height: float) -> float:
    # A lip rests at each end of its swing, so a short step is averaged with the one before.
    share = min(max(seconds / (2 * STEP), 0.5), 1)
    articulation = share * step.articulation + (1 - share) * last.articulation
    disturbance = (step.disturbance + last.disturbance) / 2
    # At rest a face drifts like a random walk, by the square root of the time.
    still = STILL * math.sqrt(seconds / STEP) * math.hypot(1, GRAIN / height)
    return articulation / (articulation + still + LEAK * disturbance)
