"""`lips` from file to turns, against its face detector alone on every full frame."""

import os
import tempfile
from itertools import islice
from pathlib import Path
from unittest.mock import patch

import cv2

from grid_conversations import FACES, film, head, in_a_row, long_turns
from speed.timing import Figure, peak_memory, side_by_side
from visdiar import Person, Recording, View, frames
from visdiar_baselines.features.face.yunet import Detector
from visdiar_baselines.lips import Lips


def from_scratch(path, names, seconds):
    view = View(path, people=tuple(names))
    with tempfile.TemporaryDirectory() as cache, patch.dict(os.environ, VISDIAR_CACHE=cache):
        Lips().predict(Recording("a", tuple(Person(name, view) for name in names), end=seconds))


def against_the_detector(what, path, names, seconds):
    """The detector gets decoded colour frames for free; `lips` decodes its own."""
    detect, count = Detector(), sum(1 for _ in frames(View(path), 0, seconds))
    images = [frame.bgr() for frame in islice(frames(View(path)), 40)]
    ours, theirs, decoding = side_by_side(
        lambda: from_scratch(path, names, seconds),
        lambda: [detect(image) for image in images],
        lambda: sum(1 for _ in frames(View(path), 0, seconds)),
    )
    return Figure(
        f"lips in all against the detector on every frame: {what}",
        theirs / len(images) * count / ours,
        at_least=3,
        detail=f"{count / ours:,.0f} frames/s, of which decoding takes {decoding / ours:.0%}",
    )


def figures():
    data = Path(os.environ["VISDIAR_TEST_DATA"])
    cv2.setNumThreads(1)
    excerpts = data / "excerpts"
    fast, slow = (excerpts / "is1002b-two" / f"Closeup{n}.m4v" for n in (2, 1))
    yield against_the_detector("AMI close-up, 25 fps", fast, "A", 300)
    yield against_the_detector("AMI close-up, 12.5 fps", slow, "A", 300)
    seat = excerpts / "is1002b-four" / "Closeup3.m4v"
    yield against_the_detector("AMI close-up, seat empty at first", seat, "A", 60)
    with tempfile.TemporaryDirectory() as folder:
        films, _ = long_turns([head(data, face) for face in FACES[:4]], rounds=1)
        path = film(Path(folder) / "four.mp4", in_a_row(films))
        yield against_the_detector("four faces in 1440×288", path, "ABCD", 16)

    jobs = (lambda: from_scratch(fast, "A", 30)), (lambda: from_scratch(fast, "A", 300))
    short, long = side_by_side(*jobs, rounds=2)
    yield Figure("lips on ten times the video: time", long / short, at_most=12)
    short, long = map(peak_memory, jobs)
    yield Figure("lips on ten times the video: Python's peak memory", long / short, at_most=10)
