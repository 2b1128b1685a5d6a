"""The pose of a tracked head (Hung and Ba, section 3.2).

The particles carry the location only. Given that, the distribution over a grid of poses is updated
exactly, by comparing skin, hair and facial marks with an exemplar of each pose.
"""

import math
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from visdiar import Bools, Floats, Pixels

from .exemplars import POSES, SIDE, SPAN, exemplars
from .head_tracker import Head
from .picture import BLOCK, Picture, resized
from .skin import colour_bins

SHARPNESS = (9.0, 4.5, 9.0)
"""The log-likelihood per unit of correlation with an exemplar's skin, hair and facial marks."""
STAY_SECONDS = 0.1
"""The filter's memory. It is short, because an error of the cues repeats from frame to frame."""
HAIR, FACE = 0.45, 0.7
"""Hair has the chrominance of skin, but is darker: these shares of the face's brightness."""
RANK = 48
"""The exemplars are alike enough to be compared along this many principal axes."""
PATCH = 2 * (SIDE + 2)
"""The side of the patch that is looked at: an exemplar and a cell around it, twice as fine."""
RAISE = 0.05
"""The tracked skin takes in the neck, so the head is this many heights further up."""

_DOWN, _RIGHT = (np.indices((SIDE, SIDE)) - (SIDE - 1) / 2) * SPAN / SIDE
_OVAL = np.exp(-(((_RIGHT / 1.2) ** 2 + (_DOWN / 1.35) ** 2) ** 2))
_WEIGHTS = np.stack([_OVAL, _OVAL * (_DOWN < 0.3), _OVAL]).reshape(3, -1).astype(np.float32)
"""Where each cue counts. Below the ears, what is dark is more often clothing than hair."""
_MEANS = _WEIGHTS / _WEIGHTS.sum(axis=1, keepdims=True)
_ROOTS = np.sqrt(_WEIGHTS)
_CELLS = np.arange(3 * (SIDE + 2) ** 2).reshape(3, SIDE + 2, SIDE + 2)
_SHIFTS = sliding_window_view(_CELLS, (3, SIDE, SIDE)).copy()
"""The tracker is not exact, so each pose is also tried a cell to each side."""


class PoseFilter:
    """The distribution over `POSES` of one head."""

    def __init__(self) -> None:
        self._belief = np.full(len(POSES), 1 / len(POSES))

    def step(self, cues: Floats, seconds: float) -> tuple[float, float]:
        """The expected pan and tilt in degrees, given `head_cues` `seconds` after the last."""
        axes, coordinates = _exemplars()
        scores = _standardised(cues.take(_SHIFTS)) @ axes @ coordinates
        likelihood = np.exp(scores - scores.max()).sum(axis=0)
        stay = math.exp(-seconds / STAY_SECONDS)
        self._belief = (stay * self._belief + (1 - stay) / len(POSES)) * likelihood
        self._belief /= self._belief.sum()
        pan, tilt, _ = self._belief @ POSES
        return float(pan), float(tilt)


def head_cues(picture: Picture, front: Bools, skin_probability: Floats, head: Head) -> Floats:
    """Skin, hair and level edges around a head, shape (3, SIDE + 2, SIDE + 2).

    `front` is the foreground blocks, and `skin_probability` that of each colour bin.
    """
    import cv2

    y, u, v = _patch(picture.y, head, BLOCK), *(_patch(c, head, 2) for c in (picture.u, picture.v))
    present = _patch(front.view(np.uint8), head, 1).astype(np.float32)
    skin = skin_probability.take(colour_bins(y, u, v)) * present
    middle = np.s_[PATCH // 3 : -PATCH // 3, PATCH // 3 : -PATCH // 3]
    brightness = (np.vdot(y[middle], skin[middle]) + 1) / (skin[middle].sum() + 0.01)
    shade = y * np.float32(1 / brightness)
    bright = ((shade - HAIR) / (FACE - HAIR)).clip(0, 1)
    # Closing takes the eyes and the mouth into the face, and erosion leaves its outline out.
    face = cv2.morphologyEx(skin * bright, cv2.MORPH_CLOSE, np.ones((5, 1), np.uint8))
    level, upright = (np.abs(cv2.Sobel(shade, -1, across, 1 - across)) for across in (0, 1))
    edges = np.maximum(level - 0.7 * upright, 0) * cv2.erode(face, np.ones((3, 3), np.uint8))
    cues = np.concatenate([face, present * (1 - bright) * (1 - face), edges])
    halved = cv2.resize(cues, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return np.asarray(halved, np.float32).reshape(3, SIDE + 2, SIDE + 2)


def _patch(plane: Pixels, head: Head, per_block: int) -> Pixels:
    """The square around a head, from a plane with `per_block` pixels to a block's side."""
    import cv2

    side = max(2, round(per_block * head.height / 2 * SPAN * (SIDE + 2) / SIDE))
    centre = per_block * head.x - 0.5, per_block * (head.y - RAISE * head.height) - 0.5
    square = np.asarray(cv2.getRectSubPix(plane, (side, side), centre), np.uint8)
    return resized(square, PATCH, PATCH)


def _standardised(cues: Floats) -> Floats:
    """Rows whose products are sums of weighted correlations, from shape (..., 3, SIDE, SIDE)."""
    flat = cues.reshape(-1, 3, SIDE * SIDE)
    centred = (flat - np.vecdot(flat, _MEANS)[..., None]) * _ROOTS
    lengths = np.sqrt(np.vecdot(centred, centred) + 1e-6)
    standardised: Floats = (centred / lengths[..., None]).reshape(len(flat), -1)
    return standardised


@cache
def _exemplars() -> tuple[Floats, Floats]:
    """Their principal axes (cells, RANK), and where each lies along them (RANK, poses)."""
    rows = _standardised(exemplars()) * np.repeat(SHARPNESS, SIDE * SIDE)
    coordinates = np.linalg.eigh(rows @ rows.T).eigenvectors[:, -RANK:]
    return (rows.T @ coordinates).astype(np.float32), coordinates.T.astype(np.float32, "C")
