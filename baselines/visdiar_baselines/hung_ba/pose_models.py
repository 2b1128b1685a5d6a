"""p(θ | f): a Gaussian over head pose for each seat, camera and gaze target.

Poses are pan and tilt in degrees from facing the camera: pan towards the picture's right, tilt up.
"""

import math
from dataclasses import dataclass, field

import numpy as np

from visdiar import GAZE_OBJECTS, Floats, Ints, Point, Recording, View

from ..features.pose import pose_cameras
from ..inference.windows import known_mean
from .gaze_dynamics import targets

HEAD_SHARE = np.array([0.5, 0.5])
"""The share of a shift of gaze that the head makes, in pan and tilt. The eyes do the rest."""

FOCUSED = np.diag([12.0, 10.0]) ** 2
"""The covariance around a predicted pose."""

ANYWHERE = np.diag([35.0, 18.0]) ** 2
"""The covariance for a target whose place is not known, such as being unfocused."""

PRIOR_FRAMES = 10
"""How many labelled frames the prediction is worth."""

NEARBY = 0.3
"""Metres within which two seats, or two cameras, count as the same."""

Key = tuple[Point, Point | None, Point | str]
"""A seat, the place of the camera that films it, and a target: another seat or an object."""


@dataclass(frozen=True, eq=False)
class PoseModels:
    """Sums of [1, pan, tilt]ᵀ[1, pan, tilt] over the labelled frames of each seat and target."""

    moments: dict[Key, Floats] = field(default_factory=dict)

    def add(self, recording: Recording, person: int, pose: Floats, gaze: Ints) -> None:
        """Learn from one person's `pose` (frames, 2) and labelled targets `gaze` (frames,)."""
        rows = np.column_stack([np.ones(len(pose)), pose])
        for target, key in enumerate(_keys(recording, person)):
            own = rows[(gaze == target) & ~np.isnan(pose).any(axis=1)]
            if key and len(own):
                self.moments[key] = self.moments.get(key, 0) + own.T @ own

    def gaussians(
        self, recording: Recording, person: int, usual: Floats
    ) -> tuple[Floats, Floats] | None:
        """Means (targets, 2) and covariances (targets, 2, 2); None without labels or geometry.

        Light and the face itself bias an estimated pose, so the predictions are centred on the
        person's `usual` pose (2,). Labels then take over as far as there are any.
        """
        learnt = [self._near(key) if key else None for key in _keys(recording, person)]
        if (predicted := predict(recording, person)) is None:
            if all(each is None for each in learnt):
                return None
            predicted = [(usual, ANYWHERE)] * len(learnt)
        bias = usual - np.mean([mean for mean, _ in predicted], axis=0)
        means, covariances = [], []
        for moments, (mean, covariance) in zip(learnt, predicted, strict=True):
            mean = mean + bias
            if moments is not None:
                count, own = moments[0, 0], moments[0, 1:] / moments[0, 0]
                scatter = moments[1:, 1:] - count * np.outer(own, own)
                mean = (count * own + PRIOR_FRAMES * mean) / (count + PRIOR_FRAMES)
                covariance = (scatter + PRIOR_FRAMES * covariance) / (count + PRIOR_FRAMES)
            means.append(mean)
            covariances.append(covariance)
        return np.array(means), np.array(covariances)

    def likelihoods(self, recording: Recording, person: int, pose: Floats) -> Floats:
        """log p(θ | f) of `pose` (steps, 2): shape (steps, targets), NaN without pose or model."""
        if (gaussians := self.gaussians(recording, person, known_mean(pose)[0])) is None:
            return np.full((len(pose), len(targets(recording.names, person))), np.nan)
        means, covariances = gaussians
        off = pose[:, None] - means
        distance = np.einsum("tfi,fij,tfj->tf", off, np.linalg.inv(covariances), off)
        logs: Floats = -0.5 * (distance + np.linalg.slogdet(2 * np.pi * covariances)[1])
        return logs

    def _near(self, key: Key) -> Floats | None:
        found = [own for known, own in self.moments.items() if all(map(_same, known, key))]
        return np.sum(found, axis=0) if found else None


def predict(recording: Recording, person: int) -> list[tuple[Floats, Floats]] | None:
    """Each target's mean and covariance from the room's geometry, or None if that is not known.

    At rest the head is level and faces the middle of the other people. It turns from there.
    """
    seat, camera = recording.people[person].seat, _camera(recording, person)
    others = [each.seat for i, each in enumerate(recording.people) if i != person]
    places = [*others, *(recording.landmarks.get(name) for name in GAZE_OBJECTS)]
    if seat is None or camera is None or not any(places):
        return None

    def direction(place: Point) -> Floats:
        x, y, z = np.subtract(place, seat)
        return np.degrees([np.arctan2(y, x), np.arctan2(z, np.hypot(x, y))])

    def turn(start: Floats, end: Floats) -> Floats:
        # Anticlockwise from above is the person's left, which is the picture's right.
        return (end - start + 180) % 360 - 180

    rest = direction(np.mean([each for each in others if each] or [camera], axis=0)) * [1, 0]
    at_rest = turn(direction(camera), rest)
    return [
        (at_rest + HEAD_SHARE * turn(rest, direction(place)), FOCUSED)
        if place
        else (at_rest, ANYWHERE)
        for place in places
    ]


def _same(a: Point | str | None, b: Point | str | None) -> bool:
    if isinstance(a, tuple) and isinstance(b, tuple):
        return math.dist(a, b) <= NEARBY
    return a == b


def _camera(recording: Recording, person: int) -> Point | None:
    view: View | None = getattr(recording.people[person], pose_cameras(recording))
    return view.position if view else None


def _keys(recording: Recording, person: int) -> list[Key | None]:
    seats = {each.name: each.seat for each in recording.people}
    seat, camera = recording.people[person].seat, _camera(recording, person)
    places = [seats.get(name, name) for name in targets(recording.names, person)]
    return [(seat, camera, place) if seat and place else None for place in places]
