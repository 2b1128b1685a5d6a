"""What one microphone says of each 40 ms step: how loud, how voiced, and whether it is speech.

Cues are NaN where the sound has dropped out: in digital silence, and past the end of the file.
"""

from collections.abc import Iterator

import numpy as np

from visdiar import Bools, Floats, Microphone, Recording, Series, Turns

from ..inference.windows import FRAME_RATE, frame_times, middles
from .sound_frames import dropped_out, framed, stretches

RATE, WIDTH = 8_000, 512
HOP = round(RATE / FRAME_RATE)
WINDOW = np.hanning(WIDTH).astype(np.float32)
HERTZ = np.fft.rfftfreq(WIDTH, 1 / RATE)
SPEECH_BAND = (HERTZ >= 300) & (HERTZ < 3400)
"""Breath on a microphone and the hum of a room lie mostly below it."""
HARMONICS = (HERTZ >= 100) & (HERTZ < 2000)
PERIODS = slice(RATE // 400, RATE // 60 + 1)
TINY = 1e-20
KEPT = 0.03
"""The share of steady noise that is left in, or its chance peaks would pass for harmonics."""

VOICED, PAUSE, SHORTEST, MARGIN = 0.375, 1.2, 0.14, 0.3
"""The least voicing of a vowel; then, in seconds, the longest pause between vowels inside speech,
the shortest speech, and what is added on either side for consonants."""


def room_cues(recording: Recording, times: Floats) -> Floats:
    """Shape (times, 3): dB above the noise floor, voicing from 0 to 1, and 1 in speech, else 0."""
    if recording.audio is None:
        return np.full((len(times), 3), np.nan)
    chunks = [levels(frames, spectra(frames)) for frames in frames_of(recording.audio, recording)]
    level, voicing = np.concatenate(chunks).T
    loudness = level - percentile(level, 3)
    speech = np.where(np.isnan(level), np.nan, _speech(recording, loudness, voicing))
    return Series(frame_times(recording), np.column_stack([loudness, voicing, speech])).at(times)


def frames_of(microphone: Microphone, recording: Recording) -> Iterator[Floats]:
    """The frames (steps, `WIDTH`) of the recording's steps, in chunks."""
    return (framed(each, HOP, WIDTH) for each in stretches(microphone, recording, RATE, HOP, WIDTH))


def spectra(frames: Floats) -> Floats:
    """Complex, of shape (..., `HERTZ`)."""
    return np.asarray(np.fft.rfft(frames * WINDOW))


def levels(frames: Floats, spectrum: Floats) -> Floats:
    """Level in dB and voicing of one chunk: shape (steps, 2).

    Voicing is the peak of the autocorrelation among the periods of a voice. Steady noise is first
    taken out of the spectrum, so that one threshold suits a headset and a distant microphone.
    """
    cues = np.full((len(frames), 2), np.nan)
    if (alive := ~dropped_out(frames)).any():
        power = np.abs(spectrum[alive]) ** 2
        # The power of noise in a bin is exponential: its mean is about ten times its first decile.
        noise = 10 * np.percentile(power, 10, axis=0)
        correlation = np.fft.irfft(np.sqrt(np.maximum(power - noise, KEPT * noise)) * HARMONICS)
        cues[alive, 0] = 10 * np.log10(power[:, SPEECH_BAND].sum(axis=1) + TINY)
        cues[alive, 1] = correlation[:, PERIODS].max(axis=1) / (correlation[:, 0] + TINY)
    return cues


def percentile(values: Floats, rank: float) -> float:
    """Of the values that are not NaN."""
    known = values[~np.isnan(values)]
    return float(np.percentile(known, rank)) if len(known) else np.nan


def _speech(recording: Recording, loudness: Floats, voicing: Floats) -> Bools:
    """Speech is a chain of vowels: voiced steps about half way up from the floor to the peaks."""
    vowels = (loudness > max(3, percentile(loudness, 99) / 2 - 3)) & (voicing > VOICED)
    edges = recording.edges(FRAME_RATE)
    chains = Turns.from_mask(edges, vowels[:, None], ["speech"]).fill_gaps(PAUSE)
    kept = ((a - MARGIN, b + MARGIN, name) for a, b, name in chains if b - a > SHORTEST)
    return Turns(kept).mask(middles(edges), ["speech"])[:, 0]
