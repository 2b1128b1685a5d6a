"""Giving a recording its people and their faces, from the finder or from given tracks."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..errors import InputError, some
from ..inputs.tracks import Crop, Track
from ..protocol import Example
from ..recording import Person, Recording, View
from ..scores import Scores
from ..system import Finder
from .cache.steps import cached

UNSEEN = Track(np.empty(0), np.empty((0, 4)))


@cached
def found_tracks(finder: type[Finder], view: View, start: float, end: float) -> Sequence[Track]:
    tracks = list(finder().find(view, start, end))
    if view.people and len(tracks) != len(view.people):
        raise InputError(f"the finder gave {len(tracks)} tracks for {len(view.people)} people")
    return tracks


@cached
def activity(finder: type[Finder], recording: Recording) -> Scores:
    return finder().activity(recording)


def searched_views(recording: Recording) -> list[View]:
    """The views for the finder, each with the people that the dataset puts there."""
    if recording.cameras:
        return list(recording.cameras)
    return [
        replace(
            view, people=view.people or tuple(p.name for p in recording.people if p.video == view)
        )
        for view in recording.views()
    ]


def with_found(recording: Recording, found: Sequence[Sequence[Track]], framing: Crop) -> Recording:
    """The recording, given the tracks of each of its `searched_views`."""
    pairs = list(zip(searched_views(recording), found, strict=True))
    if not recording.cameras:
        tracks = {k: v for view, own in pairs for k, v in zip(view.people, own, strict=True)}
        return _tracked(recording, tracks)
    faces = ((view, track) for view, own in pairs for track in own)
    people = (
        _followed(Person(f"person{i}", view), t, framing) for i, (view, t) in enumerate(faces, 1)
    )
    return replace(recording, people=tuple(people), cameras=())


def with_given(recording: Recording, framing: Crop) -> Recording:
    """The recording with its file of tracks read."""
    assert recording.tracks
    tracks, names = recording.tracks.read(recording), recording.names
    if tracks and names and tracks.keys().isdisjoint(names):
        raise InputError(
            f"{recording.tracks.path} has tracks of {some(tracks)}, but the people are "
            f"{some(names)}. Use the same names"
        )
    if not recording.cameras:
        return replace(_tracked(recording, tracks), tracks=None)
    # Given boxes are often drawn afresh in every frame, and their jitter would pass for motion.
    framing = replace(framing, steady=Crop.steady)
    people = (
        _followed(
            replace(person, video=recording.cameras[0]), tracks.get(person.name, UNSEEN), framing
        )
        for person in recording.people or map(Person, tracks)
    )
    return replace(recording, people=tuple(people), cameras=(), tracks=None)


def renamed_to_faces(example: Example, scores: Scores) -> Example:
    """A training example in whose reference each speaker has the name of the face that speaks."""
    from scipy.optimize import linear_sum_assignment

    reference, known = example.reference, np.ma.masked_invalid(scores.values)
    # Being unseen counts against a face. Being restless throughout counts only half for it.
    lift = (known - (known.mean() + known.mean(axis=0)) / 2).filled(-(known.std() or 0.0))
    active = (
        reference.mask(scores.times, reference.people) & example.is_scored(scores.times)[:, None]
    )
    rows, columns = linear_sum_assignment(active.T @ np.nan_to_num(lift), maximize=True)
    names = {name: f"{name} (unseen)" for name in reference.people}
    names |= {reference.people[i]: scores.people[j] for i, j in zip(rows, columns, strict=True)}
    return replace(example, reference=reference.renamed(names), gaze={})


def _tracked(recording: Recording, tracks: Mapping[str, Track]) -> Recording:
    people = (
        replace(p, track=tracks.get(p.name, UNSEEN)) if p.video else p for p in recording.people
    )
    return replace(recording, people=tuple(people))


def _followed(person: Person, track: Track, framing: Crop) -> Person:
    person = replace(person, track=track)
    return replace(person, video=person.face(framing))
