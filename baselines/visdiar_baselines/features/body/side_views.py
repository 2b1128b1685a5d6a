"""Dividing a shared picture (Hung and Ba, section 3.1): between people, then head from hands."""

from itertools import pairwise

import numpy as np

from visdiar import Bools, Floats, Ints, kernel

from .head_tracker import Head

SHOULDERS, SEAT_SHARE = 2.0, 0.4
"""Peaks are one person if nearer than this many head heights and this share of an even seat."""
FEWEST_BLOCKS = 4
"""Less skin than this is no person."""
ITERATIONS = 20


class Peaks:
    """K-means on the horizontal profile of skin blocks, started from the last frame's peaks."""

    def __init__(self, people: int, columns: int) -> None:
        self._columns = columns
        self._shares = (np.arange(people) + 0.5) / people
        self._seats = self._shares * columns
        self._peaks = self._seats.copy()

    def regions(self) -> list[slice]:
        """Each person's columns. A boundary is the mid-point between two peaks."""
        boundaries = [round((left + right) / 2) for left, right in pairwise(self._peaks.tolist())]
        return [slice(*pair) for pair in pairwise([0, *boundaries, self._columns])]

    def follow(self, profile: Ints, heads: list[Head]) -> None:
        """Move the peaks. `profile` (columns,) counts the skin blocks in each column."""
        height = max((head.height for head in heads), default=np.inf)
        closest = min(SHOULDERS * height, SEAT_SHARE * self._columns / len(self._seats))
        peaks, running = self._peaks, profile.cumsum()
        cost = _k_means(profile, peaks)
        # K-means keeps a wrong start for ever, so a fresh one may replace it if it is far better.
        fresh = running.searchsorted(self._shares * running[-1]) + 0.5
        if _k_means(profile, fresh) < cost / 2 and np.diff(fresh).min() >= closest:
            peaks[:] = fresh
        # Two peaks on one person: the one further from its seat belongs to someone who has left.
        for left in range(len(peaks) - 1):
            if peaks[left + 1] - peaks[left] < closest:
                pair = slice(left, left + 2)
                absent = left + np.abs(peaks[pair].mean() - self._seats[pair]).argmax()
                peaks[absent] = self._seats[absent]
        peaks.sort()


@kernel()
def _k_means(profile: Ints, peaks: Floats) -> float:
    """Move `peaks`, which are in order, to their means; return the sum of squared distances."""
    cost = 0.0
    for _ in range(ITERATIONS):
        column, cost, moved = 0, 0.0, False
        for k in range(len(peaks)):
            boundary = (peaks[k] + peaks[k + 1]) / 2 if k + 1 < len(peaks) else np.inf
            mass, moment = 0.0, 0.0
            while column < len(profile) and column + 0.5 <= boundary:
                mass += profile[column]
                moment += profile[column] * (column + 0.5)
                cost += profile[column] * (column + 0.5 - peaks[k]) ** 2
                column += 1
            if mass >= FEWEST_BLOCKS:
                moved |= abs(moment / mass - peaks[k]) > 0.1
                peaks[k] = moment / mass
        if not moved:
            break
    return cost


def head_rows(profile: Ints, head: Head) -> tuple[int, int]:
    """The upper bound, and the row where the hands' region begins.

    `profile` (rows,) counts a person's skin blocks in each row. Skin above the bound is background.
    The split is the profile's valley at the neck: within half a head below the chin.
    """
    bound = min(max(0, int(head.y - 1.5 * head.height)), len(profile))
    chin = min(max(bound, round(head.y + head.height / 2)), len(profile))
    neck = profile[chin : max(chin, round(head.y + head.height)) + 1]
    return bound, min(chin + int(neck.argmin()) + 1, len(profile)) if neck.size else chin


@kernel()
def mean_bitrates(
    bits: Floats, per_side: int, skin: Bools, left: int, right: int, bound: int, split: int
) -> tuple[float, float, float]:
    """The paper's Halves, Head and Hands: the mean bits of a person's skin blocks.

    A macroblock of `bits` (rows, columns) is `per_side` blocks of `skin` wide and high.
    """
    halves, head, hands = 0.0, 0.0, 0.0
    all_blocks, head_blocks, hand_blocks = 0, 0, 0
    for i in range(len(skin)):
        total, blocks = 0.0, 0
        for j in range(left, right):
            if skin[i, j]:
                total, blocks = total + bits[i // per_side, j // per_side], blocks + 1
        halves, all_blocks = halves + total, all_blocks + blocks
        if i >= split:
            hands, hand_blocks = hands + total, hand_blocks + blocks
        elif i >= bound:
            head, head_blocks = head + total, head_blocks + blocks
    return (
        halves / max(all_blocks, FEWEST_BLOCKS),
        head / max(head_blocks, FEWEST_BLOCKS),
        hands / max(hand_blocks, FEWEST_BLOCKS),
    )
