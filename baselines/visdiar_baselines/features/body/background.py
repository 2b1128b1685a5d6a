"""Telling people from the room by movement, so that skin-coloured walls and shelves are ignored."""

import numpy as np

from visdiar import Bools, Floats, Pixels, kernel

from .head_tracker import Head

NOISE, CONTRAST = 6, 16
"""Colours differ when |ΔY| + 2|ΔU| + 2|ΔV| exceeds NOISE + Y / CONTRAST."""
SETTLE_SECONDS = 10.0
"""A colour that a block keeps for this long is the room's."""
LISTENING_SECONDS = 40.0
"""The same for the blocks of a tracked head, since a listener can keep still for longer."""
REACH = 3
"""Blocks this near to a change may belong to what moved, as a smooth cheek does to its face."""
MOST_GAIN = 1.5
"""More than this is no change of exposure but a new scene, as after a black first frame."""
SAMPLE = np.s_[0, ::4, ::4]


class Scenery:
    """Learns which colour the room has in each block of one view."""

    def __init__(self, colours: Pixels, time: float) -> None:
        """`colours` (3, rows, columns) are Y, U and V of each block of the first picture."""
        self._start(colours, time)

    def _start(self, colours: Pixels, time: float) -> None:
        shape = colours.shape[1:]
        self._held, self._since = colours.copy(), np.full(shape, time)
        self._spared = np.full(shape, -np.inf)
        self._room, self._known = colours.copy(), np.zeros(shape, np.bool_)
        self._stirred, self._front = np.zeros((2, *shape), np.bool_)

    def foreground(self, colours: Pixels, time: float) -> Bools:
        """The blocks that are not the room, shape (rows, columns)."""
        # A camera that changes its exposure has moved nothing.
        gains = ((self._room[SAMPLE] + 1.0) / (colours[SAMPLE] + 1.0)).ravel()
        gains.partition(middle := len(gains) // 2)
        if not 1 / MOST_GAIN <= (gain := gains[middle]) <= MOST_GAIN:
            gain = 1.0
            self._start(colours, time)
        self._front = front = np.empty_like(self._known)
        state = self._held, self._since, self._spared, self._room, self._known, self._stirred
        _compare(colours, gain, time, *state, front)
        _extend_room(colours, front)
        return front

    def spare(self, head: Head, time: float) -> None:
        """Keep a tracked head from becoming the room, unless it stays still for very long."""
        face = head.blocks(0.6)
        self._stirred[face] = True
        if head.clear:
            self._spared[head.blocks(1.3)] = time
            self._known[face] &= self._front[face]


@kernel()
def _compare(
    now: Pixels,
    gain: float,
    time: float,
    held: Pixels,
    since: Floats,
    spared: Floats,
    room: Pixels,
    known: Bools,
    stirred: Bools,
    front: Bools,
) -> None:
    rows, columns = front.shape
    for i in range(rows):
        for j in range(columns):
            y, u, v = min(int(gain * now[0, i, j] + 0.5), 255), now[1, i, j], now[2, i, j]
            # Against the colour since the last change, not the last frame: any frame rate will do.
            if _differ(y, u, v, held[0, i, j], held[1, i, j], held[2, i, j]):
                held[0, i, j], held[1, i, j], held[2, i, j] = y, u, v
                since[i, j] = time
                for k in range(max(0, i - REACH), min(rows, i + REACH + 1)):
                    for m in range(max(0, j - REACH), min(columns, j + REACH + 1)):
                        stirred[k, m] = True
            elif time - since[i, j] >= (
                LISTENING_SECONDS if time - spared[i, j] < 1 else SETTLE_SECONDS
            ):
                room[0, i, j], room[1, i, j], room[2, i, j] = y, u, v
                known[i, j], front[i, j] = True, False
                continue
            if known[i, j]:
                front[i, j] = _differ(y, u, v, room[0, i, j], room[1, i, j], room[2, i, j])
            else:
                front[i, j] = stirred[i, j]


@kernel()
def _extend_room(now: Pixels, front: Bools) -> None:
    """Carry the room on from the left, the right and above, for as long as its colour lasts.

    A wall that someone has just uncovered, or has moved next to, is then not foreground.
    """
    rows, columns = front.shape
    for down, right in ((0, 1), (0, -1), (1, 0)):
        for line in range(columns if down else rows):
            i, j = (0, line) if down else (line, 0 if right > 0 else columns - 1)
            k, m = -1, -1
            for _ in range(rows if down else columns):
                if not front[i, j]:
                    k, m = i, j
                elif k >= 0:
                    y, u, v = now[0, i, j], now[1, i, j], now[2, i, j]
                    if _differ(y, u, v, now[0, k, m], now[1, k, m], now[2, k, m]):
                        k = -1
                    else:
                        front[i, j] = False
                i, j = i + down, j + right


@kernel()
def _differ(y: int, u: int, v: int, other_y: int, other_u: int, other_v: int) -> bool:
    tint = abs(np.int32(u) - other_u) + abs(np.int32(v) - other_v)
    return bool(abs(np.int32(y) - other_y) + 2 * tint > NOISE + y // CONTRAST)
