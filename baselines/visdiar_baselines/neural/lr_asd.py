"""LR-ASD as published, with the decision rule of its authors' demo."""

from collections.abc import Iterable

import numpy as np

from visdiar import (
    Download,
    Feature,
    Floats,
    Input,
    Recording,
    Scores,
    Series,
    System,
    Turns,
    Unsupported,
    View,
)

from .logits import CROP, RATE, Seen, at_times, logits
from .weights import PUBLISHED, Weights, download, require_torch


class Pretrained(System):
    """What a system declares in order to use the network."""

    needs_faces = True
    smallest_face = 20

    weights: Weights = "talkset"
    """Trained on AVA, or on AVA and then on TalkSet, which suits other footage better."""

    @property
    def pretrained_on(self) -> tuple[str, ...]:
        return PUBLISHED[self.weights].trained_on

    def require_libraries(self) -> None:
        require_torch()

    def downloads(self) -> Iterable[Download]:
        return [*super().downloads(), download(self.weights)]

    def features(self, recording: Recording) -> Iterable[tuple[View, Feature]]:
        yield from super().features(recording)
        yield from ((person.face(CROP), Seen(self.weights)) for person in recording.tracked)


class Listening(System):
    """A system that needs sound in a dataset, but not in each of its recordings."""

    optional_inputs = ("audio",)
    partial_inputs = True

    def uses(self, offered: frozenset[Input]) -> frozenset[Input]:
        if "audio" not in offered:
            raise Unsupported("no room microphone")
        return super().uses(offered)

    def evidence(self, recording: Recording) -> str:
        return (
            super().evidence(recording) if recording.audio else "video only where there is no sound"
        )


class LrAsdVisual(Pretrained):
    """LR-ASD's visual head: a pretrained network that watches each face."""

    threshold: float = 0.0
    """The logit of speech above which a person speaks."""

    def predict(self, recording: Recording) -> Turns:
        speaking = self._logits(recording)[..., 1] > self.threshold
        return Turns.from_mask(recording.edges(RATE), speaking, recording.names)

    def confidence(self, recording: Recording) -> Scores:
        silence, speech = np.moveaxis(self._logits(recording), 2, 0)
        softmax = 1 / (1 + np.exp(silence - speech))
        return Scores(recording.edges(RATE)[:-1], softmax, recording.names)

    def _logits(self, recording: Recording) -> Floats:
        tracks = logits(recording, self.weights, recording.audio or "visual")
        times = recording.edges(RATE)[:-1] + 0.5 / RATE
        return at_times(recording, [smoothed(each) for each in tracks], times)


class LrAsd(Listening, LrAsdVisual):
    """LR-ASD: a pretrained network that matches each face with the sound."""


def smoothed(track: Series) -> Series:
    """The mean over five frames, or as many of them as show the face."""
    frames = np.round(track.times * RATE)
    first, stop = frames.searchsorted(frames - 2), frames.searchsorted(frames + 2, "right")
    sums = np.pad(track.values.cumsum(axis=0, dtype=float), [(1, 0), (0, 0)])
    return Series(track.times, (sums[stop] - sums[first]) / (stop - first)[:, None])
