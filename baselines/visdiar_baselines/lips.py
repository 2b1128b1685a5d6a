"""Speech from the motion of the lips. Ours, and in neither paper.

Lip activity above a threshold is evidence of speech, and below it of silence. Each person's turns
are those that collect the most evidence, less a cost for every start and stop. One step's evidence
is bounded, so a jolt or a cut cannot start a turn.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np

from visdiar import (
    Download,
    Example,
    Feature,
    Floats,
    Recording,
    Scores,
    System,
    Turns,
    View,
    kernel,
)

from .features.face.yunet import face_model, face_model_download
from .features.lip_motion import STEP, lip_activity, lip_features
from .inference.odds import probability
from .inference.windows import middles, window_mean
from .parameters import require

UNSEEN = -0.1
"""The evidence of a step without a face: a turn outlasts a brief loss, and a long one ends it."""
CONTEXT = round(1.0 / STEP)
"""Steps on each side over which people's evidence is compared."""
THRESHOLDS, SWITCHES = np.linspace(-0.1, 0.1, 9), (0.5, 1.0, 2.0)
"""What training may add to the threshold, and multiply the cost of a switch by."""
DOUBT_SECONDS, DOUBT_SHARE = 20.0, 0.02
"""A full move of either must save so many seconds of error, plus this share of the speech."""


@dataclass(frozen=True)
class _Rule:
    threshold: float
    switch: float


class Lips(System):
    """Lip motion with head motion removed; needs no training."""

    training = "optional"

    threshold: float = 0.5
    """The lip activity, from 0 to 1, above which a step speaks for speech."""
    switch: float = 0.18
    """The cost of starting or ending a turn, in seconds of the strongest evidence."""
    overlap: float = 0.2
    """The evidence, from 0 to 1, that a person loses while another's lips are more active."""

    def __post_init__(self) -> None:
        require(self, "threshold", 0, 1)
        require(self, "switch", 0, 60)
        require(self, "overlap", 0, 1)
        self.rule = _Rule(self.threshold, self.switch)

    def weights(self) -> Iterable[Path]:
        return [face_model()]

    def downloads(self) -> Iterable[Download]:
        return [face_model_download()]

    def features(self, recording: Recording) -> Iterable[tuple[View, Feature]]:
        return lip_features(recording)

    def evidence(self, recording: Recording) -> str:
        return "no mouth seen" if np.isnan(self._activity(recording)).all() else ""

    def fit(self, examples: Sequence[Example]) -> None:
        """Move the threshold and the cost of a switch, as far as the errors saved justify it."""
        moves = list(product(THRESHOLDS.tolist(), SWITCHES))
        rules = [_Rule(self.threshold + more, self.switch * factor) for more, factor in moves]
        errors, speech = np.zeros(len(rules)), 0.0
        for example in examples:
            recording = example.recording
            activity, times = self._activity(recording), middles(recording.edges(1 / STEP))
            usable = example.is_scored(times)[:, None] & ~np.isnan(activity)
            speaking = example.reference.mask(times, recording.names)[usable]
            speech += speaking.sum() * STEP
            for i, rule in enumerate(rules):
                errors[i] += ((self._margins(activity, rule)[usable] > 0) != speaking).sum() * STEP
        distances = np.array([(more / THRESHOLDS[-1]) ** 2 + np.log2(f) ** 2 for more, f in moves])
        self.rule = rules[np.argmin(errors + distances * (DOUBT_SECONDS + DOUBT_SHARE * speech))]

    def predict(self, recording: Recording) -> Turns:
        margins = self._margins(self._activity(recording), self.rule)
        return Turns.from_mask(recording.edges(1 / STEP), margins > 0, recording.names)

    def confidence(self, recording: Recording) -> Scores:
        margins = self._margins(self._activity(recording), self.rule)
        return Scores(recording.edges(1 / STEP)[:-1], probability(margins / 2), recording.names)

    def _activity(self, recording: Recording) -> Floats:
        return lip_activity(
            recording, recording.edges(1 / STEP)[1:], online=self.latency is not None
        )

    def _margins(self, activity: Floats, rule: _Rule) -> Floats:
        """By how much the best turns with speech at a step beat the best without it."""
        evidence = np.nan_to_num(2 * (activity - rule.threshold), nan=UNSEEN)
        # Whose lips are the most active lately: the others are less likely to speak as well.
        ahead = CONTEXT if self.latency is None else 0
        lately = window_mean(evidence, 2 * CONTEXT - ahead, ahead)
        evidence -= self.overlap * (lately.max(axis=1, keepdims=True) > lately.clip(0))
        cost = rule.switch / STEP
        if self.latency is None:
            future = _carried(evidence[::-1].copy(), cost)[::-1]
        else:
            future = np.zeros_like(evidence)
            # A step's own evidence arrives at its end, which takes one step of the latency.
            for lag in reversed(range(1, min(int(self.latency / STEP + 1e-6), len(evidence)))):
                future[:-lag] = (future[:-lag] + evidence[lag:]).clip(-cost, cost)
        margins: Floats = _carried(evidence, cost) + evidence + future
        return margins


class LipsOnline(Lips):
    """`lips` with a bounded look-ahead."""

    lookahead: float = 1.0
    """Seconds of the future that a decision may use."""

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self, "lookahead", STEP, 60)

    @property
    def latency(self) -> float:
        return self.lookahead


@kernel()
def _carried(evidence: Floats, cost: float) -> Floats:
    """Viterbi's recursion for two states: the lead of speech that earlier steps hand to each."""
    lead = np.zeros_like(evidence)
    for t in range(1, len(evidence)):
        for person in range(evidence.shape[1]):
            lead[t, person] = min(max(lead[t - 1, person] + evidence[t - 1, person], -cost), cost)
    return lead
