"""The cameras side by side, over a card for each person: their face, name and confidence."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np

from ..arrays import Bools, Floats, Pixels
from ..feature import Series
from ..media import Frame, frames, picture_size, write_video
from ..recording import Person, Recording, View
from ..scores import Scores
from ..turns import Turns

RATE = 25
HEIGHT, CARD, NARROWEST = 480, 56, 200
"""Pixels: the height of the pictures, the height of a card, and its least width."""
ACTIVE, SILENT, DARK = (60, 220, 60), (235, 235, 235), (30, 30, 30)
"""Blue, green, red."""


def write_annotated(
    path: Path, recording: Recording, turns: Turns, confidence: Scores | None
) -> None:
    """With the sound of the room, else of the first camera. Nothing is drawn over a face."""
    times = recording.edges(RATE)[:-1]
    cameras = list(dict.fromkeys(view.path for view in recording.views()))
    people = [*recording.people, *(Person(n) for n in turns.people if n not in recording.names)]
    names = [each.name for each in people]
    active = turns.mask(times + 0.5 / RATE, names)
    levels = active.astype(float)
    if confidence:
        values = Series(confidence.times, confidence.values).at(times, hold=np.inf)
        for name, column in zip(confidence.people, np.nan_to_num(values).clip(0, 1).T, strict=True):
            if name in names:
                levels[:, names.index(name)] = column
    sizes = np.array([picture_size(each) for each in cameras])
    factors = HEIGHT / sizes[:, 1]
    widths = np.maximum((sizes[:, 0] * factors).round(), 2).astype(int)
    boxes = np.full((len(times), len(people), 4), np.nan)
    for column, person in enumerate(people):
        if person.video and person.track:
            camera = cameras.index(person.video.path)
            boxes[:, column] = person.track.at(times) * factors[camera]
            boxes[:, column, 0] += widths[:camera].sum()

    def painted() -> Iterator[Frame]:
        streams = (_images(*each, times) for each in zip(cameras, widths.tolist(), strict=True))
        for step, images in enumerate(zip(*streams, strict=True)):
            image = _painted(np.hstack(images), names, boxes[step], active[step], levels[step])
            yield Frame.from_bgr(image, times[step])

    write_video(path, painted(), sound=recording.audio.path if recording.audio else cameras[0])


def _images(camera: Path, width: int, times: Floats) -> Iterator[Pixels]:
    """The camera's picture at each time, `HEIGHT` pixels high; black while it has none."""
    blank = np.zeros((HEIGHT, width, 3), np.uint8)
    stream, image = frames(View(camera), times[0], times[-1] + 1e-3), blank
    coming, latest = next(stream, None), -np.inf
    for time in times:
        shown = None
        while coming and coming.time <= time + 1e-6:
            shown, latest, coming = coming, coming.time, next(stream, None)
        if shown:
            image = np.asarray(cv2.resize(shown.bgr(), (width, HEIGHT)), np.uint8)
        yield image if coming or time - latest < 1 else blank


def _painted(
    clean: Pixels, names: Sequence[str], boxes: Floats, active: Bools, levels: Floats
) -> Pixels:
    columns = max(min(len(names), clean.shape[1] // NARROWEST), 1)
    width, rows = clean.shape[1] // columns, math.ceil(len(names) / columns)
    image = np.pad(clean, ((0, rows * CARD), (0, 0), (0, 0)))
    faces = [_part(box, 0) for box in boxes]
    for box in boxes[active & ~np.isnan(boxes[:, 0])]:
        down, across = _part(box, 0.25)
        corners = (across.start, down.start), (across.stop, down.stop)
        cv2.rectangle(image[:HEIGHT], *corners, ACTIVE, 3)
    for face in faces:  # One person's frame may cross another's face.
        image[:HEIGHT][face] = clean[face]
    for i, name in enumerate(names):
        top, left = HEIGHT + i // columns * CARD, i % columns * width
        card = image[top : top + CARD, left : left + width]
        card[:] = _card(width, name, clean[faces[i]], active[i], levels[i])
    return image


def _part(box: Floats, margin: float) -> tuple[slice, slice]:
    """The rows and columns of a box with a margin, as a share of its size. Empty if it is NaN."""
    corner, size = np.nan_to_num(box).reshape(2, 2)
    (left, top), (right, bottom) = (
        np.array([corner - margin * size, corner + (1 + margin) * size])
        .clip(0)
        .astype(int)
        .tolist()
    )
    return slice(top, bottom), slice(left, right)


def _card(width: int, name: str, face: Pixels, active: bool, level: float) -> Pixels:
    """Green while they are active. The bar is the system's confidence."""
    card = np.zeros((CARD, max(width, NARROWEST), 3), np.uint8)
    card[2:-2, 2:-2], ink = (ACTIVE, DARK) if active else (DARK, SILENT)
    if face.size:
        card[6:-6, 6:42] = cv2.resize(face, (36, CARD - 12), interpolation=cv2.INTER_AREA)
    cv2.putText(card, name, (50, 27), cv2.FONT_HERSHEY_SIMPLEX, 0.7, ink, 1, cv2.LINE_AA)
    card[38:46, 50 : 50 + round(level * (width - 60))] = ink
    return card[:, :width]
