"""The two AVA protocols. Each function takes the data search path."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from visdiar import (
    Example,
    Floats,
    GivenTracks,
    Microphone,
    Paper,
    Protocol,
    PublishedRow,
    Recording,
    Settings,
    Track,
    Turns,
    View,
    leave_one_group_out,
)
from visdiar.formats import AvaFace, read_ava_labels
from visdiar.scoring import union

from ..folders import partial_copy
from .films import Films

MOST_FACES = 6
"""In one recording. Systems that model a conversation expect a few people."""
LEAD = 0.005
"""Seconds. Times are rounded to 0.01 s, so a frame can begin this long before its label."""

PUBLISHED = Paper(
    "Each system's README",
    "validation mAP",
    "ava/val",
    (
        PublishedRow("TalkNet", {"ap": 92.3}),
        PublishedRow("Light-ASD", {"ap": 94.06}),
        PublishedRow("LR-ASD", {"ap": 94.45}),
    ),
    note="These were trained on AVA's training films.",
)


def val(roots: Sequence[Path]) -> Protocol:
    """AVA-ActiveSpeaker: given face tracks in the validation films; ranked by average precision."""
    return replace(_protocol(roots, "val", 33), paper=PUBLISHED)


def train(roots: Sequence[Path]) -> Protocol:
    """AVA-ActiveSpeaker: the training films, for --train."""
    return _protocol(roots, "train", 120)


@dataclass(frozen=True)
class Faces(GivenTracks):
    """Some of the tracks in a film's file of labels."""

    ids: tuple[str, ...]

    def read(self, recording: Recording) -> dict[str, Track]:
        film = recording.views()[0].path
        tracks = _tracks(self.path, film, self.path.stat().st_mtime_ns, film.stat().st_mtime_ns)
        return {id: tracks[id] for id in self.ids}


@lru_cache(maxsize=2)
def _tracks(labels: Path, film: Path, *_modified: int) -> dict[str, Track]:
    from visdiar.media import picture_size

    size, tracks = np.tile(picture_size(film), 2), {}
    for face in read_ava_labels(labels, boxes=True).by_face():
        times, once = np.unique(face.times, return_index=True)
        boxes = face.boxes[once] * size
        boxes[:, 2:] -= boxes[:, :2]
        boxes[(boxes[:, 2:] <= 0).any(axis=1)] = np.nan
        tracks[face.id] = Track(times, boxes)
    return tracks


def _protocol(roots: Sequence[Path], split: str, whole: int) -> Protocol:
    films = Films(roots, f"ava/{split}")
    labels = films.labels(split)
    examples = [
        _example(f"{id}_{number:03}", id, films.film(id), file, faces)
        for id, file in labels.items()
        for number, faces in enumerate(_scenes(list(read_ava_labels(file).by_face())))
    ]
    return Protocol(
        films.protocol,
        leave_one_group_out(examples, most=10),
        settings=Settings(scorer="ava"),
        metric="ap",
        description=f"The face tracks of AVA-ActiveSpeaker's {split} films. A "
        "recording is a few tracks that overlap in time. Systems train on the other films.",
        licence=films.licence,
        caveat=partial_copy(len(labels), whole, "films"),
        restricted=False,
        source=films,
    )


def _scenes(faces: Sequence[AvaFace]) -> Iterator[list[AvaFace]]:
    """Runs of tracks that overlap in time."""
    scene: list[AvaFace] = []
    for face in sorted(faces, key=lambda each: (each.times[0], each.id)):
        if scene and (len(scene) == MOST_FACES or all(e.times[-1] < face.times[0] for e in scene)):
            yield scene
            scene = []
        scene.append(face)
    yield scene


def _example(id: str, film: str, video: Path, labels: Path, faces: Sequence[AvaFace]) -> Example:
    names = tuple(each.id for each in faces)
    starts = np.concatenate([each.times for each in faces])
    ends = np.concatenate([_ends(each.times) for each in faces])
    who = np.arange(len(faces)).repeat([len(each.times) for each in faces])
    speaking = np.concatenate([each.values for each in faces]) > 0
    recording = Recording(
        id,
        (),
        start=max(float(starts.min()) - LEAD, 0.0),
        end=float(ends.max()),
        cameras=(View(video),),
        audio=Microphone(video),
        tracks=Faces(labels, names),
    )
    return Example(
        recording,
        Turns.from_arrays(starts[speaking], ends[speaking], who[speaking], names).fill_gaps(0),
        union(np.column_stack((starts, ends))),
        group=film,
        meeting=film,
        covered=Turns.from_arrays(starts, ends, who, names),
    )


def _ends(times: Floats) -> Floats:
    """A label lasts until the next; before a gap and at the end, for a usual step."""
    steps = np.diff(times)
    usual = round(float(np.median(steps)), 2) if len(steps) else 0.04
    ends: Floats = np.append(times[1:], np.inf)
    return np.where(ends - times > 2.5 * usual, times + usual, ends)
