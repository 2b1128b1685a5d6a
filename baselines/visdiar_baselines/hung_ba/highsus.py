"""HighSus: the speaker is whoever moves most, for longest (Hung and Ba 2009, section 4.1)."""

import numpy as np

from visdiar import Bools, Floats, Recording, Turns

from ..inference.windows import FRAME_RATE, ratio, window_mean
from ..parameters import require
from .visual_activity import ActivitySystem, by_maximum


def elect(activity: Floats, before: int, after: int) -> Bools:
    """Algorithm 1 on normalised `activity` (frames, people), with a window around each frame.

    Equal votes go to whoever moves more in the window, else to nobody, whatever their order.
    """
    voted = _highest(window_mean(_highest(activity).astype(float), before, after))
    elected = _highest(voted * window_mean(activity, before, after))
    alone: Bools = elected.sum(axis=1, keepdims=True) == 1
    return elected & alone


def _highest(values: Floats) -> Bools:
    """All maxima of each row as a mask. A row without a positive value elects nobody."""
    values = np.nan_to_num(values)
    highest: Bools = values == values.max(axis=1, keepdims=True)
    return highest & (values > 0)


class HighSus(ActivitySystem):
    """Hung and Ba's HighSus: whoever moves most in most frames of a window. Needs no training."""

    window: float = 2.0
    """Seconds."""

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self, "window", 0, 600)

    def decide(self, activity: Floats) -> Bools:
        half = int(self.window * FRAME_RATE / 2)
        return elect(by_maximum(activity), half, half)

    def predict(self, recording: Recording) -> Turns:
        speaking = self.decide(self.activity(recording))
        return Turns.from_mask(recording.edges(FRAME_RATE), speaking, recording.names)


class HighSusOnline(HighSus):
    """HighSus without its look-ahead: a trailing window, and each person's maximum so far."""

    @property
    def latency(self) -> float:
        return 0.0

    def decide(self, activity: Floats) -> Bools:
        so_far = np.fmax.accumulate(activity)
        return elect(ratio(activity, so_far), int(self.window * FRAME_RATE), 0)
