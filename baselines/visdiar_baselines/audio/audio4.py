"""Audio4: speech detection on each person's headset (Hung and Ba 2009, section 5).

It follows Dines, Vepa and Hain, their reference 2: a multilayer perceptron over cues that tell
the wearer from cross-talk, then an HMM with a minimum duration. One network serves all channels.
"""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from visdiar import Bools, Example, Floats, Recording, Unsupported

from ..features.sound import room_cues
from ..features.sound_headsets import CUES, OWN_CUES, headset_cues
from ..graded import GradedSystem, Inference, by_name
from ..inference.windows import FRAME_RATE, middles, window_mean
from .segmentation import segment

CONTEXT = ((0, 0), (3, 0), (0, 3), (15, 0), (0, 15))
"""The steps before and after over which the cues are averaged, for each block of inputs."""
TRAINING_ROWS = 20_000
"""Drawn evenly from the training recordings. The network is small, so more would not help."""


class Audio4(GradedSystem):
    """Hung and Ba's Audio4: a trained speech detector on each headset, which rejects cross-talk."""

    inputs = ("headsets",)

    minimum_duration: Annotated[float, Field(ge=0, le=60)] = 0.2
    """Seconds that speech and silence last at least."""
    penalty: Annotated[float, Field(ge=0, le=1000)] = 8.0
    """The log likelihood that each start and end of a turn costs."""

    def fit(self, examples: Sequence[Example]) -> None:
        random = np.random.default_rng(0)
        rows, labels = [], []
        for example in examples:
            recording = by_name(example.recording)
            times = middles(recording.edges(FRAME_RATE))
            cues, scored = headset_cues(recording, times), example.is_scored(times)
            speaking = example.reference.mask(times, recording.names)
            share = -(-TRAINING_ROWS // (len(examples) * len(recording.people)))
            for person in range(len(recording.people)):
                usable = np.flatnonzero(scored & ~np.isnan(cues[:, person, 0]))
                drawn = random.permutation(usable)[:share]
                rows.append(_in_context(cues[:, person])[drawn])
                labels.append(speaking[drawn, person])
        inputs, spoken = np.concatenate(rows), np.concatenate(labels)
        # The second network is for steps at which no other headset works.
        self.networks = {
            cues: network
            for cues in (len(CUES), len(OWN_CUES))
            if (network := _trained(inputs[:, :cues], spoken))
        }
        if not self.networks:
            raise Unsupported("the training headsets do not hold both speech and silence")

    def infer(self, recording: Recording) -> Inference:
        edges = recording.edges(FRAME_RATE)
        scores = self._probabilities(recording, middles(edges))
        chance = np.nan_to_num(scores).clip(1e-4, 1 - 1e-4)
        shortest = round(self.minimum_duration * FRAME_RATE)
        paths = [
            segment(np.log(np.column_stack([1 - each, each])), shortest, self.penalty)
            for each in chance.T
        ]
        return Inference(edges, (np.column_stack(paths) == 1) & ~np.isnan(scores), scores)

    def _probabilities(self, recording: Recording, times: Floats) -> Floats:
        """That each wearer speaks, shape (times, people); NaN where their sound is lost."""
        if len(recording.people) == 1:
            # There is no cross-talk, and the networks would take their quiet speech for it.
            alone = replace(recording, audio=recording.people[0].headset)
            return room_cues(alone, times)[:, 2:]
        cues = headset_cues(recording, times)
        chance = np.full(cues.shape[:2], np.nan)
        for person, column in enumerate(chance.T):
            inputs = _in_context(cues[:, person])
            for count, network in self.networks.items():
                if (due := np.isnan(column) & _complete(inputs[:, :count])).any():
                    column[due] = network.predict_proba(_flat(inputs[due, :count]))[:, 1]
        return chance


def _in_context(cues: Floats) -> Floats:
    """From one channel's (steps, cues) to shape (steps, cues, `CONTEXT`)."""
    return np.stack([window_mean(cues, *reach) for reach in CONTEXT], axis=2, dtype=np.float32)


def _complete(inputs: Floats) -> Bools:
    return np.asarray(~np.isnan(inputs).any(axis=(1, 2)))


def _flat(inputs: Floats) -> Floats:
    return inputs.reshape(len(inputs), -1)


def _trained(inputs: Floats, spoken: Bools) -> Any:
    """A network, or None if the complete rows hold only one class."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    usable = _complete(inputs)
    if len(np.unique(spoken[usable])) < 2:
        return None
    perceptron = MLPClassifier((20,), solver="lbfgs", alpha=10.0, max_iter=60, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return make_pipeline(StandardScaler(), perceptron).fit(
            _flat(inputs[usable]), spoken[usable]
        )
