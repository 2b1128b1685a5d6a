"""A picture of who sits where: every camera with the names on it, and a plan of the room."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from .. import media
from ..arrays import Pixels
from ..display.portraits import write_portraits
from ..display.sheets import HEIGHT, WIDTH, YELLOW, blank, fitted, label, sheet, tile, write_image
from ..errors import MediaError, Unsupported
from ..inputs.kinds import inputs_of
from ..recording import Point, Recording, View


def write_seating(recording: Recording, path: Path | str, title: str = "") -> None:
    """Write the picture at the recording's start. A camera whose file is missing is left grey.

    People who have been found are framed instead, at moments when they are seen.
    """
    if write_portraits(recording, Path(path)):
        return
    views = recording.views(*inputs_of("picture"))
    tiles = [
        _camera(file, [view for view in views if view.path == file], recording)
        for file in dict.fromkeys(view.path for view in views)
    ]
    if any(each.seat for each in recording.people):
        tiles.append(tile(_plan(recording), "From above (approximate)"))
    if not tiles:
        raise Unsupported(f"{recording.id} has neither cameras nor seats to draw.")
    heading = f"{recording.id} at {recording.start:.0f} s. {title}"
    write_image(Path(path), sheet(tiles, 4, heading))


def _camera(file: Path, views: Sequence[View], recording: Recording) -> Pixels:
    try:
        frame = next(media.frames(View(file), recording.start), None)
        state = "" if frame else " (ends earlier)"
    except MediaError:
        frame, state = None, " (unreadable)" if file.is_file() else " (missing)"
    image, factor = fitted(frame.bgr() if frame else blank())
    for view in views:
        left, top, width, height = 0.0, 0.0, float(image.shape[1]), float(image.shape[0])
        if view.box and frame:
            left, top, width, height = (factor * side for side in view.box)
            corners = (round(left), round(top)), (round(left + width) - 1, round(top + height) - 1)
            cv2.rectangle(image, *corners, YELLOW)
        names = view.people or ("screen",) * (view == recording.screen)
        row = min(top + height, image.shape[0]) - 12 - (0 if frame else 20 * views.index(view))
        for place, name in enumerate(names):
            label(image, name, left + width * (place + 0.5) / len(names), row, YELLOW)
    return tile(image, file.name + state)


def _plan(recording: Recording) -> Pixels:
    seats = {each.name: each.seat for each in recording.people if each.seat}
    others = {name.lstrip("@"): point for name, point in recording.landmarks.items()}
    # A close-up's camera stands on the table, where there is no room for its name.
    far = (*recording.views("side"), *recording.views("screen"))
    others |= {each.path.stem.rpartition(".")[2]: each.position for each in far if each.position}
    floor = np.array([*seats.values(), *others.values()])[:, :2]
    middle, span = (floor.max(axis=0) + floor.min(axis=0)) / 2, np.ptp(floor, axis=0)
    scale = min((WIDTH - 80) / max(span[0], 1), (HEIGHT - 40) / max(span[1], 1))

    def pixel(point: Point) -> tuple[float, float]:
        return WIDTH / 2 + scale * (point[0] - middle[0]), HEIGHT / 2 - scale * (
            point[1] - middle[1]
        )

    image = blank()
    for name, point in others.items():
        label(image, name, *pixel(point))
    for name, point in seats.items():
        label(image, name, *pixel(point), YELLOW)
    return image
