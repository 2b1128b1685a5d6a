"""Speech from the motion of the lips. Ours, and in neither paper.

Lip activity above a threshold is evidence of speech, and below it of silence. Each person's turns
are those that collect the most evidence, less a cost for every start and stop. One step's evidence
is bounded, so a jolt or a cut cannot start a turn.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field

from visdiar import Download, Example, Feature, Floats, Modality, Recording, View

from .features.face.yunet import face_model_download
from .features.lip_motion import STEP, lip_activity, lip_features
from .graded import GradedSystem, Inference
from .inference import two_states
from .inference.odds import probability
from .inference.windows import middles, window_mean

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


class Lips(GradedSystem):
    """Lip motion with head motion removed; needs no training."""

    training = "optional"
    suits: ClassVar[Mapping[Modality, int]] = {"speech": 40}
    smallest_face = 20
    disclosures: ClassVar[Mapping[str, str]] = {
        **dict.fromkeys(
            ("is1002b-two", "is1002b-four"), "Its parameters were chosen on this data."
        ),
        "findwho": "Its training rule was developed on ten of these clips.",
    }

    threshold: Annotated[float, Field(ge=0, le=1)] = 0.5
    """The lip activity, from 0 to 1, above which a step speaks for speech."""
    switch: Annotated[float, Field(ge=0, le=60)] = 0.18
    """The cost of starting or ending a turn, in seconds of the strongest evidence."""
    overlap: Annotated[float, Field(ge=0, le=1)] = 0.2
    """The evidence, from 0 to 1, that a person loses while another's lips are more active."""

    def __post_init__(self) -> None:
        self.rule = _Rule(self.threshold, self.switch)

    def downloads(self) -> Iterable[Download]:
        return [face_model_download()]

    def features(self, recording: Recording) -> Iterable[tuple[View, Feature]]:
        return lip_features(recording, online=self.latency is not None)

    def fit(self, examples: Sequence[Example]) -> None:
        """Move the threshold and the cost of a switch, as far as the errors saved justify it."""
        moves = list(product(THRESHOLDS.tolist(), SWITCHES))
        rules = [_Rule(self.threshold + more, self.switch * factor) for more, factor in moves]
        errors, speech = np.zeros((len(examples), len(rules))), 0.0
        for own, example in zip(errors, examples, strict=True):
            if not (recording := example.recording).people:
                continue
            activity, times = self.activity(recording), middles(recording.edges(1 / STEP))
            usable = example.is_scored(times)[:, None] & ~np.isnan(activity)
            speaking = example.reference.mask(times, recording.names)[usable]
            speech += speaking.sum() * STEP
            for i, rule in enumerate(rules):
                own[i] = ((self._margins(activity, rule)[usable] > 0) != speaking).sum() * STEP
        distances = np.array([(more / THRESHOLDS[-1]) ** 2 + np.log2(f) ** 2 for more, f in moves])
        saved = errors[:, [distances.argmin()]] - errors
        # A saving that a few recordings supply, while others lose, is unlikely to carry over.
        luck = 2 * np.sqrt(((saved - saved.sum(axis=0) / max(len(saved), 1)) ** 2).sum(axis=0))
        doubt = distances * (DOUBT_SECONDS + DOUBT_SHARE * speech)
        self.rule = rules[np.argmax(saved.sum(axis=0) - luck - doubt)]

    def infer(self, recording: Recording) -> Inference:
        activity = self.activity(recording)
        margins = self._margins(activity, self.rule)
        note = "no mouth seen" if np.isnan(activity).all() else ""
        return Inference(recording.edges(1 / STEP), margins > 0, probability(margins / 2), note)

    def activity(self, recording: Recording) -> Floats:
        """From 0 to 1 at each step, shape (steps, people). NaN without a face."""
        ends = recording.edges(1 / STEP)[1:]
        return lip_activity(recording, ends, online=self.latency is not None)

    def _margins(self, activity: Floats, rule: _Rule) -> Floats:
        """By how much the best turns with speech at a step beat the best without it."""
        evidence = np.nan_to_num(2 * (activity - rule.threshold), nan=UNSEEN)
        # Whose lips are the most active lately: the others are less likely to speak as well.
        ahead = CONTEXT if self.latency is None else 0
        lately = window_mean(evidence, 2 * CONTEXT - ahead, ahead)
        evidence -= self.overlap * (lately.max(axis=1, keepdims=True) > lately.clip(0))
        # A step's own evidence arrives at its end, which takes one step of the latency.
        later = None if self.latency is None else int(self.latency / STEP + 1e-6) - 1
        return two_states.margins(evidence, rule.switch / STEP, later)


class LipsOnline(Lips):
    """`lips` with a bounded look-ahead."""

    suits: ClassVar = {}

    lookahead: Annotated[float, Field(ge=STEP, le=60)] = 1.0
    """Seconds of the future that a decision may use."""

    @property
    def latency(self) -> float:
        return self.lookahead
