"""Finding the people in a picture by their faces."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from visdiar import Download, Finder, Recording, Scores, Track, View, frames

from .features.face.flow import Pyramid
from .features.face.identities import Identity, identities, in_reading_order
from .features.face.seating import seated
from .features.face.tracking import FaceTracker
from .features.face.yunet import face_model_download
from .features.lip_motion import STEP, lip_activity


class FaceFinder(Finder):
    """YuNet's faces, followed by optical flow, and matched across cuts by their colours."""

    disclosures = {"findwho": "The finder was developed on the faces in ten of these clips."}

    def downloads(self) -> Iterable[Download]:
        return [face_model_download()]

    def find(self, view: View, start: float, end: float) -> Sequence[Track]:
        tracker, width = FaceTracker(len(view.people)), 0
        for frame in frames(view, start, end):
            tracker(Pyramid(frame))
            width = frame.luma.shape[1]
        people: Sequence[Identity | None]
        if view.people:
            people = seated(tracker.tracklets, len(view.people), width)
        else:
            people = in_reading_order(p for p in identities(tracker.tracklets) if not p.poster)
        nobody = Track(np.empty(0), np.empty((0, 4)), np.empty((0, 5, 2)))
        return [_in_whole_picture(each.track(), view) if each else nobody for each in people]

    def activity(self, recording: Recording) -> Scores:
        edges = recording.edges(1 / STEP)
        activity = lip_activity(recording, edges[1:])
        return Scores(edges[:-1], activity, recording.names)


def _in_whole_picture(track: Track, view: View) -> Track:
    if view.box and track.points is not None:
        corner = np.floor(np.multiply(view.box[:2], view.scale)).astype(np.float32)
        track = replace(track, points=track.points + corner)
        track.boxes[:, :2] += corner
    return track.scaled(1 / view.scale)
