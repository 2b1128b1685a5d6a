"""Whose motion is it, when people share a picture: Gebre et al. (2014), section 4.1.2."""

import math

import numpy as np

from visdiar import Floats, Pixels, kernel

BAND = 8
"""Rows whose pixels are assigned together, column by column."""

LEAST_SHARE = 0.3
"""Of an equal share of all motion so far. A cluster with less stays near its first place."""


class SigningSpaces:
    """Sequential k-means over the MEI's pixels (equation 7), with one cluster a person.

    Each cluster is a row of n, and the x and y of its centre C.
    """

    def __init__(self, people: int) -> None:
        self._clusters = np.zeros((people, 3))

    def push(self, bands: Pixels, height: int) -> Floats:
        """Share out one MEI: each person's pixels over their part of the picture, left to right.

        `bands` (bands, width) counts the pixels in each column of each `BAND` rows.
        """
        shares = np.empty(len(self._clusters))
        _assign(bands, height, self._clusters, shares)
        return shares


@kernel()
def _update(cluster: Floats, count: float, x: float, y: float) -> None:
    """Equation 7, C ← C + (P − C) / n, for `count` pixels P at once, whose mean is (x, y)."""
    cluster[0] += count
    cluster[1] += count * (x - cluster[1]) / cluster[0]
    cluster[2] += count * (y - cluster[2]) / cluster[0]


@kernel()
def _assign(bands: Pixels, height: int, clusters: Floats, shares: Floats) -> None:
    """Give each pixel to the nearest centre, a band of rows at a time."""
    people, width = len(clusters), bands.shape[1]
    xs, ys, pixels = np.empty(people), np.empty(people), np.zeros(people)
    for band in range(len(bands)):
        least = 1.0
        for i in range(people):
            least += LEAST_SHARE * clusters[i, 0] / people
        for i in range(people):
            # Left to its mean, the centre of someone who is still at first would jump to the
            # first stray pixel of a neighbour, and then split that neighbour in two.
            trust = min(clusters[i, 0] / least, 1.0) ** 2
            xs[i] = trust * clusters[i, 1] + (1 - trust) * (i + 0.5) * width / people
            ys[i] = trust * clusters[i, 2] + (1 - trust) * height / 2

        y = (band * BAND + min(band * BAND + BAND, height) - 1) / 2
        for i in range(people):
            # On one row, the points nearest to a centre lie between two perpendicular bisectors.
            left, right = 0.0, float(width)
            for j in range(people):
                if j != i:
                    run = xs[j] - xs[i] or (j - i) * 1e-9
                    x = (xs[i] + xs[j]) / 2 - (y - (ys[i] + ys[j]) / 2) * (ys[j] - ys[i]) / run
                    left, right = (left, min(right, x)) if run > 0 else (max(left, x), right)
            if left < right:
                first, count, moment = math.ceil(left), np.uint32(0), np.uint32(0)
                own = bands[band, first : math.ceil(right)]
                for column in range(len(own)):
                    count = np.uint32(count + own[column])
                    moment = np.uint32(moment + np.uint32(column) * own[column])
                if count:
                    pixels[i] += count
                    _update(clusters[i], float(count), first + moment / count, y)

    for i in range(people):
        rank = 0
        for j in range(people):
            rank += xs[j] < xs[i] or (xs[j] == xs[i] and j < i)
        shares[rank] = pixels[i] * people / (height * width)
