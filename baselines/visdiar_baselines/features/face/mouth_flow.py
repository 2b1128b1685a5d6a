"""How the parts of one face moved between two frames, by Lucas and Kanade's method.

The face is resized to a fixed height, so the figures do not depend on its size in the picture.
"""

import math
from typing import NamedTuple, cast

import cv2
import numpy as np

from visdiar import Floats, Pixels, kernel

from .tracking import Face

PATCH, HEIGHT = 64, 48
"""Pixels of the square that is compared, and of the face's height in it."""

HEAD = (13.0, 10.0)
"""Half the width and height of the rigid part, between the eyes and the nose tip."""

PARTS = np.array([(-5, 8, 4.5), (4, 8, 5.5), (10, 9, 4.5), (19, 14, 5)])
"""Upper lip, lower lip, chin and neck: how far below the mouth, and half the width and height."""


class Flow(NamedTuple):
    """Shifts in face heights, as complex numbers: x + iy, with y downwards."""

    head: complex
    upper_lip: complex
    lower_lip: complex
    chin: complex
    neck: complex


def flow(face: Face, before: Pixels, after: Pixels) -> Flow:
    """The shifts between two luma planes. `face` may be its place in either."""
    window = face.window(PATCH / HEIGHT)
    patches = (window.cut(luma, (PATCH, PATCH)).astype(np.float32) for luma in (before, after))
    earlier, later = (cast(Floats, cv2.GaussianBlur(each, (5, 5), 0.8)) for each in patches)
    points = (face.points - (window.left, window.top)) * (PATCH / window.width)
    centre, eye, other_eye, nose, corner, other_corner = (complex(*xy) for xy in points.tolist())
    mouth = (corner + other_corner) / 2
    # In profile the lips lie on the outline, so the regions move inwards, off the background.
    inwards = min(max((centre - mouth).real / 4, -3), 3)
    rigid = ((eye + other_eye) / 2 + nose) / 2
    # The search runs backwards in time, from the frame in which a face is detected.
    head = _shift(later, earlier, rigid + inwards, *HEAD, 0j, 6, 0.0)
    parts = (
        _shift(later, earlier, mouth + inwards + 1j * below, width, height, head, 3, 0.03)
        for below, width, height in PARTS.tolist()
    )
    return Flow(*(-shift / HEIGHT for shift in (head, *parts)))


@kernel(fastmath=True)
def _shift(
    image: Floats,
    other: Floats,
    centre: complex,
    half_width: float,
    half_height: float,
    guess: complex,
    steps: int,
    stiffness: float,
) -> complex:
    """Where a region of `image` lies in `other`. Along an edge, `stiffness` holds it to `guess`."""
    u, v, last = guess.real, guess.imag, len(image) - 1
    left, right = int(centre.real - half_width + 1), int(centre.real + half_width + 1)
    top, bottom = int(centre.imag - half_height + 1), int(centre.imag + half_height + 1)
    for _ in range(steps):
        xx = xy = yy = ex = ey = area = 0.0
        du, dv = math.floor(u), math.floor(v)
        fu, fv = u - du, v - dv
        for y in range(max(top, 1, -dv), min(bottom, last, last - dv)):
            row_weight = 1 - ((y - centre.imag) / half_height) ** 2
            for x in range(max(left, 1, -du), min(right, last, last - du)):
                weight = row_weight * (1 - ((x - centre.real) / half_width) ** 2)
                gx = (image[y, x + 1] - image[y, x - 1]) / 2
                gy = (image[y + 1, x] - image[y - 1, x]) / 2
                i, j = y + dv, x + du
                above = other[i, j] * (1 - fu) + other[i, j + 1] * fu
                below = other[i + 1, j] * (1 - fu) + other[i + 1, j + 1] * fu
                error = image[y, x] - above * (1 - fv) - below * fv
                xx += weight * gx * gx
                xy += weight * gx * gy
                yy += weight * gy * gy
                ex += weight * gx * error
                ey += weight * gy * error
                area += weight
        # The second term keeps a region without texture from following the sensor's noise.
        pull = stiffness * (xx + yy) + area / 2 + 1e-6
        xx, yy = xx + pull, yy + pull
        ex, ey = ex - pull * (u - guess.real), ey - pull * (v - guess.imag)
        u += (yy * ex - xy * ey) / (xx * yy - xy * xy)
        v += (xx * ey - xy * ex) / (xx * yy - xy * xy)
    return complex(u, v)
