"""What LR-ASD makes of each face in a recording, 25 times a second."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from visdiar import (
    Crop,
    FaceFeature,
    Floats,
    Microphone,
    Pixels,
    Recording,
    Series,
    cached,
    extract,
    samples,
)

from . import mfcc
from .weights import Weights, network

Head: TypeAlias = Microphone | Literal["visual", "deaf"]
"""The audio-visual head with this sound, the visual head, or the former with zeros for sound."""

RATE = 25
CROP = Crop(size=112, rate=RATE, side=0.7, below=0.2, steady=13 / RATE)
CHUNK_SECONDS = range(1, 7)
"""The audio-visual head judges a track in chunks of each of these lengths, and averages."""
SOUND_CHUNK, SOUND_CONTEXT = 1500, 7
"""Frames. The audio encoder hears a little over six to each side."""


@dataclass(frozen=True)
class Seen(FaceFeature):
    """The visual embedding of each crop of `CROP`."""

    weights: Weights
    context = 9

    def rows(self, faces: Pixels) -> Floats:
        return network(self.weights).see(faces)


@cached
def logits(recording: Recording, weights: Weights, head: Head) -> list[Series]:
    """For each of `recording.tracked`, the logits of silence and of speech while they are seen."""
    tracks = []
    for person in recording.tracked:
        seen = extract(recording, person.face(CROP), Seen(weights))
        frames = np.round(seen.times * RATE).astype(int)
        starts = np.flatnonzero(np.diff(frames, prepend=-np.inf) > 1)
        runs = zip(np.split(seen.values, starts)[1:], frames[starts].tolist(), strict=True)
        judged = [_judged(run, first, weights, head) for run, first in runs]
        tracks.append(Series(seen.times, np.vstack([np.empty((0, 2), np.float32), *judged])))
    return tracks


def at_times(recording: Recording, tracks: Sequence[Series], times: Floats) -> Floats:
    """The logits at these times: shape (times, people, 2). NaN without a face."""
    table = np.full((len(times), len(recording.people), 2), np.nan, np.float32)
    for person, track in zip(recording.tracked, tracks, strict=True):
        # A track seldom starts or ends on this grid, so its outer rows reach a step further.
        own, following = track.at(times, 2 / RATE), track.at(times + 1 / RATE, 1 / RATE)
        table[:, recording.names.index(person.name)] = np.where(np.isnan(own), following, own)
    return table


def speech_odds(recording: Recording, weights: Weights, head: Head, times: Floats) -> Floats:
    """The log odds of speech: shape (times, people)."""
    return np.diff(at_times(recording, logits(recording, weights, head), times))[..., 0]


def _judged(seen: Floats, first: int, weights: Weights, head: Head) -> Floats:
    """The logits of an unbroken run of visual embeddings, which starts at frame `first`."""
    if head == "visual":
        return network(weights).visual_logits(seen)
    sound = 0 * seen if head == "deaf" else heard(head, weights, first, first + len(seen))
    chunked = [network(weights).logits(sound, seen, seconds * RATE) for seconds in CHUNK_SECONDS]
    return np.asarray(np.mean(chunked, axis=0))


def heard(microphone: Microphone, weights: Weights, first: int, stop: int) -> Floats:
    """The audio embedding of each of these frames. After the sound has ended, it hears silence."""
    chunks = []
    for begin in range(first, stop, SOUND_CHUNK):
        end = min(begin + SOUND_CHUNK, stop)
        early, late = max(begin - SOUND_CONTEXT, first), min(end + SOUND_CONTEXT, stop)
        sound = np.zeros((late - early) * mfcc.RATE // RATE + mfcc.WIDTH - mfcc.HOP)
        read = samples(microphone, early / RATE, early / RATE + len(sound) / mfcc.RATE, mfcc.RATE)
        sound[: len(read)] = read[: len(sound)] * 2**15
        chunks.append(network(weights).hear(mfcc.mfcc(sound))[begin - early : end - early])
    return np.concatenate(chunks)
