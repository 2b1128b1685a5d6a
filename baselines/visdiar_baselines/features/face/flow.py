"""How a face, and the camera, moved between two frames, by Lucas and Kanade's method.

Places and shifts are complex numbers, x + iy with y downwards, in pixels of the frame.
"""

import math
from typing import NamedTuple

import cv2
import numpy as np

from visdiar import Floats, Frame, Pixels, kernel

FACE = 24
"""A face is followed at the level where it is from once to twice so many pixels high."""
SCENE = 16_000
"""The most pixels at which the camera's motion is measured."""
CELLS = 4
"""The camera moves as most of so many by so many parts of the picture do."""
REPLACED = 0.5
"""The change of a face beyond which two frames do not show the same thing, as at a cut."""


class Motion(NamedTuple):
    shift: complex
    change: float
    """One less the correlation of the two pictures after the shift: 0 if nothing else changed."""


class Camera(NamedTuple):
    shift: complex
    """Of the scene at the picture's `middle`."""
    middle: complex
    turn: complex
    """Zoom + i roll: the further shift for each pixel from the middle."""
    change: float

    def at(self, place: complex) -> complex:
        return self.shift + self.turn * (place - self.middle)


class Pyramid:
    """A frame's luma, halved again and again as far as it is asked for."""

    def __init__(self, frame: Frame) -> None:
        self.frame = frame
        self._levels: dict[int, Pixels] = {}
        self.top = max(min(frame.luma.shape).bit_length() - 4, 0)
        """The last level that is 8 pixels across."""

    def __getitem__(self, level: int) -> Pixels:
        if level not in self._levels:
            larger = self[level - 1] if level > 1 else self.frame.luma
            rows, columns = (side // 2 for side in larger.shape)
            even, area = larger[: 2 * rows, : 2 * columns], cv2.INTER_AREA
            # With all levels in one layout, each kernel is compiled once.
            made = cv2.resize(even, (columns, rows), interpolation=area) if level else larger.copy()
            self._levels[level] = np.asarray(made, np.uint8)
        return self._levels[level]

    def level(self, shrinking: float) -> int:
        """The last level that is smaller by no more than this factor."""
        return min(max(int(shrinking).bit_length() - 1, 0), self.top)


def face_motion(
    before: Pyramid, after: Pyramid, centre: complex, height: float, guess: complex
) -> Motion:
    """Where the face at `centre` in the first frame has gone, from coarse to fine."""
    finest = before.level(height / FACE)
    for level in range(min(finest + 2, before.top), finest - 1, -1):
        size = 1 << level
        half = max(0.45 * height / size, 6.0)
        region = before[level], after[level], (centre + 0.5 + 0.5j) / size - 0.5 - 0.5j
        guess = size * shift(*region, 0.8 * half, half, guess / size, 8, 0.0)
    return Motion(guess, _compared(*region, 0.8 * half, half, guess / size)[1])


def camera_motion(before: Pyramid, after: Pyramid) -> Camera:
    """How the scene has moved in the picture. For a fixed camera that is exactly 0."""
    finest, guess = before.level(2 * math.sqrt(before.frame.luma.size / SCENE)), 0j
    for level in range(before.top, finest, -1):
        half = complex(*before[level].shape[::-1]) / 2
        whole = before[level], after[level], half, half.real, half.imag
        guess = 2 * shift(*whole, guess, 8, 0.0)
    image, other = before[finest], after[finest]
    half = complex(*image.shape[::-1]) / 2
    moved, turn = _of_most_cells(image, other, guess)
    _, change = _compared(image, other, half, half.real, half.imag, moved)
    return Camera(moved * (1 << finest), half * (1 << finest), turn, change)


@kernel(fastmath=True)
def _of_most_cells(image: Pixels, other: Pixels, guess: complex) -> tuple[complex, complex]:
    """The shift of the middle, and the turn about it, by Theil and Sen's median of slopes."""
    rows, columns = image.shape
    width, height = columns / CELLS / 2, rows / CELLS / 2
    places, shifts = [], []
    for cell in range(CELLS * CELLS):
        centre = complex((2 * (cell % CELLS) + 1) * width, (2 * (cell // CELLS) + 1) * height)
        # A part that stands still, or has no texture, votes for a fixed camera.
        standing, _ = _compared(image, other, centre, width, height, 0j)
        if standing > 0.5:
            moved = shift(image, other, centre, width, height, guess, 4, 0.01)
            if _compared(image, other, centre, width, height, moved)[0] < 0.8 * standing:
                places.append(centre - complex(columns, rows) / 2)
                shifts.append(moved)
    count = len(shifts)
    if 2 * count <= CELLS * CELLS:
        return 0j, 0j
    turn = _median(
        [(shifts[i] - shifts[k]) / (places[i] - places[k]) for i in range(count) for k in range(i)]
    )
    return _median([shifts[i] - turn * places[i] for i in range(count)]), turn


@kernel()
def _median(values: list[complex]) -> complex:
    x, y = [each.real for each in values], [each.imag for each in values]
    return complex(np.median(np.array(x)), np.median(np.array(y)))


@kernel(fastmath=True)
def shift(
    image: Pixels | Floats,
    other: Pixels | Floats,
    centre: complex,
    half_width: float,
    half_height: float,
    guess: complex,
    steps: int,
    stiffness: float,
) -> complex:
    """Where a region of `image` lies in `other`. Along an edge, `stiffness` holds it to `guess`."""
    u, v, (rows, columns) = guess.real, guess.imag, image.shape
    left, right = int(centre.real - half_width + 1), int(centre.real + half_width + 1)
    top, bottom = int(centre.imag - half_height + 1), int(centre.imag + half_height + 1)
    for _ in range(steps):
        xx = xy = yy = ex = ey = area = 0.0
        du, dv = math.floor(u), math.floor(v)
        for y in range(max(top, 1, -dv), min(bottom, rows - 1, rows - 1 - dv)):
            row_weight = 1 - ((y - centre.imag) / half_height) ** 2
            for x in range(max(left, 1, -du), min(right, columns - 1, columns - 1 - du)):
                weight = row_weight * (1 - ((x - centre.real) / half_width) ** 2)
                gx = (float(image[y, x + 1]) - float(image[y, x - 1])) / 2
                gy = (float(image[y + 1, x]) - float(image[y - 1, x])) / 2
                error = image[y, x] - _between(other, y + dv, x + du, u - du, v - dv)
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
        step = complex(yy * ex - xy * ey, xx * ey - xy * ex) / (xx * yy - xy * xy)
        u, v = u + step.real, v + step.imag
        if abs(step) < 0.01:
            break
    return complex(u, v)


@kernel(fastmath=True)
def _compared(
    image: Pixels,
    other: Pixels,
    centre: complex,
    half_width: float,
    half_height: float,
    moved: complex,
) -> tuple[float, float]:
    """A region against `other` after a shift: the mean difference, and one less the correlation."""
    (rows, columns), du, dv = image.shape, math.floor(moved.real), math.floor(moved.imag)
    left, right = int(centre.real - half_width), int(centre.real + half_width)
    top, bottom = int(centre.imag - half_height), int(centre.imag + half_height)
    count = difference = a = b = aa = bb = ab = 0.0
    for y in range(max(top, 0, -dv), min(bottom, rows, rows - 1 - dv), 2):
        for x in range(max(left, 0, -du), min(right, columns, columns - 1 - du)):
            own = float(image[y, x])
            its = _between(other, y + dv, x + du, moved.real - du, moved.imag - dv)
            count, difference = count + 1, difference + abs(own - its)
            a, b, aa, bb, ab = a + own, b + its, aa + own * own, bb + its * its, ab + own * its
    if not count:
        return 255.0, 1.0
    # The sensor's noise is added to each, so that two blank pictures are alike.
    aa, bb, ab = aa - a * a / count, bb - b * b / count, ab - a * b / count
    noise = 4 * count
    return difference / count, 1 - (ab + noise) / math.sqrt((aa + noise) * (bb + noise))


@kernel(fastmath=True)
def _between(image: Pixels | Floats, row: int, column: int, right: float, down: float) -> float:
    above = image[row, column] * (1 - right) + image[row, column + 1] * right
    below = image[row + 1, column] * (1 - right) + image[row + 1, column + 1] * right
    return float(above * (1 - down) + below * down)
