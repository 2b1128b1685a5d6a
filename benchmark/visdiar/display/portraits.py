"""Pictures that show which face has which name."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np

from .. import media
from ..arrays import Floats, Pixels
from ..recording import Person, Recording, View
from .sheets import YELLOW, fitted, label, sheet, tile, write_image

MOMENTS = 200
"""Times at which a frame is considered."""


def write_portraits(recording: Recording, path: Path) -> Path | None:
    """Write `named_faces` as one picture and return its path, if anyone's face is seen."""
    if tiles := list(named_faces(recording)):
        write_image(path, sheet(tiles, 2, f"The people in {recording.id}"))
    return path if tiles else None


def named_faces(recording: Recording, size: tuple[int, int] = (768, 432)) -> Iterator[Pixels]:
    """Tiles in which everyone with a track is framed and named: as few frames as show them all."""
    for camera in dict.fromkeys(p.video.whole for p in recording.tracked if p.video):
        people = [p for p in recording.tracked if p.video and p.video.whole == camera]
        for time, boxes in _moments(people):
            if (frame := next(media.frames(View(camera.path), time), None)) is None:
                continue
            image, factor = fitted(frame.bgr(), *size)
            for person, box in zip(people, boxes * factor, strict=True):
                if not math.isnan(box[0]):
                    x, y, width, height = box.round().astype(int).tolist()
                    cv2.rectangle(image, (x, y), (x + width, y + height), YELLOW, 2)
                    label(image, person.name, x + width / 2, y + height + 14, YELLOW)
            yield tile(image, f"{camera.path.name} at {time:.1f} s", *size)


def _moments(people: Sequence[Person]) -> Iterator[tuple[float, Floats]]:
    """Times with everyone's box then. Each shows the most of those who have not been shown."""
    tracks = [each.track for each in people if each.track]
    seen = [track.times[~np.isnan(track.boxes[:, 0])] for track in tracks]
    times = np.unique(np.concatenate([each[:: len(each) // MOMENTS + 1] for each in seen]))
    boxes = np.stack([track.at(times) for track in tracks], axis=1)
    unshown = ~np.isnan(boxes[..., 0])
    while unshown.any():
        counts = unshown.sum(axis=1)
        best = np.flatnonzero(counts == counts.max())
        middle = best[len(best) // 2]
        yield float(times[middle]), boxes[middle]
        unshown = unshown & ~unshown[middle]
