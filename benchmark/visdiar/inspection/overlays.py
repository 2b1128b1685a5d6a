"""What the features see, drawn over the video by the painters under `visdiar.overlays`."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from .. import media, registry
from ..arrays import Floats, Pixels
from ..display.sheets import IMAGES, WIDTH, blank, sheet, tile, write_image
from ..errors import InputError, MissingData, Unsupported, some
from ..inputs.kinds import inputs_of
from ..media.writing import SUFFIXES
from ..recording import Recording, View

RATE = 25
"""Frames per second of a video."""
COLUMNS = 3
"""Moments on a contact sheet."""


def write_overlay(
    recording: Recording,
    path: Path | str,
    seconds: float = 20.0,
    title: str = "",
    painter: str | None = "",
) -> None:
    """Paint a recording's first `seconds`: a video or, if `path` is an image, a contact sheet.

    `painter` names a registered one, or is empty for the default. With None, the cameras are shown
    as they are.
    """
    path, painter = Path(path), registry.default("overlay") if painter == "" else painter
    if path.suffix.lower() not in (*IMAGES, *SUFFIXES):
        raise InputError(f"Cannot write {path}: end its name in {', '.join(IMAGES + SUFFIXES)}.")
    if not recording.views(*inputs_of("picture")):
        raise Unsupported(f"{recording.id} has no video to draw on.")
    if not (
        views := [each for each in recording.views(*inputs_of("picture")) if each.path.is_file()]
    ):
        raise MissingData(
            f"{recording.id} has no video here to draw on: {some(recording.files())}."
        )
    last = min(recording.end, max(media.duration(each.path) for each in views))
    start, end = recording.start, min(recording.start + seconds, last)
    if not start < end:
        raise InputError(
            f"Nothing to draw from {start:g} s on: {recording.id} ends at {last:.1f} s."
        )

    heading = f"{recording.id}. {title}"
    if path.suffix.lower() in IMAGES:
        times = np.linspace(start, end, COLUMNS + 1)[1:]
        tiles = [each for view in views for each in _tiles(recording, view, painter, times)]
        write_image(path, sheet(tiles, COLUMNS, heading))
    else:
        times = np.arange(start, end, 1 / RATE)
        moments = zip(*(_tiles(recording, view, painter, times) for view in views), strict=True)
        sheets = (sheet(each, 2 if painter else 4, heading) for each in moments)
        media.write_video(path, map(media.Frame.from_bgr, sheets, times))


def _tiles(
    recording: Recording, view: View, painter: str | None, times: Floats
) -> Iterator[Pixels]:
    """The picture at each time. A painter sees every frame, since features have state."""
    paint = registry.load("overlay", painter)(recording, view) if painter else None
    width = 2 * WIDTH if painter else WIDTH  # A painter sets two panels side by side.
    frames = media.frames(view, recording.start, times[-1] + 1 / RATE)
    latest, upcoming, image = None, next(frames, None), blank()
    for time in times:
        while upcoming and upcoming.time < time + 0.5 / RATE:
            latest, upcoming = upcoming, next(frames, None)
            image = paint(latest) if paint else image
        if latest is None or (upcoming is None and time - latest.time > 1):
            image = blank()  # This camera has not started, or has stopped.
        elif paint is None:
            image = latest.bgr()
        yield tile(image, f"{', '.join(view.people) or view.path.name}  {time:.1f} s", width)
