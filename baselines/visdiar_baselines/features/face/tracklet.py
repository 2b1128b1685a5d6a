"""One face for as long as it is followed without a break."""

from array import array

import numpy as np

from visdiar import Floats, Track

from .appearance import Looks
from .detection import Face

SMOOTHING = 0.5
"""Seconds over which detections are averaged. Faster motion comes from the flow alone."""
WALKING, STANDING = 0.4, 2.5
"""Face heights a second that a person keeps below, for so many seconds, and a passer-by doesn't."""


class Tracklet:
    """The tracker writes it frame by frame. Lengths are pixels of the frames."""

    def __init__(self, face: Face, time: float, shot: int, camera: complex) -> None:
        self.face, self.shot, self.looks = face, shot, Looks()
        self.start = self.end = self.detected = time
        """`end` is when it was last known to be there."""
        self.hidden = self.settled = self.alive = False
        self.replaced = False
        """Whether it ended as another face took its place from one frame to the next."""
        self.first = self.last = face.moved(-camera)
        """Its first and last detection, with the camera's motion taken out."""
        self.place = self.first
        """Likewise, the mean of them all."""
        self._rest = self._entry = time, face.centre, camera
        self.flow = self.scene = 0j
        """How far the flow has carried it, and how much of that was the camera's doing."""
        self._times, self._path = array("d"), array("f")
        self._detected, self._detections = array("d"), array("f")

    @property
    def detections(self) -> int:
        return len(self._detected)

    @property
    def passing(self) -> bool:
        """Whether it has crossed both the picture and the scene, and never stood still."""
        return not self.settled and self._rest != self._entry

    def move(self, shift: complex, carried: complex) -> None:
        self.flow, self.scene = self.flow + shift, self.scene + carried
        self.face = self.face.moved(shift)

    def confirm(self, face: Face, time: float, camera: complex) -> None:
        """It has been detected."""
        self.face, self.last, self.detected, self.hidden = face, face.moved(-camera), time, False
        offset = face.centre - self.flow
        self._detected.append(time)
        self._detections.extend((offset.real, offset.imag, face.height, *face.shape.tolist()))
        share, place = 1 / self.detections, self.place
        height = place.height + share * (face.height - place.height)
        self.place = Face(
            place.centre + share * (self.last.centre - place.centre), height, face.shape
        )
        since, centre, then = self._rest
        moved = face.centre - centre
        if min(abs(moved), abs(moved - camera + then)) > WALKING * STANDING * face.height:
            self._rest = time, face.centre, camera
        elif time - since >= STANDING:
            self.settled = True

    def record(self, time: float) -> None:
        """Close a frame."""
        self._times.append(time)
        flow, scene = self.flow, self.scene
        self._path.extend((flow.real, flow.imag, scene.real, scene.imag, self.hidden))
        if not self.hidden:
            self.end = time

    def track(self, scene: Floats) -> Track:
        """The flow's path, with its drift removed by the detections. Hidden, it has no points.

        `scene` is the camera's motion before its start.
        """
        times = np.frombuffer(self._times)
        times = times[: times.searchsorted(self.end, "right")]
        path = np.frombuffer(self._path, np.float32).reshape(-1, 5)[: len(times)]
        when = np.frombuffer(self._detected)
        found = np.frombuffer(self._detections, np.float32).reshape(len(when), -1)
        columns = np.hstack([_smoothed(when, found[:, :4]), found[:, 4:]]).T
        x, y, height, aspect = (np.interp(times, when, each) for each in columns[:4])
        x, y, width = x + path[:, 0], y + path[:, 1], aspect * height
        points = np.empty((len(times), 10), np.float32)
        for i, each in enumerate(columns[4:]):
            points[:, i] = (y if i % 2 else x) + height * np.interp(times, when, each)
        points[path[:, 4] > 0] = np.nan
        boxes = np.stack([x - width / 2, y - height / 2, width, height], 1, dtype=np.float32)
        return Track(times, boxes, points.reshape(-1, 5, 2), scene + path[:, 2:4])


def _smoothed(times: Floats, rows: Floats) -> Floats:
    """A mean of each row's neighbours, with Gaussian weights by time."""
    total, weights = rows.astype(float), np.ones((len(rows), 1))
    for lag in range(1, min(len(rows), 12)):
        weight = np.exp(-(((times[lag:] - times[:-lag]) / SMOOTHING) ** 2) / 2)[:, None]
        for these, those in ((np.s_[lag:], np.s_[:-lag]), (np.s_[:-lag], np.s_[lag:])):
            total[these] += weight * rows[those]
            weights[these] += weight
    mean: Floats = total / weights
    return mean
