"""Each person's lip activity: along their track, or that of the face in their seat."""

import math
from array import array
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from visdiar import Extractor, Feature, Floats, Frame, Recording, Series, Track, View, extract

from .face.articulation import LONGEST_STEP, Mouths
from .face.articulation import STEP as STEP
from .face.flow import Pyramid
from .face.landmarks import TrackedFaces
from .face.seating import Seats, Sighting, seated
from .face.tracking import FaceTracker
from .face.tracklet import Tracklet


@dataclass(frozen=True)
class LipMotion(Feature):
    """The activity of each of the people who sit in a picture. NaN without a face."""

    people: int
    online: bool = False
    """Whether it is also decided without the future which face is whose."""

    def extractor(self) -> Extractor:
        return _Online(self.people) if self.online else _Offline(self.people)


@dataclass(frozen=True)
class TrackedLipMotion(Feature):
    """Rows of a track's index and its activity. `tracks` are in pixels of the frames."""

    tracks: tuple[Track, ...]

    def extractor(self) -> Extractor:
        return _Tracked(self.tracks)


def lip_features(recording: Recording, *, online: bool = False) -> list[tuple[View, Feature]]:
    """The features that `lip_activity` extracts."""
    return [(view, feature) for view, feature, _ in _sources(recording, online)]


def lip_activity(recording: Recording, times: Floats, *, online: bool = False) -> Floats:
    """Each person's activity just before each time: shape (times, people), NaN without a face.

    If `online`, which face is whose is also decided without the future.
    """
    activity = np.full((len(times), len(recording.people)), np.nan)
    columns = {name: i for i, name in enumerate(recording.names)}
    for view, feature, names in _sources(recording, online):
        series = extract(recording, view, feature)
        for i, name in enumerate(names):
            if name in columns and len(series.times):
                tracked = isinstance(feature, TrackedLipMotion)
                own = (series.values[:, 0] == i, 1) if tracked else (slice(None), i)
                rows = Series(series.times[own[0]], series.values[own][:, None])
                activity[:, columns[name]] = rows.at(times, hold=LONGEST_STEP)[:, 0]
    return activity


def _sources(recording: Recording, online: bool) -> Iterator[tuple[View, Feature, tuple[str, ...]]]:
    """One feature for each picture, with the names of the people in its rows."""
    tracks: dict[View, dict[str, Track]] = defaultdict(dict)
    sitting: dict[View, list[str]] = defaultdict(list)
    for person in recording.people:
        if (view := person.video) and person.track:
            tracks[view.whole][person.name] = person.track.scaled(view.scale)
        elif view:
            sitting[view].append(person.name)
    for view, own in tracks.items():
        yield view, TrackedLipMotion(tuple(own.values())), tuple(own)
    for view, names in sitting.items():
        listed = view.people or tuple(names)
        yield view, LipMotion(len(listed), online), listed


class _Tracked:
    def __init__(self, tracks: tuple[Track, ...]) -> None:
        self._faces, self._mouths = TrackedFaces(tracks), Mouths[int]()
        self._seen: set[int] = set()
        self._rows = array("d")

    def __call__(self, frame: Frame) -> None:
        if self._mouths.due(frame.time):
            picture = Pyramid(frame)
            activity = self._mouths(picture, self._faces(picture))
            gone, self._seen = dict.fromkeys(sorted(self._seen), math.nan), set(activity)
            for track, value in (gone | activity).items():
                self._rows.extend((frame.time, track, value))

    def finish(self) -> Series:
        rows = np.array(self._rows).reshape(-1, 3)
        return Series(rows[:, 0], rows[:, 1:])


class _Seated:
    def __init__(self, people: int) -> None:
        self._people, self._tracker, self._mouths = people, FaceTracker(people), Mouths[Tracklet]()

    def _activity(self, frame: Frame) -> dict[Tracklet, float] | None:
        """That of each face in view, at the end of a step."""
        if not self._mouths.due(frame.time):
            return None
        picture = Pyramid(frame)
        return self._mouths(picture, {each: each.face for each in self._tracker(picture)})


class _Online(_Seated):
    _seats: Seats | None = None

    def __call__(self, frame: Frame) -> Floats | None:
        if (activity := self._activity(frame)) is None:
            return None
        faces = [each for each in activity if not each.passing]
        sightings = [Sighting(each.last, each.end - each.start, each.alive) for each in faces]
        self._seats = self._seats or Seats(self._people, frame.luma.shape[1])
        self._seats.learn(sightings)
        row = np.full(self._people, np.nan)
        for seat, i in self._seats.match(sightings).items():
            row[seat] = activity[faces[i]]
        return row


class _Offline(_Seated):
    def __init__(self, people: int) -> None:
        super().__init__(people)
        self._times, self._width = array("d"), 0
        self._rows: dict[Tracklet, array[float]] = defaultdict(lambda: array("f"))

    def __call__(self, frame: Frame) -> None:
        if (activity := self._activity(frame)) is not None:
            for tracklet, value in activity.items():
                self._rows[tracklet].extend((len(self._times), value))
            self._times.append(frame.time)
            self._width = frame.luma.shape[1]

    def finish(self) -> Series:
        values = np.full((len(self._times), self._people), np.nan)
        for seat, person in enumerate(seated(self._tracker.tracklets, self._people, self._width)):
            for tracklet in person.tracklets if person else ():
                steps, activity = np.reshape(self._rows[tracklet], (-1, 2)).T
                values[steps.astype(int), seat] = activity
        return Series(np.array(self._times), values)
