"""What a head looks like in each pose.

Nothing is learnt from faces. The exemplars are drawn from the proportions of an average head: an
ellipsoid on a neck, with a hairline, eyes, a nose and a mouth.
"""

from itertools import product

import numpy as np

from visdiar import Floats

POSES = np.array(list(product(range(-90, 91, 15), range(-45, 31, 15), (-25, 0, 25))), float)
"""Pan, tilt and roll in degrees."""
SIDE = 16
SPAN = 3.0
"""An exemplar is `SIDE` cells and `SPAN` half-heights of the head wide and high."""

RADII = np.array([0.68, 1.0, 0.86])
"""Across, up and forward, in half-heights: a head is 15 cm wide, 22 cm high and 19 cm deep."""
HAIRLINE = (0, 40, 70, 100, 140), (0.65, 0.6, 0.15, 0.05, -0.5)
"""Degrees round from the nose, and the height of the hairline there."""
MARKS = ((1.0, 27, 20, 0.08, 0.17), (0.5, 0, 14, -0.33, 0.08), (0.6, 0, 26, -0.55, 0.09))
"""Eyes with brows, nostrils, mouth: strength, degrees round ± width, height ± thickness."""
NECK = np.array([0, -0.9, -0.25])
NECK_RADIUS, COLLAR = 0.48, -1.35


def exemplars() -> Floats:
    """Skin, hair and facial marks from 0 to 1, shape (poses, 3, SIDE, SIDE)."""
    fine = 2 * SIDE
    down, right = (np.indices((fine, fine)) - (fine - 1) / 2) * SPAN / fine
    rays = np.stack([right, -down, np.zeros_like(down)], axis=-1).reshape(-1, 3)
    coarse: Floats = _drawn(rays).reshape(len(POSES), 3, SIDE, 2, SIDE, 2).mean(axis=(3, 5))
    return coarse


def _drawn(rays: Floats) -> Floats:
    """What the rays (n, 3) along the camera's axis meet, shape (poses, 3, n)."""
    pan, tilt, roll = np.radians(POSES).T
    turn = _rotation(roll, 0, 1) @ _rotation(pan, 2, 0) @ _rotation(tilt, 2, 1)
    # In the head's own frame, scaled so that it is the unit sphere.
    origin, direction = rays @ turn / RADII, turn[:, None, 2] / RADII
    a, b = (direction**2).sum(-1), (origin * direction).sum(-1)
    discriminant = b**2 - a * ((origin**2).sum(-1) - 1)
    head = discriminant > 0
    met = origin + ((np.sqrt(discriminant.clip(0)) - b) / a)[..., None] * direction
    around, up = np.degrees(np.abs(np.arctan2(met[..., 0], met[..., 2]))), met[..., 1]

    hair = head / (1 + np.exp((np.interp(around, *HAIRLINE) - up) / 0.08))
    marks = head * sum(
        strength * np.exp(-(((around - degrees) / width) ** 2) - ((up - height) / thickness) ** 2)
        for strength, degrees, width, height, thickness in MARKS
    )
    x, y = rays[:, 0], rays[:, 1]
    neck = ~head & (np.abs(x - (turn @ NECK)[:, :1]) < NECK_RADIUS) & (y > COLLAR) & (y < 0)
    return np.stack([head - hair + 0.7 * neck, hair, marks], axis=1)


def _rotation(angles: Floats, axis: int, towards: int) -> Floats:
    matrices = np.tile(np.eye(3), (len(angles), 1, 1))
    matrices[:, axis, axis] = matrices[:, towards, towards] = np.cos(angles)
    matrices[:, towards, axis], matrices[:, axis, towards] = np.sin(angles), -np.sin(angles)
    return matrices
