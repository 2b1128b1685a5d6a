"""What Full's inference costs beside its features, and how the models' costs grow."""

import os
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np

from simulated_meetings import conversation, example_of
from speed.timing import Figure, peak_memory, side_by_side
from visdiar import GAZE_OBJECTS, Person, Turns, View, extract, load_protocol
from visdiar.running import ready
from visdiar_baselines.fusion import system as fusion
from visdiar_baselines.fusion.descriptors import RATE
from visdiar_baselines.hung_ba.full import Full


def figures():
    yield share_of_features()
    yield from growth("full", NoisyFull())
    with patch.object(fusion, "read_cues", noisy_cues):
        yield from growth("fusion (motion only)", fusion.Fusion())


def share_of_features():
    protocol, system = load_protocol("demo/meeting"), Full()
    examples = protocol.tests[:2]
    recordings = ready(protocol, [each.recording.only({"side", "screen"}) for each in examples])
    system.fit([replace(examples[0], recording=recordings[0])])
    system.predict(recordings[0])
    with tempfile.TemporaryDirectory() as empty, patch.dict(os.environ, VISDIAR_CACHE=empty):
        began = time.process_time()
        for view, feature in system.features(recordings[1]):
            extract(recordings[1], view, feature)
        features = time.process_time() - began
        (inference,) = side_by_side(lambda: system.predict(recordings[1]))
    return Figure(
        "full: inference as a share of its features' time",
        100 * inference / features,
        "%",
        at_most=10,
        detail="one demo meeting with motion, head pose and slides",
    )


def meeting(minutes, id="m"):
    """Four people with a camera and given gaze."""
    rng = np.random.default_rng(0)
    example = example_of(conversation(rng, int(minutes * 60 * RATE), 4), RATE, id)
    edges, among = example.recording.edges(0.5), [*example.recording.names, *GAZE_OBJECTS]
    looks = np.eye(len(among))[rng.integers(len(among), size=(4, len(edges) - 1))]
    people = tuple(
        Person(name, View(Path("camera")), gaze=Turns.from_mask(edges, own, among))
        for name, own in zip(example.recording.names, looks, strict=True)
    )
    return replace(example, recording=replace(example.recording, people=people))


class NoisyFull(Full):
    def activity(self, recording):
        return np.random.default_rng(0).random((len(recording.edges(25)) - 1, 4))


def noisy_cues(recording, *_):
    rng, steps = np.random.default_rng(0), len(recording.edges(RATE)) - 1
    return {"motion": rng.random((steps, 4, 3), np.float32)}


def growth(name, system):
    hours = [meeting(60)] * 80
    system.fit([meeting(5)])  # Imports and compiles.
    memory = peak_memory(lambda: system.fit(hours)) / 1e6
    yield Figure(f"{name}: memory allocated to train on 80 hours", memory, "MB", at_most=500)
    short, long = meeting(5).recording, meeting(50).recording
    seconds = side_by_side(lambda: system.predict(short), lambda: system.predict(long))
    yield Figure(
        f"{name}: inference time, 50 against 5 minutes", seconds[1] / seconds[0], at_most=12
    )
    memory = peak_memory(lambda: system.predict(long)) / 1e6
    yield Figure(f"{name}: memory allocated to decode 50 minutes", memory, "MB", at_most=100)
