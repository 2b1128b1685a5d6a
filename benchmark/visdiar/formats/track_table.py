"""A table of face boxes: a time or a frame, a person, x, y, width and height."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..arrays import Floats
from ..errors import unknown
from ..inputs.tracks import GivenTracks, Track
from ..recording import Recording, View
from .spreadsheet import PERSON, RECORDING, Sheet, find_columns, read_sheet

_BOX = {"x": ("x", "left"), "y": ("y", "top"), "width": ("width", "w"), "height": ("height", "h")}
_ROLES = {
    "time": ("time", "timestamp", "t", "seconds"),
    "frame": ("frame", "frame number", "frame index"),
    "person": (*PERSON, "face", "track", "id"),
    "recording": RECORDING,
    **_BOX,
}


@dataclass(frozen=True)
class TrackTable(GivenTracks):
    """Boxes in pixels of the whole upright picture. Frames count decoded frames from 0."""

    def read(self, recording: Recording) -> dict[str, Track]:
        sheet = read_sheet(self.path, _is_header, "time or frame, person, x, y, width, height")
        columns = find_columns(sheet.header, _ROLES)
        if "recording" in columns and len(set(ids := sheet.texts(columns["recording"]))) > 1:
            if recording.id not in ids:
                raise unknown(f"recording in {self.path} named", recording.id, set(ids))
            sheet = sheet.only(id == recording.id for id in ids)
        clock = columns["time" if "time" in columns else "frame"]
        mark = sheet.decimal_mark([clock, *(columns[side] for side in _BOX)])
        if "time" in columns:
            times = np.array(sheet.seconds(clock, mark), float)
        else:
            times = _frame_times(sheet, sheet.numbers(clock, mark), recording.views()[0])
        boxes = np.column_stack([sheet.numbers(columns[side], mark) for side in _BOX])
        sheet.refuse(np.isinf(boxes).any(1) | (boxes[:, 2:] < 0).any(1), "this is no box.")
        boxes[np.isnan(boxes).any(1) | (boxes[:, 2:] == 0).any(1)] = np.nan

        rows = defaultdict(list)
        names = sheet.texts(columns["person"])
        for row in times.argsort(kind="stable").tolist():
            rows[names[row]].append(row)
        for own in rows.values():
            if (again := np.diff(times[own]) == 0).any():
                problem = "this person has a box at this time already. Remove one of the rows."
                raise sheet.error(own[again.argmax() + 1], problem)
        return {name: Track(times[own], boxes[own]) for name, own in sorted(rows.items())}


def _is_header(row: list[str]) -> bool:
    roles = find_columns(row, _ROLES)
    return roles.keys() >= {"person", *_BOX} and ("time" in roles or "frame" in roles)


def _frame_times(sheet: Sheet, numbers: Floats, view: View) -> Floats:
    times = _clock(view.path)
    sheet.refuse(
        ~np.isin(numbers, np.arange(len(times))),
        f"{view.path.name} has the frames 0 to {len(times) - 1}. Count frames from 0, "
        "or give a column of times.",
    )
    return times.take(numbers.astype(np.intp))


def _clock(video: Path) -> Floats:
    """The time of every frame. Some files stamp frames out of order, so the stamps are sorted."""
    from ..media import frames
    from ..media.container import opened, origin, packets, video_stream

    decoded = (frame.time for frame in frames(View(video)))
    first = next(decoded, 0.0)
    with opened(video) as container:
        stream, zero = video_stream(container), origin(container)
        stamps = [each.pts for each in packets(container, stream) if each.size]
        if not (stream and stream.time_base) or None in stamps or container.format.name == "avi":
            return np.array([first, *decoded])
        times: Floats = np.sort(np.array(stamps, float)) * float(stream.time_base) - zero
    if times[0] < first - 1e-6:
        # Frames before the first key frame, or before an edit, may never be decoded.
        with opened(video) as container:
            return times[-sum(1 for _ in container.decode(video_stream(container))) :]
    return times
