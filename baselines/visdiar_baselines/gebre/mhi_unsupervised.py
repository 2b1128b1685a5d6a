"""Gebre et al.'s gesture model, fitted to the recording itself. Ours, and not in the paper.

At each step one person has the floor, or nobody has. Expectation-maximisation alternates between
the probability of each of these states, given the whole recording, and the two gamma distributions.
"""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from visdiar import Feature, Floats, Recording, Scores, System, Turns, View, kernel

from ..features.zones import RATE, zone_energy, zone_features
from ..parameters import require
from .gesture_model import GestureModel

ROUNDS = 10
CONTRAST = 4.0
"""The active move at least so many times as much as the silent. Without that, the two states
would divide even someone who never stops into a livelier and a calmer half."""
STRONG = 4.0
"""Evidence beyond this grows only slowly, so that a jolt or a cut weighs little."""


class MhiUnsupervised(System):
    """Motion energy with no training data; one person or nobody is active."""

    threshold: int = 15
    """Grey levels by which a pixel must change, and more, to count as moving."""
    duration: float = 1.0
    """Seconds for which motion is remembered."""
    least: float = 0.005
    """The share of a person's picture that must move before they can be active."""
    turn: float = 5.0
    """Seconds that a turn or a pause is expected to last."""

    def __post_init__(self) -> None:
        require(self, "threshold", 0, 254)
        require(self, "duration", 0.04, 10)
        require(self, "least", 0, 1)
        require(self, "turn", 0.2, 600)

    def features(self, recording: Recording) -> Iterable[tuple[View, Feature]]:
        return zone_features(recording, self.threshold, self.duration)

    def predict(self, recording: Recording) -> Turns:
        floor = self._floor(recording)
        active = floor.argmax(axis=1)[:, None] == np.arange(1, floor.shape[1])
        return Turns.from_mask(recording.edges(RATE), active, recording.names)

    def confidence(self, recording: Recording) -> Scores:
        return Scores(recording.edges(RATE)[:-1], self._floor(recording)[:, 1:], recording.names)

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
    levels = np.quantile(np.nan_to_num(energy), 0.85, axis=0) + 1e-9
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
