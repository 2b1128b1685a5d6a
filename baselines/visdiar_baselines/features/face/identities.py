"""Which tracklets show one person, and the order in which people are listed."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise

import numpy as np

from visdiar import Track

from .appearance import ALIKE, ALIKE_IN_PLACE, Looks, unlikeness
from .detection import Face
from .tracking import LOST_SECONDS
from .tracklet import Tracklet

PLACE = 1.5
"""Face heights from where a face was lost, within which it is expected back."""
GLIMPSE = 3
"""Detections in a row below which a face may be a mistake, unless the video is as short."""
WATCHED = 12
"""Detections after which a face that has never changed is a poster."""


class Identity:
    """One person's tracklets, of which no two are seen at once."""

    def __init__(self, tracklet: Tracklet) -> None:
        self.shots: dict[int, list[Tracklet]] = defaultdict(list)
        self.looks = Looks()
        self.add(tracklet)

    @property
    def tracklets(self) -> list[Tracklet]:
        every = (each for shot in self.shots.values() for each in shot)
        return sorted(every, key=lambda each: each.start)

    @property
    def detections(self) -> int:
        return sum(each.detections for shot in self.shots.values() for each in shot)

    @property
    def poster(self) -> bool:
        tracklets = self.tracklets
        watched = max(each.detections for each in tracklets) >= WATCHED
        return watched and not any(each.alive for each in tracklets)

    def add(self, *tracklets: Tracklet) -> None:
        for each in tracklets:
            self.shots[each.shot].append(each)
            self.looks.merge(each.looks)

    def meets(self, other: "Identity") -> bool:
        """Whether the two are ever seen at once."""
        for shot, theirs in other.shots.items():
            if ours := self.shots.get(shot):
                both = sorted(ours + theirs, key=lambda each: each.start)
                if any(a.end >= b.start for a, b in pairwise(both)):
                    return True
        return False

    def track(self) -> Track:
        """Its tracklets in one, with a box while it is briefly hidden, and NaN at other breaks."""
        tracklets = self.tracklets
        parts = [tracklets[0].track(np.zeros(2, np.float32))]
        for before, after in pairwise(tracklets):
            assert parts[-1].scene is not None
            part = after.track(scene := parts[-1].scene[-1])
            near = before.shot == after.shot and before.last.apart(after.first) <= PLACE
            hidden = near and after.start - before.end <= LOST_SECONDS
            shares = np.linspace(0, 1, 2 + int((after.start - before.end) / 0.2) if hidden else 3)[
                1:-1
            ]
            boxes = parts[-1].boxes[-1] + shares[:, None] * (part.boxes[0] - parts[-1].boxes[-1])
            gap = Track(
                before.end + shares * (after.start - before.end),
                np.where(hidden, boxes, np.nan).astype(np.float32),
                np.full((len(shares), 5, 2), np.nan, np.float32),
                np.tile(scene, (len(shares), 1)),
            )
            parts += [gap, part]
        columns = zip(*((p.times, p.boxes, p.points, p.scene) for p in parts), strict=True)
        return Track(*map(np.concatenate, columns))


def identities(tracklets: Sequence[Tracklet]) -> list[Identity]:
    """Everyone but passers-by and glimpses. The fullest shots, which tell most apart, go first."""
    shots = [_in_place(list(shot)) for _, shot in groupby(tracklets, lambda each: each.shot)]
    drafts: list[Identity] = []
    for faces in sorted(
        shots, key=lambda faces: -sum(each.detections >= GLIMPSE for each in faces)
    ):
        _match(faces, drafts)
    # A person's look widens with each shot, and may by now take in a pose that was left apart.
    people: list[Identity] = []
    _match(drafts, people)
    least = min(GLIMPSE, max((each.detections for each in tracklets), default=0))
    return [
        person
        for person in people
        if any(each.detections >= least and not each.passing for each in person.tracklets)
    ]


def _in_place(shot: list[Tracklet]) -> list[Identity]:
    """Join each tracklet of a shot to one that was lost at that place."""
    lost: list[tuple[Tracklet, Identity]] = []
    for tracklet in shot:
        near = [
            (float(unlikeness(tracklet.looks.mean, person.looks.mean)), i)
            for i, (last, person) in enumerate(lost)
            if last.end < tracklet.start
            and not last.replaced
            and last.last.apart(tracklet.first) <= PLACE
        ]
        if near and min(near)[0] <= ALIKE_IN_PLACE:
            person = lost.pop(min(near)[1])[1]
            person.add(tracklet)
        else:
            person = Identity(tracklet)
        lost.append((tracklet, person))
    return [person for _, person in lost]


def _match(faces: list[Identity], people: list[Identity]) -> None:
    """Give these faces to the people, the most alike first, or add them as new."""
    faces = sorted(faces, key=lambda each: -each.detections)
    looks = np.array([each.looks.mean for each in faces])
    left = dict(enumerate(faces))
    offers = list(people)
    while left:
        pairs = [
            (distance, i, k)
            for k, person in enumerate(offers)
            for i, distance in enumerate(unlikeness(person.looks.mean, looks).tolist())
            if distance <= ALIKE
        ]
        for _, i, k in sorted(pairs):
            if i in left and not offers[k].meets(left[i]):
                offers[k].add(*left.pop(i).tracklets)
        offers = [left.pop(min(left))] if left else []
        people += offers


def in_reading_order(people: Iterable[Identity]) -> list[Identity]:
    """As they sit in the fullest shot. Those who are not in it follow, shot by shot."""
    shots: dict[int, dict[Identity, Face]] = defaultdict(dict)
    for person in people:
        for shot, tracklets in person.shots.items():
            shots[shot][person] = max(tracklets, key=lambda each: each.detections).place
    order: dict[Identity, None] = {}
    for _, places in sorted(shots.items(), key=lambda shot: (-len(shot[1]), shot[0])):
        present = list(places)
        order |= dict.fromkeys(present[i] for i in reading_order(list(places.values())))
    return list(order)


def reading_order(faces: Sequence[Face]) -> list[int]:
    """The faces' indices by rows, then from left to right.

    Rows are parted by a gap of a face's height. One person who stands beside others is no row.
    """
    x, y = [each.centre.real for each in faces], [each.centre.imag for each in faces]
    down, height = np.argsort(y), float(np.median([each.height for each in faces]))
    bands = np.split(down, np.flatnonzero(np.diff(np.take(y, down)) > height) + 1)
    rows: list[list[int]] = []
    for band in (sorted(each.tolist(), key=x.__getitem__) for each in bands):
        if rows and max(x[band[0]] - x[rows[-1][-1]], x[rows[-1][0]] - x[band[-1]]) > height:
            band = sorted(rows.pop() + band, key=x.__getitem__)
        rows.append(band)
    return [i for row in rows for i in row]
