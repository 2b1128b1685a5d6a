"""Following faces at a small part of the cost of detecting them in every frame.

The whole picture is searched rarely. In between, each face is detected again in a small window
around its last place, which also enlarges a small face to the size that the detector likes.
"""

import math
from dataclasses import dataclass
from itertools import count

import numpy as np

from visdiar import Floats, Frame

from .crop import Window
from .yunet import Detector

FOUND, KEPT = 0.7, 0.5
"""The confidence that starts a track, and that continues one."""
FOLLOW_SECONDS = 0.3
LOST_SECONDS = 1.0
"""A face that is hidden for longer starts a new track."""
COARSE, FINE = 50_000, 1920 * 1080
"""The most pixels at which the whole picture is searched. Few faces need the fine search."""
SEEK_SECONDS = {COARSE: 0.5, FINE: 2.0}
"""Between searches while someone is missing."""
WATCH_SECONDS = {COARSE: 3.0, FINE: 30.0}
"""Between searches while there is a face for everyone."""
SPARE = 2
"""Tracks beyond the people expected, so that passers-by and posters displace nobody."""
FOLLOW_WINDOW, FOLLOW_FACE = 96, 52
"""Pixels of the window in which a face is detected again, and of the face's height in it."""


@dataclass
class Face:
    """One track. Lengths are pixels of the frame."""

    id: int
    points: Floats
    """x and y of the box's centre, the eyes, the nose tip and the mouth's corners: (6, 2)."""
    height: float
    seen: float
    """When it was last detected."""
    hidden: bool = False

    def covers(self, other: "Face") -> bool:
        return math.dist(self.points[0], other.points[0]) < 0.4 * max(self.height, other.height)

    def window(self, heights: float) -> Window:
        """A square of so many face heights, on even pixels as the colour planes are."""
        half = max(2, round(self.height * heights / 2))
        left, top = (2 * round((centre - half) / 2) for centre in self.points[0].tolist())
        return Window(left, top, 2 * half, 2 * half)


class FaceTracker:
    """Call it with each frame in turn. It uses no later frame."""

    def __init__(self, people: int) -> None:
        self._people, self._detect = people, Detector(KEPT)
        self._faces: list[Face] = []
        self._ids, self._searched = count(), dict.fromkeys((COARSE, FINE), -math.inf)

    def __call__(self, frame: Frame) -> list[Face]:
        """The faces in view, oldest track first. Shift their `points` if you know their motion."""
        kept: list[Face] = []
        for face in self._faces:
            if face.hidden or frame.time - face.seen >= FOLLOW_SECONDS:
                self._follow(face, frame)
            lost = face.hidden and frame.time - face.seen > LOST_SECONDS
            if not lost and not any(map(face.covers, kept)):
                kept.append(face)
        self._faces = kept
        for pixels, searched in self._searched.items():
            missing = sum(not face.hidden for face in self._faces) < self._people
            if frame.time - searched >= (SEEK_SECONDS if missing else WATCH_SECONDS)[pixels]:
                self._search(frame, pixels)
        return [face for face in self._faces if not face.hidden]

    def _follow(self, face: Face, frame: Frame) -> None:
        window = face.window(FOLLOW_WINDOW / FOLLOW_FACE)
        found = self._faces_in(frame, window, (FOLLOW_WINDOW, FOLLOW_WINDOW), KEPT)
        near = [each for each in found if face.covers(each)]
        face.hidden = not near
        if near:
            face.points, face.seen = near[0].points, frame.time
            face.height = (face.height + near[0].height) / 2

    def _search(self, frame: Frame, pixels: int) -> None:
        self._searched[pixels] = frame.time
        height, width = frame.luma.shape
        zoom = math.sqrt(min(pixels, max(width * height, COARSE)) / (width * height))
        size = max(1, round(width * zoom)), max(1, round(height * zoom))
        for new in self._faces_in(frame, Window(0, 0, width, height), size, FOUND):
            if not any(map(new.covers, self._faces)):
                new.id = next(self._ids)
                self._faces.append(new)
        if len(self._faces) > self._people + SPARE:
            largest = sorted(self._faces, key=lambda face: (face.hidden, -face.height))
            self._faces = sorted(largest[: self._people + SPARE], key=lambda face: face.id)

    def _faces_in(
        self, frame: Frame, window: Window, size: tuple[int, int], confidence: float
    ) -> list[Face]:
        zoom = size[0] / window.width
        faces = []
        for row in self._detect(window.bgr(frame, size)):
            if row[14] >= confidence:
                points = np.vstack([row[:2] + row[2:4] / 2, row[4:14].reshape(5, 2)])
                points = points / zoom + (window.left, window.top)
                faces.append(Face(-1, points, float(row[3] / zoom), frame.time))
        return faces
