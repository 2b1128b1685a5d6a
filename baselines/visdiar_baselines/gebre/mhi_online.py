"""The online diarization system of Gebre, Wittenburg, Heskes and Drude (2014), section 3."""

import math
from collections.abc import Iterable, Sequence
from typing import Annotated

import numpy as np
from pydantic import Field

from visdiar import Bools, Example, Feature, Floats, Recording, Unsupported, View, kernel

from ..features.mhi import energy_features, motion_energy
from ..graded import GradedSystem, Inference
from ..inference.odds import probability
from .gesture_model import GestureModel

TIE = 1e-9
"""Log odds this close are equal but for rounding."""


class MhiOnline(GradedSystem):
    """Filtered motion energy; the most probable person is active (Gebre et al. 2014)."""

    disclosures = {"demo/signing": "The hold on its k-means centres was chosen on this data."}

    threshold: Annotated[int, Field(ge=0, le=254)] = 15
    """Grey levels by which a pixel must change, and more, to count as moving."""
    duration: Annotated[float, Field(ge=0.04, le=10)] = 1.0
    """Seconds for which motion is remembered: the paper's 25 frames."""
    stay: Annotated[float, Field(ge=0.001, le=0.999)] = 0.9
    """The probability of keeping one's state for a step (equation 5)."""
    rate: Annotated[float, Field(ge=1, le=100)] = 25.0
    """Steps a second, whatever the cameras' frame rates."""

    @property
    def latency(self) -> float:
        return 0.0

    def features(self, recording: Recording) -> Iterable[tuple[View, Feature]]:
        return energy_features(recording, self.threshold, self.duration)

    def fit(self, examples: Sequence[Example]) -> None:
        energies, states = [], []
        for example in examples:
            recording = example.recording
            times = recording.edges(self.rate)[:-1]
            times = times[example.is_scored(times)]
            energies.append(motion_energy(recording, times, self.threshold, self.duration).ravel())
            states.append(example.reference.mask(times, recording.names).ravel())
        energy, active = np.concatenate(energies), np.concatenate(states)
        if len(np.unique(active[~np.isnan(energy)])) < 2:
            raise Unsupported("the training data must show people on camera both active and not")
        self.model = GestureModel.fit(energy, active.astype(float))

    def infer(self, recording: Recording) -> Inference:
        edges = recording.edges(self.rate)
        energy = motion_energy(recording, edges[:-1], self.threshold, self.duration)
        log_odds = forward(self.model.evidence(energy), self.stay, np.full(energy.shape[1], 0.5))
        return Inference(edges, most_probable(log_odds), probability(log_odds))


@kernel()
def forward(evidence: Floats, stay: float, belief: Floats) -> Floats:
    """Each person's log odds of being active, from log likelihood ratios (steps, people).

    `belief` (people,) holds the probabilities before the first step, and is left at those after
    the last. Log odds tell people apart where probabilities would all round to 1.
    """
    log_odds = np.empty_like(evidence)
    for t in range(len(evidence)):
        for i in range(len(belief)):
            prior = stay * belief[i] + (1 - stay) * (1 - belief[i])  # Equations 4 and 5.
            log_odds[t, i] = math.log(prior / (1 - prior)) + evidence[t, i]  # Equation 3.
            unseen = math.isnan(evidence[t, i])
            belief[i] = prior if unseen else (1 + math.tanh(log_odds[t, i] / 2)) / 2
    return log_odds


def most_probable(log_odds: Floats) -> Bools:
    """Section 5.1: all who share the largest probability. Someone out of sight is never active."""
    active: Bools = log_odds >= np.fmax.reduce(log_odds, axis=1, keepdims=True) - TIE
    return active
