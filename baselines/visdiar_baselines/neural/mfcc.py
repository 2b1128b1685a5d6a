"""The MFCCs that LR-ASD was trained on: those of `python_speech_features` with its defaults."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from visdiar import Floats

RATE, HOP, WIDTH, FFT = 16_000, 160, 400, 512
FILTERS, COEFFICIENTS, LIFTER, EMPHASIS = 26, 13, 22, 0.97


def mfcc(sound: Floats) -> Floats:
    """Shape (frames, 13), of samples on the scale of int16. Frame i starts at sample i × `HOP`."""
    from scipy.fft import dct

    emphasised = sound - EMPHASIS * np.append(0.0, sound[:-1])
    power = np.abs(np.fft.rfft(sliding_window_view(emphasised, WIDTH)[::HOP], FFT)) ** 2 / FFT
    cepstra: Floats = dct(_log(power @ _filters()), norm="ortho")[:, :COEFFICIENTS]
    cepstra *= 1 + LIFTER / 2 * np.sin(np.pi * np.arange(COEFFICIENTS) / LIFTER)
    cepstra[:, 0] = _log(power.sum(axis=1))
    return cepstra


def _filters() -> Floats:
    """Triangles that are evenly spaced in mel, with corners at whole bins: (bins, filters)."""
    hertz = np.geomspace(700, 700 + RATE / 2, FILTERS + 2) - 700
    corners = sliding_window_view(np.floor((FFT + 1) * hertz / RATE), 3)
    return np.stack([np.interp(range(FFT // 2 + 1), each, (0, 1, 0)) for each in corners], axis=1)


def _log(power: Floats) -> Floats:
    return np.asarray(np.log(np.where(power > 0, power, np.finfo(float).eps)))
