"""Each hand's place and speed, from a few poses a second and the optical flow between them.

Lengths are in heights of the person's face (about 20 cm), which unlike the width of the shoulders
do not shrink when someone turns.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from visdiar import (
    Crop,
    Extractor,
    Feature,
    Floats,
    Frame,
    Person,
    Pixels,
    Recording,
    Series,
    Track,
    View,
    extract,
)

from .landmarks import HANDS, NOSE, SHOULDERS, SIZE, landmarks

RATE = 12.5
BODY = Crop(SIZE, RATE, side=9.0, below=3.0, steady=1.0)
FACE = SIZE / BODY.side
"""Pixels of a face's height in that crop."""
SOONEST, LATEST = 3, 24
"""Steps from one pose to the next, while something moves and while nothing does."""
STIR = 0.1
"""How far some part of the body must have moved for a new pose to be worth its cost."""
ELBOWS = 1.6
"""How far to each side a person's own elbows reach."""
HIDDEN = 5.0
"""Seconds for which a face may be covered, if it reappears in the same place."""


@dataclass(frozen=True)
class HandMotion(Feature):
    """For each hand: its height from the shoulders, its speed, and the logit of being visible."""

    left: float = 4.5
    right: float = 4.5
    """How far to each side of the face the picture is theirs. Beyond, it is painted over, since
    the model would take a neighbour's raised hand for theirs."""

    def extractor(self) -> Extractor:
        return _Hands(*(max(round(SIZE / 2 + FACE * side), 0) for side in (-self.left, self.right)))


def hand_features(recording: Recording) -> Iterator[tuple[View, Feature]]:
    """What `hand_motion` extracts."""
    return ((_body(person), _feature(person, recording)) for person in recording.tracked)


def hand_motion(recording: Recording, times: Floats) -> Floats:
    """`HandMotion` at each time: shape (times, people, 2 hands, 3). NaN for someone unseen."""
    rows = np.full((len(times), len(recording.people), 2, 3), np.nan)
    for person, request in zip(recording.tracked, hand_features(recording), strict=True):
        series = extract(recording, *request)
        if len(series.times):
            own = series.at(times, hold=2 / RATE).reshape(-1, 2, 3)
            rows[:, recording.names.index(person.name)] = own
    return rows


def _feature(person: Person, recording: Recording) -> HandMotion:
    """With the picture divided halfway to the nearest neighbour on each side."""
    assert person.track and person.video
    own, room = person.track.boxes, [BODY.side / 2] * 2
    for other in recording.tracked:
        if (
            other is not person
            and other.track
            and other.video
            and other.video.path == person.video.path
        ):
            boxes = other.track.at(person.track.times)
            offsets = (boxes[:, :2] + boxes[:, 2:] / 2 - own[:, :2] - own[:, 2:] / 2) / own[:, 3:]
            if len(beside := offsets[np.abs(offsets[:, 1]) < BODY.below, 0]):
                x = float(np.median(beside))
                room[x > 0] = min(room[x > 0], max(round(abs(x) / 2, 1), ELBOWS))
    return HandMotion(*room)


def _body(person: Person) -> View:
    """The view of their upper body, which goes on while a hand covers the face."""
    assert person.track is not None
    seen = ~np.isnan(person.track.boxes[:, 0])
    times, boxes = person.track.times[seen], person.track.boxes[seen]
    near = np.hypot(*np.diff(boxes[:, :2], axis=0).T) < boxes[1:, 3]
    gaps = np.flatnonzero(near & (np.diff(times) > 0.25) & (np.diff(times) < HIDDEN))
    added = np.concatenate([[], *(np.arange(times[i], times[i + 1] - 0.1, 0.2)[1:] for i in gaps)])
    if not len(added):
        return person.face(BODY)
    # Rows of NaN are kept outside those gaps, since they mark the cuts.
    before = times.searchsorted(person.track.times) - 1
    kept = seen | ~np.isin(before, gaps)
    every = np.concatenate([person.track.times[kept], added])
    filled = np.column_stack([np.interp(added, times, column) for column in boxes.T])
    order = every.argsort()
    track = Track(every[order], np.vstack([person.track.boxes[kept], filled])[order])
    return replace(person, track=track).face(BODY)


