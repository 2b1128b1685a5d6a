"""Signing from the place and the speed of the hands. Ours, and in neither paper.

Each person's turns are those that collect the most `hand_activity`, less a cost for each turn,
which a scratch does not repay. People are judged apart, so anyone may sign at any time, or nobody.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field

from visdiar import Download, Feature, Floats, Microphone, Recording, View
from visdiar.media import has_sound

from .features.hands.activity import HOLD, hand_activity
from .features.hands.landmarks import pose_model
from .features.hands.motion import RATE, hand_features
from .features.sound import room_cues
from .graded import GradedSystem, Inference
from .inference import two_states
from .inference.odds import probability

CHEST = -1.0
"""Face heights from the shoulders. Speakers mostly gesture below this, and signers sign above."""
SAMPLES, SAMPLE = 8, 5.0
"""How many stretches, of how many seconds, tell signing from speech."""


class Hands(GradedSystem):
    """Raised and moving hands, from body landmarks; for signers, and needs no training."""

    needs_faces = True
    suits: ClassVar = {"sign": 50}
    smallest_face = 12
    pretrained_on = ("Google's own images for MediaPipe's pose model",)
    disclosures = dict.fromkeys(
        ("findwho/small", "findwho/all", "is1002b-two", "demo/signing"),
        "Its thresholds were chosen with some of this video in view.",
    )

    shortest: Annotated[float, Field(ge=0, le=60)] = 1.0
    """Seconds of clear signing that make a turn, and seconds of lowered hands that end one."""

    def downloads(self) -> Iterable[Download]:
        return [pose_model()]

    def features(self, recording: Recording) -> Iterable[tuple[View, Feature]]:
        return hand_features(recording)

    def infer(self, recording: Recording) -> Inference:
        margins = self.margins(activity := hand_activity(recording))
        evidence = "nobody seen" if np.isnan(activity).all() else ""
        return Inference(recording.edges(RATE), margins > 0, probability(margins / 3), evidence)

    def margins(self, activity: Floats) -> Floats:
        """By how much the best turns with signing at a step beat the best without it."""
        return two_states.margins(np.nan_to_num(activity, nan=HOLD), self.shortest * RATE / 2)


def signing_share(recording: Recording) -> float:
    """The share of the time in which someone signs with a hand at the chest, and no voice is heard.

    Lively speakers move much as signers do, but they can be heard.
    """
    heard = (Microphone(each) for each in recording.files() if has_sound(each))
    recording = replace(recording, audio=recording.audio or next(heard, None))
    parts = [recording]
    if recording.end - recording.start > SAMPLES * SAMPLE:
        starts = np.linspace(recording.start, recording.end, 2 * SAMPLES + 1)[1::2] - SAMPLE / 2
        parts = [replace(recording, start=start, end=start + SAMPLE) for start in starts.tolist()]
    return float(np.mean([_signed(each) for each in parts]))


def _signed(recording: Recording) -> float:
    voice = room_cues(recording, recording.edges(RATE)[:-1])[:, 2] > 0
    if voice.mean() > 0.5:
        return 0.0
    signing = Hands().margins(hand_activity(recording, CHEST)) > 0
    return float((signing.any(axis=1) & ~voice).mean())
