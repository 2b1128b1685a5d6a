"""Fusion: a learnt combination of every cue on offer, decoded by a joint turn-taking model."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field

from visdiar import (
    Bools,
    Download,
    Example,
    Feature,
    Floats,
    Input,
    Person,
    Recording,
    Unsupported,
    View,
)

from ..features.activity import activity_features
from ..features.face.yunet import face_model_download
from ..features.hands.landmarks import pose_model
from ..features.hands.motion import hand_features
from ..features.lip_motion import lip_features
from ..features.mhi import energy_features
from ..features.slides import slide_features
from ..graded import GradedSystem, Inference
from ..hung_ba.gaze_evidence import learn_poses
from ..inference.windows import middles
from ..naming import listed
from .cues import NETWORK, SOUND_CUES, read_cues
from .descriptors import RATE
from .stacking import PARTS, Cues, Lesson, Stack

MOST_HOURS = 10
"""Of a larger training set, the middle of each recording is used, up to this much in all."""


class Fusion(GradedSystem):
    """A learnt combination of lips, hands, motion, gaze and slides, with turn-taking."""

    inputs = ()
    optional_inputs: ClassVar[tuple[Input, ...]] = ("video", "side", "screen", "gaze")
    suits: ClassVar = {"speech": 30, "sign": 30}
    disclosures: ClassVar = {
        "ami/gaze": "Its design was chosen while seeing test scores on six of these 14 meetings.",
        **dict.fromkeys(("is1002b-two", "is1002b-four"), "Its lip cue was developed on this data."),
    }

    lips: bool = True
    """Whether to read lips."""
    hands: bool = True
    """Whether to follow the hands of signers, and the gestures of speakers."""
    network: bool = False
    """Whether to add the evidence of LR-ASD, which needs PyTorch."""
    seed: Annotated[int, Field(ge=0, le=2**31)] = 0

    def uses(self, offered: frozenset[Input]) -> frozenset[Input]:
        if not offered & {"video", "side", "gaze"}:
            raise Unsupported("there is no video and no given gaze")
        return super().uses(offered)

    @property
    def needs_faces(self) -> bool:
        return self.lips or self.hands or self.network

    @property
    def pretrained_on(self) -> tuple[str, ...]:
        return NETWORK.pretrained_on if self.network else ()

    def require_libraries(self) -> None:
        if self.network:
            NETWORK.require_libraries()

    def downloads(self) -> Iterable[Download]:
        yield from [face_model_download()] * self.lips + [pose_model()] * self.hands
        if self.network:
            yield from NETWORK.downloads()

    def features(self, recording: Recording) -> Iterable[tuple[View, Feature]]:
        yield from activity_features(recording, "maxhh")  # This also yields the head's pose.
        yield from energy_features(recording)
        yield from slide_features(recording)
        if self.lips:
            yield from lip_features(recording)
        if self.hands:
            yield from hand_features(recording)
        if self.network:
            yield from NETWORK.features(recording)

    def fit(self, examples: Sequence[Example]) -> None:
        self.poses = learn_poses(examples)
        self.learn(self._lessons(examples))

    def learn(self, lessons: list[Lesson]) -> None:
        self.seeing = Stack(lessons, self.seed)

    def judge(self, cues: Cues) -> Floats:
        """Each person's probability of speaking, shape (steps, people)."""
        return self.seeing.probabilities(cues)

    def learnt_cues(self) -> Iterable[str]:
        return self.seeing.cues

    def infer(self, recording: Recording) -> Inference:
        cues = self._cues(recording)
        speaking = self.judge(cues)
        used = [c for c in self.learnt_cues() if np.isfinite(cues.get(c, np.nan)).any()]
        return Inference(recording.edges(RATE), speaking > 0.5, speaking, listed(used))

    def _cues(self, recording: Recording) -> Cues:
        return read_cues(recording, self.poses, self.lips, self.hands, self.network)

    def _lessons(self, examples: Sequence[Example]) -> list[Lesson]:
        groups = sorted({each.group for each in examples})
        seconds = sum(each.recording.end - each.recording.start for each in examples)
        lessons = []
        for example in examples:
            recording = _by_camera(example.recording)
            times = middles(recording.edges(RATE))
            scored = example.is_scored(times)
            kept = _middle(scored, MOST_HOURS * 3600 / seconds)
            times, scored = times[kept], scored[kept]
            if not (scored.any() and recording.people):
                continue
            if len(groups) >= PARTS:
                part = np.full(len(times), groups.index(example.group) % PARTS)
            else:  # Too few groups to validate on strangers, so it is done on other stretches.
                part = (scored.cumsum() - scored) * PARTS // (scored.sum() + 1)
            cues = {name: signals[kept].copy() for name, signals in self._cues(recording).items()}
            speaking = example.reference.mask(times, recording.names)
            lessons.append(Lesson(cues, speaking, scored, part))
        return lessons


class FusionAv(Fusion):
    """Fusion that listens too, and follows the video wherever the sound drops out."""

    optional_inputs = (*Fusion.optional_inputs, "audio", "headsets")
    partial_inputs = True
    suits: ClassVar = {"speech": 35}

    headsets: bool = True
    """Whether to use headsets, where there are any, besides the room microphone."""

    def uses(self, offered: frozenset[Input]) -> frozenset[Input]:
        used = super().uses(offered if self.headsets else offered - {"headsets"})
        if not used & {"audio", "headsets"}:
            raise Unsupported("there is no room microphone" + " and no headset" * self.headsets)
        return used

    def learn(self, lessons: list[Lesson]) -> None:
        super().learn([replace(each, cues=_without_sound(each.cues)) for each in lessons])
        self.hearing = Stack(lessons, self.seed)

    def judge(self, cues: Cues) -> Floats:
        sounds = (name for name in SOUND_CUES if name in self.hearing.cues and name in cues)
        heard = [np.isfinite(cues[name]).any(2) for name in sounds]
        hearing, seeing = self.hearing.probabilities(cues), super().judge(cues)
        return np.where(np.any(heard, axis=0), hearing, seeing)

    def learnt_cues(self) -> Iterable[str]:
        return self.hearing.cues


def _by_camera(recording: Recording) -> Recording:
    """With people in the order of their cameras, since the draws of training go by that order."""

    def camera(person: Person) -> tuple[object, ...]:
        view = person.video or person.side
        return (view.path.parts, view.box or ()) if view else ()

    return replace(recording, people=tuple(sorted(recording.people, key=camera)))


def _without_sound(cues: Cues) -> Cues:
    return {name: signals for name, signals in cues.items() if name not in SOUND_CUES}


def _middle(scored: Bools, share: float) -> slice:
    """All the steps if `share` is 1 or more, else that share of the scored ones."""
    if share >= 1:
        return slice(None)
    return slice(*scored.cumsum().searchsorted(scored.sum() * np.array([1 - share, 1 + share]) / 2))
