"""Audio1 and Audio4 against the clock, and from five minutes to an hour, decoding included."""

import os
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import psutil

from composed_speech import headset_example, room_example, solo_stretches
from speed.timing import Figure, side_by_side
from visdiar_baselines.audio.audio1 import Audio1
from visdiar_baselines.audio.audio4 import Audio4


def figures():
    clips = Path(os.environ["VISDIAR_TEST_DATA"]) / "excerpts/ami-audio"
    voices = dict(list(solo_stretches(clips).items())[:4])
    for name, system, compose in (
        ("audio1", Audio1(), room_example),
        ("audio4, four headsets", Audio4(), headset_example),
    ):
        with tempfile.TemporaryDirectory() as folder:
            short, long = (compose(Path(folder), voices, each, each) for each in (300, 3600))
            system.fit([short])
            with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
                job = fresh.submit(_measure, system, short.recording, long.recording)
                minutes, hour, peak = job.result()
        yield Figure(f"{name}: five minutes against real time", 300 / minutes, at_least=100)
        yield Figure(f"{name}: an hour against five minutes", hour / minutes, at_most=20)
        yield Figure(f"{name}: peak memory of the process, an hour", peak / 1e6, "MB", at_most=1000)


def _measure(system, short, long):
    """CPU seconds for each recording, and the most bytes resident during the long one."""
    (minutes,) = side_by_side(lambda: system.predict(short))
    with ThreadPoolExecutor(1) as thread:
        job, peak = thread.submit(side_by_side, lambda: system.predict(long), rounds=1), 0
        while not job.done():
            peak = max(peak, psutil.Process().memory_info().rss)
            time.sleep(0.01)
    return minutes, *job.result(), peak
