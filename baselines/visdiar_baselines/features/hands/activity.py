"""How much a person's hands speak for signing, step by step. Lengths are in face heights.

A hand speaks for signing while it moves in the signing space. Well above its own resting place, a
small movement is enough. A raised hand that is still speaks only weakly against signing, since it
may be a hold, and a resting hand speaks strongly against it.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from visdiar import Floats, Recording

from ...inference.windows import middles
from .motion import RATE, hand_motion

WAIST = -1.6
"""The height, from the shoulders, at which the signing space ends."""
LIFT = 0.5
"""A hand is raised when it is this far above the place below which it is a tenth of the time."""
SMALL, BRISK = 0.7, 2.0
"""The speeds a second from which a hand moves: one that is raised, and any other."""
STROKE = 2
"""Steps to each side over which a raised hand's speed counts, since it stops to turn back."""
HOLD = -0.25
"""The evidence of a raised hand that is still."""


def hand_activity(recording: Recording, lowest: float = WAIST) -> Floats:
    """Evidence from -1 to 1 at each step of `RATE`: shape (steps, people). NaN for the unseen.

    The system declares `needs_faces`, the `hand_features` and the `pose_model`.
    """
    return activity(hand_motion(recording, middles(recording.edges(RATE))), lowest)


def activity(motion: Floats, lowest: float = WAIST) -> Floats:
    """The same from the rows of `hand_motion`."""
    height, speed, visible = np.moveaxis(motion, -1, 0)
    unseen = np.isnan(height)
    rest = np.nanquantile(np.where(unseen.all(axis=0), 0, height), 0.1, axis=0)
    inside = (visible > 0) & (height > lowest)
    padded = np.pad(np.where(inside, speed, 0), ((STROKE, STROKE), (0, 0), (0, 0)))
    stroke = sliding_window_view(padded, 2 * STROKE + 1, axis=0).max(axis=-1)
    raised = height > rest + LIFT
    evidence = np.where(raised, np.maximum(stroke / SMALL - 1, HOLD), speed / BRISK - 1)
    evidence = np.where(inside, evidence.clip(max=1), -1)
    either: Floats = np.where(unseen, np.nan, evidence).max(axis=-1)
    return either