class _Hands:
    def __init__(self, left: int, right: int) -> None:
        self._own = slice(left, right)
        self._flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
        self._flow.setFinestScale(0)
        self._time = -np.inf
        self._picture: Pixels
        self._pose: Floats
        self._steps: list[tuple[float, Floats, float]] = []
        """Since the last pose: each step's start, flow and `_stir`, in face heights a second."""

    def __call__(self, frame: Frame) -> Series | None:
        small = cv2.resize(frame.luma, (SIZE // 2, SIZE // 2), interpolation=cv2.INTER_AREA)
        picture, rows = np.asarray(small, np.uint8), None
        if frame.time - self._time > 1.5 / RATE:
            rows, self._pose = self.finish(), _pose(frame, self._own)
        else:
            flow = self._flow.calc(self._picture, picture, None) * (2 * RATE / FACE)  # type: ignore[call-overload]
            flow -= np.median(flow[::8, ::8], axis=(0, 1))
            self._steps.append((self._time, flow, _stir(flow, self._own)))
            stirred = sum(stir for _, _, stir in self._steps) / RATE
            if len(self._steps) >= (SOONEST if stirred > STIR else LATEST):
                rows = self._rows(_pose(frame, self._own))
        self._time, self._picture = frame.time, picture
        return rows

    def finish(self) -> Series | None:
        """The rows still owed, at the end or where the person was lost."""
        return self._rows(self._pose) if self._steps else None

    def _rows(self, pose: Floats) -> Series:
        """The steps up to a new pose. The body gets there in step with the pixels' motion."""
        times, flows, speeds = zip(*self._steps, strict=True)
        stirs = np.array(speeds) + 1e-6
        shares = (stirs.cumsum() - stirs / 2) / stirs.sum()
        rows = [
            _row(self._pose + share * (pose - self._pose), flow)
            for share, flow in zip(shares, flows, strict=True)
        ]
        self._pose, self._steps = pose, []
        return Series(np.array(times), np.array(rows))


def _pose(frame: Frame, own: slice) -> Floats:
    """The middle of the shoulders, then each hand: x, y and the logit of being visible."""
    image = np.full((SIZE, SIZE, 3), 128, np.uint8)
    image[:, own] = frame.bgr()[:, own]
    rows = landmarks(image)
    pose = np.stack([rows[part].mean(axis=0) for part in (SHOULDERS, *HANDS)])
    if np.hypot(*(rows[NOSE, :2] - (SIZE / 2, SIZE / 2 - BODY.below * FACE))) > FACE:
        pose[:, 2] = -5  # This is a neighbour's body.
    return pose


def _stir(flow: Floats, own: slice) -> float:
    """The speed of what moves fastest in the space that the hands can be in."""
    part = flow[: SIZE * 3 // 8 : 2, own.start // 2 : own.stop // 2 : 2]
    return max(_fastest(part, 30) - 0.3, 0.0)


def _row(pose: Floats, flow: Floats) -> Floats:
    trunk = np.median(_around(flow, pose[0], 0.8), axis=(0, 1))
    row = []
    for hand in pose[1:]:
        # A hand that keeps its place on the body, or in the room, is still.
        near = _around(flow, hand, 0.5)
        speed = min(_fastest(near - trunk, 20), _fastest(near, 20))
        row += [(pose[0, 1] - hand[1]) / FACE, speed, hand[2]]
    return np.array(row)


def _around(flow: Floats, point: Floats, reach: float) -> Floats:
    half = round(reach * FACE / 2)
    x, y = (min(max(round(each / 2), half), len(flow) - half) for each in point[:2].tolist())
    return flow[y - half : y + half, x - half : x + half]


def _fastest(flow: Floats, count: int) -> float:
    """The speed that so many of these vectors reach."""
    return float(np.partition(np.hypot(flow[..., 0], flow[..., 1]).ravel(), -count)[-count])
