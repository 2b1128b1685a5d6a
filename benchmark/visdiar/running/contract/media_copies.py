"""Copies of a recording's media, whole or cut short, for the contract checks."""

import shutil
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

import numpy as np

from ...arrays import Floats
from ...inputs.kinds import inputs_of
from ...media.container import opened, origin, packets, video_stream
from ...recording import Person, Recording
from ..degraded_media import Copies

SOUND_STEP = 0.01
"""Seconds between the places where a recording without video is cut."""


def relocated(recording: Recording, folder: Path) -> Recording:
    """The recording with its files copied into a folder, where nothing lies beside them."""
    copies = {path: folder / f"{i}{path.suffix}" for i, path in enumerate(recording.files())}
    for path, copy in copies.items():
        shutil.copyfile(path, copy)
    return recording.mapped(
        lambda view: replace(view, path=copies[view.path]),
        lambda microphone: replace(microphone, path=copies[microphone.path]),
    )


def cut_points(recording: Recording) -> Floats:
    """The times at which a cut removes something more: those of the frames of every camera."""
    paths = {view.path for view in recording.views(*inputs_of("picture"))}
    times = np.unique([time for path in paths for time in _stamps(path, recording.end)])
    inside: Floats = times[times > recording.start] - 1e-6  # So that rounding keeps no frame.
    return inside if len(inside) else recording.edges(1 / SOUND_STEP)


def _stamps(path: Path, end: float) -> list[float]:
    with opened(path) as container:
        zero, read = origin(container), packets(container, video_stream(container))
        stamps = ((each.dts if each.pts is None else each.pts, each.time_base) for each in read)
        times = (float(stamp * unit) - zero for stamp, unit in stamps if stamp is not None)
        return list(takewhile(lambda time: time < end, times))


def cut_short(recording: Recording, end: float, folder: Path) -> Recording:
    """The recording as if everything had been switched off at `end`, in lossless new files."""
    copies = Copies(replace(recording, end=end), folder, everything=True)
    for make in copies.missing().values():
        make()
    short = copies.recording()
    return replace(short, people=tuple(_until(each, end) for each in short.people))


def _until(person: Person, end: float) -> Person:
    # The track keeps the row after the cut, which its last boxes are drawn towards.
    track = person.track and person.track[: person.track.times.searchsorted(end) + 1]
    return replace(person, gaze=person.gaze and person.gaze.crop(0, end), track=track)
