"""Real close-ups with YuNet's faces as the judge, and side views composed from them."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from visdiar import Frame, View, frames
from visdiar_baselines.features.body.bodies import Analysis
from visdiar_baselines.features.body.picture import BLOCK
from visdiar_baselines.features.face.yunet import Detector

JUDGED_EVERY = 0.4
"""Seconds."""
SKIN_COLOURED = (120, 145, 195)


@dataclass(frozen=True)
class Faces:
    """The largest face at each judged time: NaN where there is none."""

    times: np.ndarray
    boxes: np.ndarray
    yaw: np.ndarray
    """Degrees: the nose tip lies about half the eyes' distance in front of them."""

    def index(self, time):
        """The judged frame at this time, if there is one and it has a face."""
        i = np.abs(self.times - time).argmin()
        return i if abs(self.times[i] - time) < 1e-3 and np.isfinite(self.yaw[i]) else None


@cache
def faces(path, start=0.0, end=np.inf):
    detect, times, rows = Detector(), [], []
    for frame in frames(View(path, max_fps=1 / JUDGED_EVERY), start, end):
        found = detect(cv2.resize(frame.bgr(), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
        times.append(frame.time)
        rows.append(2 * found[found[:, 3].argmax()] if len(found) else np.full(15, np.nan))
    rows = np.array(rows)
    left_eye, right_eye, nose = rows[:, 4], rows[:, 6], rows[:, 8]
    yaw = np.degrees(np.arctan2(nose - (left_eye + right_eye) / 2, (right_eye - left_eye) / 2))
    return Faces(np.array(times), rows[:, :4], yaw)


def analysed(shown, people=1):
    """Each frame, with the analysis after it."""
    analysis = None
    for frame in shown:
        analysis = analysis or Analysis(frame, people)
        analysis.push(frame)
        yield frame, analysis


def inside(x, y, box):
    left, top, width, height = np.transpose(box)
    return (left <= x) & (x <= left + width) & (top <= y) & (y <= top + height)


def on_face(head, box, scale=1.0):
    """Whether a tracked head's centre is in a box. `scale`: the frame's size over the picture's."""
    return head is not None and inside(scale * BLOCK * head.x, scale * BLOCK * head.y, box)


def followed(shown, judge, since):
    """Per judged frame from `since` on: whether the head is on the face, pan, and YuNet's index."""
    rows = []
    for frame, analysis in analysed(shown):
        if frame.time >= since and (i := judge.index(frame.time)) is not None:
            (body,) = analysis.bodies
            scale = frame.luma.shape[1] / analysis.picture.size[0]
            rows.append((on_face(body.head, judge.boxes[i], scale), body.pose[0], i))
    hits, pans, indices = map(np.array, zip(*rows, strict=True))
    return hits, pans, indices


def after_leaving(path):
    """A real person, their real empty seat for 15 s, and the person again at another moment.

    Returns the share of the absence with a head, and the seconds until the face is found again.
    """
    clips = [(100, 108), *[(0, 2.5)] * 6, (60, 64)]
    shown = [frame for window in clips for frame in frames(View(path), *window)]
    back = len(shown) - 100
    retimed = (Frame.from_bgr(frame.bgr(), i / 25) for i, frame in enumerate(shown))
    heads = [analysis.bodies[0].head for _, analysis in analysed(retimed)]
    judge = faces(path, 60, 64)
    found = (
        i / 25
        for i, (frame, head) in enumerate(zip(shown[back:], heads[back:], strict=True))
        if (judged := judge.index(frame.time)) is not None and on_face(head, judge.boxes[judged])
    )
    return np.mean([head is not None for head in heads[200:back]]), next(found, np.inf)


def best_fixed(boxes):
    """The share of faces that the best fixed box, chosen with hindsight, has its centre on."""
    x, y = np.mgrid[0:352:2, 0:288:2].reshape(2, -1, 1)
    return inside(x, y, boxes).mean(axis=1).max()


def correlation(a, b):
    both = np.isfinite(a) & np.isfinite(b)
    return np.corrcoef(a[both], b[both])[0, 1]


class SideView:
    """Two close-ups, shrunk to faces of 20 pixels, before a skin-coloured wall.

    The seats drift together so far that each person crosses the picture's midline.
    """

    SIZE = 352, 288
    APART, DRIFT, PERIOD = 90, 75, 60.0

    def __init__(self, left, right, start, end):
        self.paths, self.start, self.end = (left, right), start, end
        self.judges = [faces(path, start, end) for path in self.paths]
        self.scales = [20 / np.nanmedian(judge.boxes[:, 3]) for judge in self.judges]

    def frames(self):
        for pair in zip(*(frames(View(p), self.start, self.end) for p in self.paths), strict=True):
            image = np.empty((*self.SIZE[::-1], 3), np.uint8)
            cv2.rectangle(image, (0, 0), self.SIZE, SKIN_COLOURED, cv2.FILLED)
            for seat, (frame, scale) in enumerate(zip(pair, self.scales, strict=True)):
                small = cv2.resize(
                    frame.bgr(), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA
                )
                x, y = self._corner(seat, frame.time)
                image[y : y + small.shape[0], x : x + small.shape[1]] = small
            yield Frame.from_bgr(image, pair[0].time)

    def face(self, seat, time):
        """A person's face box in the side view and their yaw, or None if it is not judged."""
        judge = self.judges[seat]
        if (i := judge.index(time)) is None:
            return None
        box = judge.boxes[i] * self.scales[seat]
        box[:2] += self._corner(seat, time)
        return box, judge.yaw[i]

    def _corner(self, seat, time):
        drift = self.DRIFT * np.sin(2 * np.pi * (time - self.start) / self.PERIOD)
        middle = self.SIZE[0] / 2 + (seat - 0.5) * self.APART + drift
        return round(middle - 172 * self.scales[seat]), 100

    def judged(self):
        """Per frame with two judged faces: whether our boundary, and the midline, part their boxes.

        Then per face: whether the tracked head is on it, our pan, and YuNet's yaw.
        """
        parted, heads = [], []
        for frame, analysis in analysed(self.frames(), 2):
            left, right = both = [self.face(seat, frame.time) for seat in (0, 1)]
            if left and right:
                lines = np.array([BLOCK * analysis.bodies[1].columns.start, self.SIZE[0] / 2])
                parted.append((left[0][0] + left[0][2] <= lines) & (lines <= right[0][0]))
                for body, (box, yaw) in zip(analysis.bodies, both, strict=True):
                    heads.append((on_face(body.head, box), body.pose[0], yaw))
        return np.transpose(parted), np.transpose(heads)
