"""Which face is whose, in a picture that may also show empty seats, passers-by and posters.

A seat is where one person's face usually is, learnt from the moments that show a face for everyone.
Each face then goes to the nearest seat, so that nobody takes over the name of someone who left.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from .detection import Face
from .identities import Identity, identities, reading_order
from .tracklet import Tracklet

REACH = 2.0
"""How far from its seat a face may turn up, in face heights and doublings of size."""
SETTLED_SECONDS = 10.0
"""A face that stays so long may take a free seat from any distance."""
POSTER = 0.2
"""How much a face counts for until it has shown that it is alive."""


class Sighting(NamedTuple):
    face: Face
    """With the camera's motion taken out."""
    stay: float
    """Seconds for which it is known to be there."""
    alive: bool

    @property
    def standing(self) -> float:
        """The largest and most settled faces are taken for the people."""
        weight = 1 if self.alive else POSTER
        return weight * self.face.height * min(self.stay + 1, SETTLED_SECONDS)


class Seats:
    """Those of so many people, in a picture of this width."""

    def __init__(self, people: int, width: int) -> None:
        self._width, self._sums = width, np.zeros((people, 4))
        """Weighted sums of 1, x, y and height."""

    def learn(self, sightings: Sequence[Sighting]) -> None:
        """From the faces of one moment, if there are enough."""
        if len(sightings) >= len(self._sums):
            chosen = sorted(sightings, key=lambda each: each.standing)[-len(self._sums) :]
            faces = _as_listed([each.face for each in chosen])
            places = [(1, each.centre.real, each.centre.imag, each.height) for each in faces]
            self._sums += chosen[0].standing ** 2 * np.array(places)

    def match(self, sightings: Sequence[Sighting]) -> dict[int, int]:
        """The sighting of each person who has one, nearest pairs first."""
        pairs = []
        for person, (weight, x, y, height) in enumerate(self._sums.tolist()):
            for i, (face, stay, _) in enumerate(sightings):
                if not weight:
                    # Until everyone has been seen at once, they are taken to sit evenly spaced.
                    middle = (person + 0.5) / len(self._sums)
                    distance = abs(face.centre.real / self._width - middle)
                else:
                    distance = abs(face.centre - complex(x, y) / weight) / face.height
                    distance += abs(math.log2(face.height * weight / height))
                if distance <= REACH or stay >= SETTLED_SECONDS:
                    pairs.append((distance, person, i))
        matched: dict[int, int] = {}
        for _, person, i in sorted(pairs):
            if person not in matched and i not in matched.values():
                matched[person] = i
        return matched


def _as_listed(faces: list[Face]) -> list[Face]:
    """From left to right; or in reading order, if one is above another so that this is moot."""
    if any(abs((a.centre - b.centre).real) < a.height / 2 for a, b in combinations(faces, 2)):
        return [faces[i] for i in reading_order(faces)]
    return sorted(faces, key=lambda face: face.centre.real)


def seated(tracklets: Sequence[Tracklet], people: int, width: int) -> list[Identity | None]:
    """Each person's face, if it is ever seen.

    An identity goes to the seat that it holds for longest while the picture is fullest, so that it
    keeps its name in a close-up. Several may share a seat, at different times.
    """
    seconds: dict[tuple[int, int], dict[Identity, Sighting]] = defaultdict(dict)
    for identity in identities(tracklets):
        alive = not identity.poster
        for each in identity.tracklets:
            for second in range(int(each.start), int(each.end) + 1):
                seconds[each.shot, second][identity] = Sighting(
                    each.place, each.end - each.start, alive
                )
    seats = Seats(people, width)
    for present in seconds.values():
        seats.learn(list(present.values()))
    votes: Counter[tuple[Identity, int]] = Counter()
    for present in seconds.values():
        faces = list(present)
        for seat, i in seats.match(list(present.values())).items():
            votes[faces[i], seat] += 100 if len(faces) >= people else 1
    taken: list[Identity | None] = [None] * people
    placed = set()
    for (identity, seat), _ in votes.most_common():
        holder = taken[seat]
        free = [
            each for each in identity.tracklets if not (holder and holder.meets(Identity(each)))
        ]
        if free and identity not in placed:
            placed.add(identity)
            if holder:
                holder.add(*free)
            taken[seat] = holder or identity
    return taken
