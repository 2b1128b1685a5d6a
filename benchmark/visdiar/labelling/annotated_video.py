"""The cameras side by side, with who is active and how surely, as in Gebre et al.'s figure 2."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from ..arrays import Floats, Pixels
from ..feature import Series
from ..media import Frame, frames, picture_size, write_video
from ..recording import Recording, View
from ..scores import Scores
from ..turns import Turns

RATE = 25
HEIGHT, LABEL = 360, 36
"""Pixels of the pictures, and of the names above them."""
ACTIVE, SILENT, DARK = (60, 220, 60), (235, 235, 235), (30, 30, 30)
"""Blue, green, red."""


def write_annotated(
    path: Path, recording: Recording, turns: Turns, confidence: Scores | None
) -> None:
    """A silent video. Without `confidence`, a bar is full or empty."""
    times, views = recording.edges(RATE)[:-1], recording.views()
    columns = [[p.name for p in recording.people if p.video == view] for view in views]
    people = [view.people or names for view, names in zip(views, columns, strict=True)]
    names = [name for shown in people for name in shown]
    active = turns.mask(times + 0.5 / RATE, names)
    levels = active.astype(float)
    if confidence:
        values = Series(confidence.times, confidence.values).at(times, hold=np.inf)
        for name, column in zip(confidence.people, np.nan_to_num(values).clip(0, 1).T, strict=True):
            if name in names:
                levels[:, names.index(name)] = column

    def painted() -> Iterator[Frame]:
        for step, images in enumerate(zip(*(_images(view, times) for view in views), strict=True)):
            parts = (
                part
                for image, shown in zip(images, people, strict=True)
                for part in np.array_split(image, len(shown), axis=1)
            )
            marked = map(_marked, parts, names, active[step], levels[step])
            yield Frame.from_bgr(np.hstack(list(marked)), times[step])

    write_video(path, painted())


def _images(view: View, times: Floats) -> Iterator[Pixels]:
    """The view at each time, `HEIGHT` pixels high; black while it has no picture."""
    width, height = view.box[2:] if view.box else picture_size(view.path)
    size = max(round(width * HEIGHT / height), 64), HEIGHT
    blank = np.zeros((HEIGHT, size[0], 3), np.uint8)
    stream, image = frames(view, times[0], times[-1] + 1e-3), blank
    coming, latest = next(stream, None), -np.inf
    for time in times:
        shown = None
        while coming and coming.time <= time + 1e-6:
            shown, latest, coming = coming, coming.time, next(stream, None)
        if shown:
            image = np.asarray(cv2.resize(shown.bgr(), size), np.uint8)
        yield image if coming or time - latest < 1 else blank


def _marked(part: Pixels, name: str, active: bool, level: float) -> Pixels:
    """One person's part of the picture, with their name, a bar, and a frame if they are active."""
    image, colour = np.pad(part, ((LABEL, 0), (0, 0), (0, 0))), ACTIVE if active else SILENT
    (height, width), top, bottom = image.shape[:2], LABEL + 14, LABEL + HEIGHT - 14
    cv2.putText(
        image, name, (12, LABEL - 10), cv2.FONT_HERSHEY_SIMPLEX, 0.7, colour, 1, cv2.LINE_AA
    )
    cv2.rectangle(image, (12, top), (28, bottom), DARK, cv2.FILLED)
    image[round(bottom - level * (bottom - top)) : bottom, 14:27] = colour
    if active:
        cv2.rectangle(image, (0, 0), (width - 1, height - 1), ACTIVE, 8)
    return image
