"""`hands` against the landmark model on every frame."""

import os
import tempfile
from pathlib import Path

import cv2

from signed_conversations import RATE, compose
from speed.timing import Figure, side_by_side
from visdiar import frames
from visdiar.running import Runner
from visdiar_baselines.features.hands.landmarks import SIZE, landmarks

SECONDS, SAMPLE = 60, 100


def figures():
    clips = Path(os.environ["VISDIAR_TEST_DATA"]) / "clips/asl"
    with tempfile.TemporaryDirectory() as folder, Runner(jobs=1) as runner:
        recording, _ = compose(Path(folder, "two.mp4"), clips, ("grey", "skull"), SECONDS, 1)
        crops = [
            cv2.resize(frame.bgr(), (SIZE, SIZE))
            for frame in frames(*recording.views(), 0, SAMPLE / RATE)
        ]
        (model,) = side_by_side(lambda: [landmarks(each) for each in crops], rounds=2)
        ours = runner.label("hands", [recording]).testing.cpu_seconds
    every = model / SAMPLE * 2 * SECONDS * RATE
    yield Figure(
        "`hands` with decoding and finding faces, against the model alone on every frame",
        every / ours,
        at_least=4,
        detail=f"two signers at 720×576: {ours:.1f} against {every:.0f} CPU seconds a minute",
    )
