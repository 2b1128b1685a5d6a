"""Hung and Ba's features against bare decoding, and their memory from 5 to 50 minutes."""

import multiprocessing
import os
import shutil
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor, wait
from functools import partial
from pathlib import Path
from unittest.mock import patch

import cv2
import psutil

from speed.footage import FORMATS, bare_decoding, closeups, encode
from speed.timing import Figure, side_by_side
from visdiar import Recording, View, extract
from visdiar.media import duration
from visdiar_baselines.features.body.bitrate_peaks import BitratePeaks
from visdiar_baselines.features.body.bodies import Bodies

PAPER = "MPEG-4 352×288"


def extracted(path, feature):
    """From the file into the feature cache, which starts without it."""
    shutil.rmtree(path.parent / "features", ignore_errors=True)
    extract(Recording("a", (), 0, duration(path)), View(path), feature)


def against_decoding(what, path, feature, target=None):
    jobs = partial(bare_decoding, path), partial(extracted, path, feature)
    (bare, own), count = side_by_side(*jobs), 25 * duration(path)
    detail = f"{count / own:,.0f} against {count / bare:,.0f} frames/s"
    return Figure(what, 100 * bare / own, "% of bare decoding", at_least=target, detail=detail)


def cost(path):
    """CPU seconds and the most megabytes resident, which takes in the encoder's."""
    cv2.setNumThreads(1)
    extract(Recording("warm", (), 0, 2), View(path), Bodies(2))
    process, most, began = psutil.Process(), 0, time.process_time()
    with ThreadPoolExecutor(1) as thread:
        job = thread.submit(extracted, path, Bodies(2))
        while wait([job], 0.05).not_done:
            most = max(most, process.memory_info().rss)
        job.result()
    return time.process_time() - began, max(most, process.memory_info().rss) / 1e6


def in_fresh_process(path):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(cost, path).result()


def figures():
    cv2.setNumThreads(1)
    left, both = closeups()
    with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, VISDIAR_CACHE=folder):
        for name, (suffix, *how, repeats) in FORMATS.items():
            target = 10 if name == PAPER else None
            for people, images in ((1, left), (2, both)):
                path = encode(Path(folder, f"{people}.{suffix}"), images, *how, repeats // 3 + 1)
                what = f"Bitrate, skin and head pose of {people}, {name}"
                yield against_decoding(what, path, Bodies(people), target)
        yield against_decoding(f"Slide peaks, {PAPER}", Path(folder, "2.avi"), BitratePeaks(), 10)
        (brief, small), (lasting, large) = (
            in_fresh_process(encode(Path(folder, "long.avi"), both, *FORMATS[PAPER][1:-1], 6 * n))
            for n in (5, 50)
        )
        what = "Bitrate, skin and head pose, 50 minutes against 5"
        yield Figure(f"{what}: time", lasting / brief, at_most=11)
        detail = f"{small:.0f} to {large:.0f} MB"
        yield Figure(f"{what}: peak memory", large / small, at_most=1.1, detail=detail)
