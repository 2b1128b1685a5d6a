"""Gebre et al.'s gesture model, fitted to the recording itself. Ours, and not in the paper.

At each step one person has the floor, or nobody has. Expectation-maximisation alternates between
the probability of each of these states, given the whole recording, and the two gamma distributions.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated

import numpy as np
from pydantic import Field

from visdiar import Feature, Floats, Recording, View, kernel

from ..features.zones import RATE, zone_energy, zone_features
from ..graded import GradedSystem, Inference
from .gesture_model import GestureModel

ROUNDS = 10
CONTRAST = 4.0
"""The active move at least so many times as much as the silent. Without that, the two states
would divide even someone who never stops into a livelier and a calmer half."""
STRONG = 4.0
"""Evidence beyond this grows only slowly, so that a jolt or a cut weighs little."""


class MhiUnsupervised(GradedSystem):
    """Motion energy with no training data; one person or nobody is active."""

    suits = {"speech": 10, "sign": 10}
    disclosures = {"demo": "Its constants were chosen with this data in view."}

    threshold: Annotated[int, Field(ge=0, le=254)] = 15
    """Grey levels by which a pixel must change, and more, to count as moving."""
    duration: Annotated[float, Field(ge=0.04, le=10)] = 1.0
    """Seconds for which motion is remembered."""
    least: Annotated[float, Field(ge=0, le=1)] = 0.005
    """The share of a person's picture that must move before they can be active."""
    turn: Annotated[float, Field(ge=0.2, le=600)] = 5.0
    """Seconds that a turn or a pause is expected to last."""

    def features(self, recording: Recording) -> Iterable[tuple[View, Feature]]:
        return zone_features(recording, self.threshold, self.duration)

    def infer(self, recording: Recording) -> Inference:
        floor = self._floor(recording)
        active = floor.argmax(axis=1)[:, None] == np.arange(1, floor.shape[1])
        return Inference(recording.edges(RATE), active, floor[:, 1:])

    def _floor(self, recording: Recording) -> Floats:
        """The probability that nobody is active, then that each person is: (steps, 1 + people)."""
        # The MEI looks back, so the one that is centred on a step comes half its duration later.
        times = recording.edges(RATE)[:-1] + (1 / RATE + self.duration) / 2
        energy = zone_energy(
            recording, times.clip(max=recording.end), self.threshold, self.duration
        )
        possible, nobody = energy > self.least, np.ones((len(energy), 1))
        if not possible.any():
            return np.hstack([nobody, np.zeros_like(energy)])
        energy = _levelled(energy)
        most = np.where(possible, energy, 0).max(axis=1, keepdims=True)
        lively = most > np.quantile(most[most > 0], 0.9) / CONTRAST
        active = ((energy == most) & lively).astype(float)
        # Steps within one MEI see much the same motion, so each counts as part of an observation.
        weight = min(2 / (RATE * self.duration), 1)
        for _ in range(ROUNDS):
            evidence = _rising(GestureModel.fit(energy, active)).evidence(energy)
            evidence = weight * STRONG * np.arcsinh(evidence / STRONG)
            likelihoods = np.where(possible, np.exp(evidence), 0)
            floor = _smooth(np.hstack([nobody, likelihoods]), 1 / (RATE * self.turn))
            active = floor[:, 1:]
        return floor


def _levelled(energy: Floats) -> Floats:
    """With people's energies (steps, people) brought halfway to one level, by a factor up to 2.

    Clothes and distance make one signer's energy several times another's. Levelling all the way
    would make a signer of someone who only listens.
    """
    seen = (each[~np.isnan(each)] for each in energy.T)
    levels = np.array([np.quantile(each, 0.85) if len(each) else 0 for each in seen]) + 1e-9
    levelled: Floats = energy / np.sqrt(np.maximum(levels / levels.max(), 1 / 4))
    return levelled


def _rising(model: GestureModel) -> GestureModel:
    """With one shape for both states, so that more motion is always more evidence."""
    silent, active = model.silent, model.active
    shape = (silent.shape * active.shape) ** 0.5
    high = active.shape * active.scale / shape
    low = min(silent.shape * silent.scale / shape, high / CONTRAST)
    return GestureModel(
        replace(silent, shape=shape, scale=low), replace(active, shape=shape, scale=high)
    )


@kernel()
def _smooth(likelihoods: Floats, change: float) -> Floats:
    """The forward-backward algorithm, where every change of state is as likely as any other."""
    steps, states = likelihoods.shape
    each = change / (states - 1)
    beliefs = likelihoods.copy()
    for way in (1, -1):
        message = np.ones(states)
        for t in range(steps):
            row, total = t if way == 1 else steps - 1 - t, 0.0
            for i in range(states):
                beliefs[row, i] *= message[i]
                message[i] *= likelihoods[row, i]
                total += message[i]
            for i in range(states):
                message[i] = each + (1 - change - each) * message[i] / total
    for t in range(steps):
        total = beliefs[t].sum()
        for i in range(states):
            beliefs[t, i] /= total
    return beliefs
