"""Copies of a recording's media, whole or cut short, for the contract checks."""

import shutil
from dataclasses import replace
from functools import cache
from itertools import count
from pathlib import Path

import av
import numpy as np

from ... import media
from ...arrays import Floats
from ...inputs import inputs_of
from ...recording import Microphone, Recording, View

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
    views = recording.views(*inputs_of("picture"))
    window = (recording.start, recording.end)
    times = [
        frame.time for p in {v.path for v in views} for frame in media.frames(View(p), *window)
    ]
    return np.unique(times) if times else recording.edges(1 / SOUND_STEP)


def cut_short(recording: Recording, end: float, folder: Path) -> Recording:
    """The recording as if everything had been switched off at `end`, in lossless new files."""
    numbers = count()

    @cache
    def video(path: Path) -> Path:
        copy = folder / f"{next(numbers)}.mkv"
        media.write_video(copy, media.frames(View(path), recording.start, end), lossless=True)
        return copy

    @cache
    def sound(microphone: Microphone) -> Microphone:
        from scipy.io import wavfile

        with av.open(str(microphone.path)) as container:
            rate = container.streams.audio[0].rate
        copy = folder / f"{next(numbers)}.wav"
        wavfile.write(copy, rate, media.samples(microphone, 0.0, end, rate))
        return Microphone(copy)

    short = recording.mapped(lambda view: replace(view, path=video(view.path)), sound)
    people = (replace(p, gaze=p.gaze.crop(0, end)) if p.gaze else p for p in short.people)
    return replace(short, people=tuple(people), end=end)
