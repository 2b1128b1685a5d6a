"""Which face is whose, in a picture that may also show empty seats, passers-by and posters.

A seat is where one person's face usually is, learnt from the moments that show a face for everyone.
Each face then goes to the nearest seat, so that nobody takes over the name of someone who left.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from visdiar import Floats, Series

WALKING = 0.5
"""Face heights per second. A face that crosses the picture faster is passing by."""
REACH = 2.0
"""How far from its seat a face may turn up, in face heights and doublings of size."""
SETTLED_SECONDS = 10.0
"""A face that stays so long may take a free seat from any distance."""


@dataclass(frozen=True)
class _Sighting:
    slot: int
    x: float
    height: float
    stay: float
    """Seconds for which its track is known to last."""


def seat(faces: Series, people: int, *, online: bool) -> Series:
    """One value per person, left to right, from rows of (track, x, height, value) per face.

    Lengths are in picture widths. If `online`, each row depends on no later one.
    """
    values = np.full((len(faces.times), people), np.nan)
    if not len(values):
        return Series(faces.times, values)
    rows = faces.values.reshape(len(values), -1, 4)
    stretches = list(_stretches(faces.times, rows, online))
    seats = _Seats(people)
    for _, sightings in [] if online else stretches:
        seats.learn(sightings)
    for stretch, sightings in stretches:
        if online:
            seats.learn(sightings)
        for person, slot in seats.match(sightings).items():
            values[stretch, person] = rows[stretch, slot, 3]
    return Series(faces.times, values)


def _stretches(
    times: Floats, rows: Floats, online: bool
) -> Iterator[tuple[slice, list[_Sighting]]]:
    """Up to a second of rows with the same tracks, and those of them that are not passing by."""
    tracks = np.nan_to_num(rows[..., 0], nan=-1).astype(int)
    changed = (tracks[1:] != tracks[:-1]).any(axis=1) | (np.diff(np.floor(times)) > 0)
    starts = [0, *(np.flatnonzero(changed) + 1).tolist()]
    spans = [slice(*span) for span in zip(starts, [*starts[1:], len(times)], strict=True)]
    seen = [
        [(slot, track) for slot, track in enumerate(tracks[span.start].tolist()) if track >= 0]
        for span in spans
    ]
    first: dict[int, tuple[int, int]] = {}
    last: dict[int, tuple[int, int]] = {}
    for span, visible in zip(spans, seen, strict=True):
        for slot, track in visible:
            first.setdefault(track, (span.start, slot))
            last[track] = span.stop - 1, slot
    for span, visible in zip(spans, seen, strict=True):
        sightings = []
        for slot, track in visible:
            _, x, height, _ = rows[span.start, slot].tolist()
            begin, end = first[track], (span.start, slot) if online else last[track]
            stay = float(times[end[0]] - times[begin[0]])
            if abs(rows[end][1] - rows[begin][1]) <= height * max(1, WALKING * stay):
                sightings.append(_Sighting(slot, x, height, stay))
        yield span, sightings


class _Seats:
    def __init__(self, people: int) -> None:
        self._sums = np.zeros((people, 3))
        """Weighted sums of 1, x and height."""

    def learn(self, sightings: list[_Sighting]) -> None:
        """Take the largest and most settled faces for the people, if there are enough."""
        people = len(self._sums)
        if len(sightings) >= people:
            standing = {s: s.height * min(s.stay + 1, SETTLED_SECONDS) for s in sightings}
            chosen = sorted(sightings, key=standing.__getitem__)[-people:]
            weight = min(standing[each] for each in chosen) ** 2
            self._sums += weight * np.array(sorted((1, each.x, each.height) for each in chosen))

    def match(self, sightings: list[_Sighting]) -> dict[int, int]:
        """The slot of each person who has a face, nearest pairs first."""
        pairs = []
        for person, (weight, x, height) in enumerate(self._sums.tolist()):
            for face in sightings:
                if not weight:
                    # Until everyone has been seen at once, they are taken to sit evenly spaced.
                    distance = abs(face.x - (person + 0.5) / len(self._sums))
                else:
                    distance = abs(face.x - x / weight) / face.height
                    distance += abs(math.log2(face.height * weight / height))
                if distance <= REACH or face.stay >= SETTLED_SECONDS:
                    pairs.append((distance, person, face.slot))
        slots: dict[int, int] = {}
        for _, person, slot in sorted(pairs):
            if person not in slots and slot not in slots.values():
                slots[person] = slot
        return slots
