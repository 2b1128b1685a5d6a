"""What each headset says of each 40 ms step, beside the others: cues that reject cross-talk."""

from itertools import combinations

import numpy as np

from visdiar import Floats, Recording, Series

from ..inference.windows import frame_times
from .sound import RATE, SPEECH_BAND, TINY, frames_of, levels, percentile, spectra

OWN_CUES = ("above floor", "below peak", "voicing", "kurtosis")
CROSS_CUES = ("over quietest", "over loudest", "over loudest by peak", "leads", "lags", "shared")
CUES = OWN_CUES + CROSS_CUES
LONGEST_DELAY = RATE // 50
"""Samples that sound may take from one headset to another: 20 ms, or about 7 m."""


def headset_cues(recording: Recording, times: Floats) -> Floats:
    """Shape (times, people, `CUES`). No cue depends on a channel's gain.

    NaN for a person without a headset and where theirs has dropped out. The `CROSS_CUES` are also
    NaN where no other headset works.
    """
    cues = np.full((len(times), len(recording.people), len(CUES)), np.nan, np.float32)
    worn = {i: person.headset for i, person in enumerate(recording.people) if person.headset}
    if worn:
        channels = [frames_of(headset, recording) for headset in worn.values()]
        measured = np.concatenate(
            [_measure(np.stack(each)) for each in zip(*channels, strict=True)]
        )
        level, voicing, kurtosis, *correlations = np.moveaxis(measured, 2, 0)
        above, below = (level - [percentile(each, rank) for each in level.T] for rank in (3, 99))
        energies = [-_over_others(-above), _over_others(above), _over_others(below)]
        found = np.stack([above, below, voicing, kurtosis, *energies, *correlations], axis=2)
        steps = Series(frame_times(recording), found.reshape(len(found), -1))
        cues[:, list(worn)] = steps.at(times).reshape(len(times), len(worn), len(CUES))
    return cues


def _measure(frames: Floats) -> Floats:
    """From frames (channels, steps, samples) to shape (steps, channels, 6)."""
    spectrum = spectra(frames)
    own = np.stack([levels(*each) for each in zip(frames, spectrum, strict=True)])
    squares = (frames - frames.mean(axis=2, keepdims=True)).astype(float) ** 2
    kurtosis = np.log1p((squares**2).mean(axis=2) / (squares.mean(axis=2) ** 2 + TINY))
    lost = np.isnan(own[..., 0])
    spectrum[lost] = kurtosis[lost] = np.nan
    return np.dstack([own, kurtosis, *_correlations(spectrum)]).swapaxes(0, 1).astype(np.float32)


def _correlations(spectrum: Floats) -> Floats:
    """Peaks of the cross-correlation with the other channels: shape (3, channels, steps).

    A wearer's own voice reaches their headset before every other (`leads`); cross-talk has reached
    some other headset first (`lags`). `shared` is the highest peak at any delay. Spectra are
    whitened first, or the periods of a voice would pass for delays.
    """
    phases = spectrum * (SPEECH_BAND / (np.abs(spectrum) + TINY))
    peaks = np.full((3, *spectrum.shape[:2]), np.nan)
    leads, lags, shared = peaks
    for i, j in combinations(range(len(spectrum)), 2):
        correlation = np.fft.irfft(phases[j] * phases[i].conj()) / float(SPEECH_BAND.mean())
        i_first = correlation[:, 1 : LONGEST_DELAY + 1].max(axis=1)
        j_first = correlation[:, -LONGEST_DELAY:].max(axis=1)
        for channel, first, second in ((i, i_first, j_first), (j, j_first, i_first)):
            leads[channel] = np.fmin(leads[channel], first)
            lags[channel] = np.fmax(lags[channel], second)
            shared[channel] = np.fmax(
                shared[channel], np.max([first, second, correlation[:, 0]], 0)
            )
    return peaks


def _over_others(values: Floats) -> Floats:
    """Each column of `values` (steps, channels) less the highest of the others."""
    others = [
        np.fmax.reduce(np.delete(values, channel, axis=1), axis=1, initial=np.nan)
        for channel in range(values.shape[1])
    ]
    return np.asarray(values - np.column_stack(others))
