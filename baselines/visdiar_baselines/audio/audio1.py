"""Audio1: speaker diarization from one distant microphone (Hung and Ba 2009, section 5).

It follows the ICSI system of their reference 4: cut the speech into too many clusters, model each
by a Gaussian mixture over MFCCs, then realign and merge in turn.
"""

import math
from dataclasses import dataclass
from itertools import combinations
from typing import Annotated

import numpy as np
from pydantic import Field

from visdiar import Floats, Ints, Recording, System, Turns, Unsupported

from ..features.sound import room_cues
from ..features.sound_cepstra import CEPSTRA_RATE, cepstra
from ..inference.windows import middles
from .mixtures import Mixture
from .segmentation import segment

RATE = 10
"""Decisions per second."""
QUIET = 0.3
"""The quietest share of speech would form a cluster of pauses. It follows its neighbours."""
CLEAR_GAIN = 0.04
"""The ΔBIC per frame of speech that merges two clusters though no more than the known number are
left: some of those present may hardly speak."""
MOST_FRAMES = 40_000
"""Longer speech is modelled by fewer frames of each step, down to one."""
FRAMES_PER_GAUSSIAN = 250
"""The most that a mixture is trained on."""
MOST_PIECES = 3_000
"""Of speech, for the first clustering, whose memory grows with their square."""


class Audio1(System):
    """Hung and Ba's Audio1: clusters the voices on one room microphone, their number known."""

    inputs = ("audio",)
    named = False
    finds_people = False  # It needs their number.

    minimum_duration: Annotated[float, Field(ge=0.5, le=60)] = 1.5
    """Seconds of speech, its quiet part not counted, before the speaker may change."""
    gaussians: Annotated[int, Field(ge=1, le=32)] = 4
    """In the mixture of each initial cluster."""
    candidates: Annotated[int, Field(ge=1, le=10_000)] = 10
    """The likeliest pairs of clusters, whose ΔBIC is worked out before each merge."""

    def predict(self, recording: Recording) -> Turns:
        if recording.audio is None:
            raise Unsupported(f"{recording.id} has no room microphone")
        edges, people = recording.edges(RATE), max(len(recording.people), 1)
        loudness, _, detected = room_cues(recording, middles(edges)).T
        active = np.zeros((len(detected), people), bool)
        if len(speech := np.flatnonzero(detected == 1)):
            loud = speech[loudness[speech] >= np.quantile(loudness[speech], QUIET)]
            steps = _frames_by_step(cepstra(recording.audio, recording), loud)
            nearest = np.interp(speech, loud, np.arange(len(loud))).round().astype(int)
            active[speech, self._cluster(steps, people)[nearest]] = True
        return Turns.from_mask(edges, active, [f"voice{i + 1}" for i in range(people)])

    def _cluster(self, steps: Floats, speakers: int) -> Ints:
        """A number below `speakers` for each of `steps` (steps, frames, coefficients)."""
        shortest = round(self.minimum_duration * RATE)
        if speakers == 1 or len(steps) < 2 * shortest:
            return np.zeros(len(steps), int)
        mixtures = _initial(steps, speakers, shortest, self.gaussians)
        for _ in range(2):
            mixtures = _realigned(steps, mixtures, shortest).mixtures
        while len((clusters := _realigned(steps, mixtures, shortest)).mixtures) > 1:
            gain, mixtures = _best_merge(clusters, self.candidates)
            if len(clusters.mixtures) <= speakers and gain < CLEAR_GAIN * len(steps):
                break
        return _realigned(steps, clusters.mixtures, shortest).labels


@dataclass(frozen=True, eq=False)
class _Clusters:
    labels: Ints
    """The cluster of each step."""
    samples: list[Floats]
    """The frames that each mixture was last trained on."""
    mixtures: list[Mixture]
    fits: Floats
    """The mean log likelihood of each cluster's steps (rows) under each mixture (columns)."""


