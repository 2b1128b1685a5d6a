"""The faces along tracks, with the points that a track of boxes alone lacks."""

import math
from collections.abc import Sequence

import numpy as np

from visdiar import Track

from .detection import Face, FaceSearch
from .flow import Pyramid
from .tracking import DETECT_SECONDS

FRONTAL = np.array([0.78, -0.18, -0.11, 0.18, -0.11, 0.0, 0.09, -0.15, 0.25, 0.15, 0.25])
"""The `Face.shape` that is assumed until the detector has seen the face."""


class TrackedFaces:
    """Call it with frames in turn. It gives the faces that are seen, by their track's index."""

    def __init__(self, tracks: Sequence[Track]) -> None:
        self._tracks = tracks
        spans = [each.times[[0, -1]] if len(each.times) else (np.nan, np.nan) for each in tracks]
        self._starts, self._ends = np.array(spans).reshape(-1, 2).T + np.array([[-1], [1]])
        self._search = FaceSearch() if any(each.points is None for each in tracks) else None
        self._detected: dict[int, tuple[float, Face]] = {}
        """When each box was last searched, and the face in it, in heights from its centre."""

    def __call__(self, picture: Pyramid) -> dict[int, Face]:
        time, faces = picture.frame.time, {}
        for i in np.flatnonzero((self._starts < time) & (time < self._ends)).tolist():
            track = self._tracks[i]
            x, y, width, height = track.at([time])[0].tolist()
            if not height > 0:
                continue
            centre = complex(x + width / 2, y + height / 2)
            if track.points is None:
                faces[i] = self._in_box(i, picture, centre, max(width, height))
            elif not np.isnan(points := track.points_at([time])[0]).any():
                shape = np.append(width, points - (centre.real, centre.imag)) / height
                faces[i] = Face(centre, height, shape)
        return faces

    def _in_box(self, i: int, picture: Pyramid, centre: complex, side: float) -> Face:
        """Corpora draw their boxes in different ways, so the detector's own is used."""
        when, within = self._detected.get(i, (-math.inf, Face(0j, 1.0, FRONTAL)))
        face = Face(centre + side * within.centre, side * within.height, within.shape)
        if self._search and picture.frame.time - when >= DETECT_SECONDS:
            found = self._search.near(picture, face)
            if found and abs(found.centre - centre) < side / 2:
                face = found
            within = Face((face.centre - centre) / side, face.height / side, face.shape)
            self._detected[i] = picture.frame.time, within
        return face
