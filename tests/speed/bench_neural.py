"""LR-ASD's visual encoder against plain 3-D convolutions, alone and in a cold run."""

import os
import resource
import tempfile
from pathlib import Path
from unittest.mock import patch

import numpy as np
import torch

from plain_encoder import plain_encoder
from speed.timing import Figure, bench, side_by_side
from visdiar_baselines.neural.logits import RATE
from visdiar_baselines.neural.weights import network

PLAIN_CHUNK = 100
"""Frames. The plain form is no faster on more, and takes 3 MB for each."""


def cold_run(dataset, jobs):
    """Seconds by the clock, CPU seconds of all its processes, and the MB of the largest."""
    with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, VISDIAR_CACHE=folder):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        arguments = "--system", "lr-asd-visual", "--dataset", dataset, "--jobs", jobs
        seconds, memory, _ = bench(folder, "run", *arguments)
        return seconds, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, memory


def figures():
    data = Path(os.environ["VISDIAR_TEST_DATA"])
    torch.set_num_threads(1)
    faces = np.load(data / "models" / "lr-asd-reference.npz")["faces"]
    faces = np.resize(faces, (PLAIN_CHUNK, *faces.shape[1:]))
    fast, plain = network("talkset").see, plain_encoder("talkset")
    ours, theirs = side_by_side(lambda: fast(faces), lambda: plain(faces), rounds=5)
    ours, theirs = ours / len(faces), theirs / len(faces)
    detail = f"{ours * 1000:.1f} against {theirs * 1000:.1f} ms a frame"
    yield Figure(
        "Visual encoder against 3-D convolutions", theirs / ours, at_least=4, detail=detail
    )

    excerpt = data / "excerpts" / "is1002b-two"
    (one, cpu, memory), (two, _, _) = cold_run(excerpt, 1), cold_run(excerpt, 2)
    yield Figure(
        "Cold run of lr-asd-visual on is1002b-two against the plain encoder alone: CPU time",
        cpu / (theirs * 2 * 300 * RATE),
        at_most=0.5,
        detail=f"{cpu:.0f} s, {memory:.0f} MB",
    )
    yield Figure("That run on two cores against one", one / two, at_least=1.8)
