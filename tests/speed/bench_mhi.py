"""`mhi-online` against bare decoding, and against the MHI loop as it is usually written.

That loop needs OpenCV's contrib build, which clashes with the plain one. Install it into a folder
of its own (`pip install --no-deps --target DIR opencv-contrib-python-headless`) and put that
folder on `PYTHONPATH`; without it, that figure is left out.
"""

import os
import shutil
import tempfile
from functools import partial
from pathlib import Path
from unittest.mock import patch

import cv2
import numpy as np

from speed.footage import FORMATS, bare_decoding, closeups, encode
from speed.timing import Figure, peak_memory, side_by_side
from visdiar import Person, Recording, View, load_system
from visdiar.media import duration
from visdiar_baselines.gebre.gesture_model import Gamma, GestureModel


def usual_loop(path):
    capture = cv2.VideoCapture(str(path), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
    before = cv2.cvtColor(capture.read()[1], cv2.COLOR_BGR2GRAY)
    history, energies = np.zeros(before.shape, np.float32), []
    while (image := capture.read()[1]) is not None:
        now = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
        _, moved = cv2.threshold(cv2.absdiff(now, before), 15, 1, cv2.THRESH_BINARY)
        cv2.motempl.updateMotionHistory(moved, history, len(energies) + 1, 24)
        energies.append(cv2.countNonZero(history))
        before = now


def mhi_online(path, names):
    """From the file to turns, through the feature cache, which starts without this feature."""
    shutil.rmtree(path.parent / "features", ignore_errors=True)
    system = load_system("mhi-online")()
    system.model = GestureModel(Gamma(0.5, 0.02, 0.2), Gamma(1.5, 0.04, 0.01))
    view = View(path, people=names)
    system.predict(Recording("a", tuple(Person(name, view) for name in names), 0, duration(path)))


def against_decoding(what, path, names, target):
    jobs = partial(bare_decoding, path), partial(mhi_online, path, names)
    (bare, own), seconds = side_by_side(*jobs, rounds=4), duration(path)
    detail = (
        f"{25 * seconds / own:,.0f} against {25 * seconds / bare:,.0f} frames/s, "
        f"at {path.stat().st_size / 125 / seconds:,.0f} kbit/s"
    )
    what = f"mhi-online against bare decoding, {what}"
    return Figure(what, 100 * bare / own, "%", at_least=target, detail=detail)


def figures():
    cv2.setNumThreads(1)
    left, both = closeups()
    with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, VISDIAR_CACHE=folder):
        for name, (suffix, *how) in FORMATS.items():
            for setup, images, names, target in (
                ("one camera each", left, ("A",), 85),
                ("shared camera", both, ("A", "B"), 70),
            ):
                path = encode(Path(folder, f"{len(names)}.{suffix}"), images, *how)
                yield against_decoding(f"{name}, {setup}", path, names, target)
        clean = encode(Path(folder, "clean.avi"), left, *FORMATS["MPEG-4 352×288"][1:], grain=0)
        yield against_decoding("MPEG-4 352×288 without grain, one camera each", clean, ("A",), 85)
        short = partial(mhi_online, Path(folder, "1.avi"), ("A",))
        if hasattr(cv2, "motempl"):
            usual, own = side_by_side(partial(usual_loop, Path(folder, "1.avi")), short)
            what = "mhi-online against OpenCV's motempl loop, MPEG-4 352×288"
            yield Figure(what, usual / own, at_least=1.8)
        *how, repeats = FORMATS["MPEG-4 352×288"][1:]
        long = partial(mhi_online, encode(Path(folder, "10.avi"), left, *how, repeats * 10), ("A",))
        brief, lasting = side_by_side(short, long, rounds=2)
        yield Figure("mhi-online's time for a video ten times as long", lasting / brief, at_most=11)
        growth = peak_memory(long) / peak_memory(short)
        yield Figure("mhi-online's memory for a video ten times as long", growth, at_most=11)
