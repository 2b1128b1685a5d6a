"""Head location by particle filter (Hung and Ba, section 3.2).

A particle is an upright ellipse: x, y and height. It is likely if it is full of skin blocks, has
none around it, and is the highest large patch of the person's skin.
"""

import math
from typing import NamedTuple

import numpy as np

from visdiar import Bools, Floats, Ints, kernel

PARTICLES = 96
NEWCOMERS = 32
"""Further particles, drawn on skin anywhere in the person's region: they find a lost head."""
NEWCOMER_ODDS = -6.0
"""The log-odds of a head having jumped."""
SPEED, GROWTH = 0.4, 0.25
"""How far a head moves, and its size changes, in one second: deviations in head heights."""
ASPECT = 0.75
"""A head's width over its height."""
SMALLEST = 3.0
"""The least head height, in blocks."""
SHARPNESS = 30.0
"""The log-likelihood per unit of `_fit`."""
LEAST_FIT, CLEAR_FIT = 0.4, 0.9
"""Below the first there is no head. A lone head on a plain ground has about 1.2."""
SHRUNKEN, SIZE_SECONDS = 0.4, 5.0
"""A patch under this share of the head's recent height is something that the person left behind."""


class Head(NamedTuple):
    """The centre and the height of a head's skin, in blocks."""

    x: float
    y: float
    height: float
    clear: bool
    """Whether it stands out so clearly that it is safe to learn from."""

    def blocks(self, share: float) -> tuple[slice, slice]:
        """The rows and columns of its box, scaled by `share`."""
        down, across = share * self.height / 2, share * ASPECT * self.height / 2
        rows = slice(max(0, round(self.y - down)), max(0, round(self.y + down)))
        return rows, slice(max(0, round(self.x - across)), max(0, round(self.x + across)))


class HeadTracker:
    """Follows one person's head. It is seeded, so the same video gives the same track."""

    def __init__(self) -> None:
        self._random = np.random.default_rng(0)
        self._usual = 0.0
        self._particles = np.empty((0, 3))

    def step(self, skin: Bools, left: int, seconds: float) -> Head | None:
        """The head, `seconds` after the last step.

        `skin` (rows, columns) is the skin blocks of the person's region, from column `left` on.
        """
        import cv2

        if len(blocks := np.flatnonzero(skin)) < SMALLEST**2 / 2:
            self._particles = np.empty((0, 3))
            return None
        rows, columns = skin.shape
        steps = self._random.normal(0, math.sqrt(seconds), self._particles.shape)
        chances = self._random.random((NEWCOMERS, 2))
        particles = _proposed(self._particles, steps, chances, blocks, rows, columns, left)
        integral = np.asarray(cv2.integral(skin.view(np.uint8)), np.int32)
        weights, (x, y, height), fit = _weighed(particles, integral, left)
        total = weights.cumsum()
        spokes = (np.arange(PARTICLES) + self._random.random()) * (total[-1] / PARTICLES)
        self._particles = particles[total[:-1].searchsorted(spokes)]
        room_beside = min(x - left, left + columns - x) >= 0.7 * ASPECT * height
        if clear := fit >= CLEAR_FIT and room_beside:
            self._usual += (height - self._usual) * -math.expm1(-seconds / SIZE_SECONDS)
        plausible = fit >= LEAST_FIT and height >= SHRUNKEN * self._usual
        return Head(x, y, height, clear) if plausible else None