def _frames_by_step(frames: Floats, speech: Ints) -> Floats:
    """The standardised frames of these steps: shape (steps, frames, coefficients)."""
    per_step = CEPSTRA_RATE // RATE
    stride = min(math.ceil(len(speech) * per_step / MOST_FRAMES), per_step)
    rows = speech[:, None] * per_step + np.arange(stride // 2, per_step, stride)
    steps = frames.take(rows, axis=0, mode="clip")
    return np.asarray((steps - steps.mean(axis=(0, 1))) / (steps.std(axis=(0, 1)) + 1e-6))


def _initial(steps: Floats, speakers: int, shortest: int, gaussians: int) -> list[Mixture]:
    """Mixtures for groups of short pieces whose mean cepstra are alike."""
    from scipy.cluster.hierarchy import fcluster, ward

    # Little speech gets fewer seconds per Gaussian, or it would start with too few clusters.
    seconds = len(steps) / RATE
    count = max(round(seconds / (gaussians * (2.6 + 0.01 * seconds))), speakers + 2)
    pieces = np.array_split(steps, min(len(steps) // shortest, MOST_PIECES))
    groups = fcluster(ward([piece.mean(axis=(0, 1)) for piece in pieces]), count, "maxclust")
    labels = np.repeat(groups, [len(piece) for piece in pieces])
    return [
        Mixture.started(_sample(steps[labels == group], gaussians), gaussians)
        for group in np.unique(groups)
    ]


def _realigned(steps: Floats, mixtures: list[Mixture], shortest: int) -> _Clusters:
    """Viterbi gives each step to a mixture, which is then retrained. One that gets none is gone."""
    frames = steps.reshape(-1, steps.shape[2])
    likelihoods = np.column_stack(
        [each.log_likelihood(frames).reshape(len(steps), -1).mean(axis=1) for each in mixtures]
    )
    path = segment(likelihoods, shortest)
    used, labels = np.unique(path, return_inverse=True)
    samples = [_sample(steps[path == i], len(mixtures[i].weights)) for i in used]
    retrained = [mixtures[i].trained(sample) for i, sample in zip(used, samples, strict=True)]
    fits = np.array([likelihoods[path == i].mean(axis=0)[used] for i in used])
    return _Clusters(labels, samples, retrained, fits)


def _best_merge(clusters: _Clusters, candidates: int) -> tuple[float, list[Mixture]]:
    """The highest ΔBIC, and the mixtures with that pair made one."""
    loss = np.diag(clusters.fits)[:, None] - clusters.fits
    pairs = sorted(combinations(range(len(loss)), 2), key=(loss + loss.T).__getitem__)
    trials = {pair: _delta_bic(clusters, *pair) for pair in pairs[:candidates]}
    best = max(trials, key=lambda pair: trials[pair][0])
    gain, merged = trials[best]
    return gain, [*(each for i, each in enumerate(clusters.mixtures) if i not in best), merged]


def _delta_bic(clusters: _Clusters, a: int, b: int) -> tuple[float, Mixture]:
    """log p(A and B | θ) − log p(A | θ_a) − log p(B | θ_b), and θ.

    θ has as many Gaussians as the two together, so BIC's penalties cancel.
    """
    samples, mixtures = clusters.samples, clusters.mixtures
    both = np.concatenate([samples[a], samples[b]])
    merged = mixtures[a].joined(mixtures[b], len(samples[a]) / len(both)).trained(both)
    gain = sum(
        np.count_nonzero(clusters.labels == i)
        * (merged.log_likelihood(samples[i]) - mixtures[i].log_likelihood(samples[i])).mean()
        for i in (a, b)
    )
    return float(gain), merged


def _sample(steps: Floats, gaussians: int) -> Floats:
    """Evenly spaced frames, enough for a mixture of this size: shape (frames, coefficients)."""
    frames = steps.reshape(-1, steps.shape[2])
    count = min(len(frames), gaussians * FRAMES_PER_GAUSSIAN)
    return frames[np.arange(count) * len(frames) // count]
