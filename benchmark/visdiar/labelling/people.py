"""Giving the faces that were found the names that the user has given."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..errors import some
from ..protocol import Example
from ..recording import Person, Recording, View
from ..running import Outputs, Runner
from ..running.people import UNSEEN
from ..scoring import Settings, tally_recording
from ..turns import Turns


def is_counted(recording: Recording) -> bool:
    """Whether it says who is in each camera but not where, as those of `sessions` do."""
    return any(view.people for view in recording.cameras)


def find_people(runner: Runner, recordings: Sequence[Recording], needs_faces: bool) -> Outputs:
    """`Runner.find`, with counted people named in reading order.

    A camera with too few faces fails its recording, which keeps the faces as they were found. If it
    has none, or the system does without them, its people are taken to sit side by side.
    """
    found = runner.find(
        [
            replace(each, people=(), cameras=tuple(view.whole for view in each.cameras))
            if is_counted(each)
            else each
            for each in recordings
        ]
    )
    for recording in recordings:
        if (seen := found.recordings.get(id := recording.id)) is None:
            continue
        if not seen.people and not recording.people:
            found.failures[id] = (
                "no face was found. If people sit side by side in it, say how many with --people."
            )
        people: list[Person] = []
        for view in recording.cameras if is_counted(recording) else ():
            faces = [p for p in seen.people if p.video and p.video.whole == view.whole]
            count = f"{view.path.name} shows {len(faces)} faces for {len(view.people)} people"
            if len(faces) >= len(view.people):
                people += _named(faces, view, seen)
                if len(faces) > len(view.people):
                    found.notes.append(f"{count}. The largest and longest seen were named.")
            elif _in_row(listed := _listed(runner, seen, view)):
                people += listed
            elif faces and needs_faces:
                found.failures[id] = (
                    f"{count} ({some(view.people)}). Give --people only those who are seen, "
                    "or leave it out."
                )
            else:
                people += listed
                found.notes.append(f"{count}, so they are taken to sit side by side.")
        if people and id not in found.failures:
            found.recordings[id] = replace(seen, people=tuple(people))
    return found


def named_after(example: Example, turns: Turns, annotated: Sequence[str]) -> Recording:
    """Its recording, in which each annotated name goes to the person whose `turns` fit it best."""
    recording = example.recording
    tally = tally_recording(example.reference, turns, example.scored, Settings(), named=False)
    names = {each.label: each.name for each in tally.people if each.label and each.name}
    others = [name for name in recording.names if name not in names]
    names |= dict(zip(others, (n for n in annotated if n not in names.values()), strict=False))
    names |= {n: f"{n} (not annotated)" for n in others if n not in names and n in annotated}
    return _renamed(recording, names)


def _named(faces: Sequence[Person], view: View, recording: Recording) -> Iterator[Person]:
    """People in one row keep the whole picture, which motion systems divide among them."""
    times = np.linspace(recording.start, recording.end, 1000)
    prominence = np.array([np.nansum((each.track or UNSEEN).at(times)[:, 3]) for each in faces])
    kept = np.sort(np.argsort(-prominence, kind="stable")[: len(view.people)])
    shared = len(kept) == len(faces) and _in_row(faces)
    for name, face in zip(view.people, (faces[i] for i in kept), strict=True):
        assert face.video
        yield replace(
            face, name=name, video=view if shared else replace(face.video, people=(name,))
        )


def _listed(runner: Runner, recording: Recording, view: View) -> Sequence[Person]:
    """Its people from left to right. Told their number, the finder looks harder for them."""
    alone = replace(recording, people=tuple(Person(name, view) for name in view.people))
    return runner.find([alone]).recordings.get(alone.id, alone).people


def _in_row(people: Sequence[Person]) -> bool:
    boxes = [(each.track or UNSEEN).boxes for each in people]
    if any(np.isnan(each).all() for each in boxes):
        return False
    x, y, width, height = np.array([np.nanmedian(each, axis=0) for each in boxes]).T
    return bool(np.ptp(y) < 1.5 * height.max() and (np.diff(x) > width[:-1]).all())


def _renamed(recording: Recording, names: Mapping[str, str]) -> Recording:
    people = tuple(replace(each, name=names.get(each.name, each.name)) for each in recording.people)
    return replace(recording, people=people).mapped(
        lambda view: replace(view, people=tuple(names.get(name, name) for name in view.people)),
        lambda microphone: microphone,
    )