@kernel()
def _proposed(
    last: Floats, steps: Floats, chances: Floats, blocks: Ints, rows: int, columns: int, left: int
) -> Floats:
    """The `last` particles after random `steps`, then newcomers on the numbered skin `blocks`."""
    particles = np.empty((len(last) + NEWCOMERS, 3))
    for i in range(len(particles)):
        if i < len(last):
            x = last[i, 0] + SPEED * steps[i, 0] * last[i, 2]
            y = last[i, 1] + SPEED * steps[i, 1] * last[i, 2]
            height = (1 + GROWTH * steps[i, 2]) * last[i, 2]
        else:
            block = blocks[int(chances[i - len(last), 0] * len(blocks))]
            x, y = left + block % columns + 0.5, block // columns + 0.5
            # From a head that holds all of the person's skin down to one that holds a twentieth.
            area = len(blocks) * 0.05 ** chances[i - len(last), 1]
            height = math.sqrt(area / (ASPECT * math.pi / 4))
        particles[i, 0], particles[i, 1], particles[i, 2] = x, y, max(SMALLEST, min(height, rows))
    return particles


@kernel()
def _weighed(
    particles: Floats, skin: Ints, left: int
) -> tuple[Floats, tuple[float, float, float], float]:
    """The particles' weights, the mean of their strongest mode, and its fit."""
    weights, best, best_fit = np.empty(len(particles)), 0, 0.0
    for i in range(len(particles)):
        fit = _fit(skin, particles[i, 0] - left, particles[i, 1], particles[i, 2] / 2)
        weights[i] = math.exp(SHARPNESS * fit + NEWCOMER_ODDS * (i >= len(particles) - NEWCOMERS))
        if i == 0 or weights[i] > weights[best]:
            best, best_fit = i, fit
    # Only the strongest mode, since the mean of a face and a hand is neither.
    x, y, height, total = 0.0, 0.0, 0.0, 0.0
    for i in range(len(particles)):
        across, down = particles[i, 0] - particles[best, 0], particles[i, 1] - particles[best, 1]
        if across**2 + down**2 < (particles[best, 2] / 2) ** 2:
            x, y = x + weights[i] * particles[i, 0], y + weights[i] * particles[i, 1]
            height, total = height + weights[i] * particles[i, 2], total + weights[i]
    return weights, (x / total, y / total, height / total), best_fit


@kernel()
def _fit(skin: Ints, x: float, y: float, h: float) -> float:
    """How much an ellipse of half-height `h` looks like a head. `skin` is an integral image."""
    w, columns, everything = ASPECT * h, skin.shape[1] - 1.0, skin[-1, -1]
    # A cross stands in for the ellipse.
    area = 3.36 * w * h
    face = (
        _sum(skin, x - w, y - 0.6 * h, x + w, y + 0.6 * h)
        + _sum(skin, x - 0.6 * w, y - h, x + 0.6 * w, y - 0.6 * h)
        + _sum(skin, x - 0.6 * w, y + 0.6 * h, x + 0.6 * w, y + h)
    )
    around = _sum(skin, x - 1.4 * w, y - 1.4 * h, x + 1.4 * w, y + h) - face
    # Size counts less and less, or a bare chest would beat the head on top of it.
    on_top = _sum(skin, x - w, y - 2 * h, x + w, y - h)
    size = face / area * face / (face + 0.2 * everything) - on_top / (on_top + 0.2 * everything)
    # Hands are mostly below the head, and neighbours lean in from the sides.
    higher = _sum(skin, 0.0, 0.0, columns, y - h) / everything
    aside = (2 * x / columns - 1) ** 4
    return float((face - around) / area + 0.7 * size - 0.5 * higher - 0.4 * min(aside, 1.0))


@kernel()
def _sum(integral: Ints, left: float, top: float, right: float, bottom: float) -> float:
    """The sum over a box whose edges may cut blocks or lie outside the picture."""
    total = 0.0
    for corner in range(4):
        x = min(max(right if corner & 1 else left, 0.0), integral.shape[1] - 1.001)
        y = min(max(bottom if corner & 2 else top, 0.0), integral.shape[0] - 1.001)
        j, i = int(x), int(y)
        upper = integral[i, j] + (x - j) * (integral[i, j + 1] - integral[i, j])
        lower = integral[i + 1, j] + (x - j) * (integral[i + 1, j + 1] - integral[i + 1, j])
        total += (upper + (y - i) * (lower - upper)) * (1 if corner % 3 == 0 else -1)
    return total
