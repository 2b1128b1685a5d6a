"""Skin colour (Hung and Ba, section 3.1): a Gaussian mixture on chrominance, adapted to a person.

Chrominance is divided by luminance, which leaves what dark and light skin share, in light or shade.
The mixture has four general components, and one that is fitted to the face that is tracked.
"""

import math

import numpy as np

from visdiar import Bools, Floats, Ints, Pixels, kernel

BINS = 64
STEP = 0.01
"""The width of a bin of (128 − U) / Y or (V − 128) / Y."""
NEUTRAL = 16
"""The bin of grey."""
DARK = 48
"""Y counts as this at least, because the chrominance of near-black is noise."""
TINT_NOISE = 4
"""U and V vary by no more than this in black-and-white video."""

SKIN_HUE = math.radians(52)
"""From yellow (−U) towards red (+V)."""
SATURATIONS = (0.11, 0.17, 0.26, 0.39)
"""The mixture's general components: from washed-out to vivid cameras."""
SPREAD = 0.22
"""Each one's deviation, as a share of its saturation: about 13° of hue."""
MEMORY_SECONDS = 20.0
"""How long a face is remembered."""
TRUST_SECONDS = 4.0
"""After a face has been seen for this long, it counts as much as the general components."""

_CENTRES = (np.indices((BINS, BINS)).reshape(2, -1).T - NEUTRAL) * STEP


@kernel(error_model="numpy")
def colour_bins(y: Pixels, u: Pixels, v: Pixels) -> Ints:
    """The chrominance bin of each pixel, from planes of one shape."""
    bins = np.empty(y.shape, np.int32)
    grey, last = np.float32(NEUTRAL + 0.5), np.float32(BINS - 1)
    # In single precision, so that the compiler handles many pixels at once.
    zero, middle = np.float32(0), np.float32(128)
    for i in range(y.shape[0]):
        for j in range(y.shape[1]):
            scale = np.float32(1 / STEP) / max(np.float32(y[i, j]), np.float32(DARK))
            yellow = min(max(grey + (middle - np.float32(u[i, j])) * scale, zero), last)
            red = min(max(grey + (np.float32(v[i, j]) - middle) * scale, zero), last)
            bins[i, j] = np.int32(yellow) * BINS + np.int32(red)
    return bins


def colourless(u: Pixels, v: Pixels) -> bool:
    """Whether a picture has one tint throughout, as black-and-white video does."""
    return all(int(plane.max()) - int(plane.min()) <= TINT_NOISE for plane in (v, u))


def _gaussian(mean: Floats, covariance: Floats) -> Floats:
    """The probability of each bin."""
    (a, b), (_, c) = covariance
    u, v = (_CENTRES - mean).T
    determinant = a * c - b * b
    distance = (c * u * u - 2 * b * u * v + a * v * v) / determinant
    density: Floats = np.exp(-np.minimum(distance / 2, 50)) / (2 * np.pi * np.sqrt(determinant))
    return density * STEP**2


_HUE = np.array([math.cos(SKIN_HUE), math.sin(SKIN_HUE)])
GENERAL = np.mean([_gaussian(s * _HUE, (s * SPREAD) ** 2 * np.eye(2)) for s in SATURATIONS], axis=0)
ANYTHING = (_gaussian(np.zeros(2), 0.03**2 * np.eye(2)) + 1 / BINS**2) / 2
"""The colours of other things, before any are seen: half near grey, half of any colour."""
LIKE_SKIN = GENERAL / (GENERAL + ANYTHING)


class SkinModel:
    """One person's skin against the other colours that move near them."""

    def __init__(self) -> None:
        self.probability: Floats = LIKE_SKIN.astype(np.float32)
        """That a foreground block of each colour bin is skin."""
        self.is_skin: Bools = self.probability > 0.5
        self._face, self._others = np.zeros(BINS**2), np.zeros(BINS**2)

    def adapt(self, face: Ints, others: Ints, seconds: float) -> None:
        """Learn from the colour bins on and off the face, seen for `seconds`. Both may be empty."""
        import cv2

        fading = math.exp(-seconds / MEMORY_SECONDS)
        self._face *= fading
        self._others *= fading
        if face.size:
            # Weighted by `LIKE_SKIN`, here and below, lest a wrong track teach a wrong colour.
            self._face += seconds / face.size * np.bincount(face, minlength=BINS**2) * LIKE_SKIN
            self._others += seconds / max(others.size, 1) * np.bincount(others, minlength=BINS**2)
        seen = self._face.sum() + 1e-9
        mean = self._face @ _CENTRES / seen
        spread = (_CENTRES.T * self._face) @ _CENTRES / seen - np.outer(mean, mean)
        own = _gaussian(mean, spread + STEP**2 * np.eye(2))
        skin = TRUST_SECONDS * GENERAL + seen * own
        blurred = cv2.GaussianBlur(self._others.reshape(BINS, BINS), (3, 3), 0).ravel()
        other = TRUST_SECONDS * ANYTHING + blurred * (1 - LIKE_SKIN)
        self.probability = (skin / (skin + other)).astype(np.float32)
        self.is_skin = self.probability > 0.5
