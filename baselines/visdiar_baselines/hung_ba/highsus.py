"""HighSus: the speaker is whoever moves most, for longest (Hung and Ba 2009, section 4.1)."""

from typing import Annotated

import numpy as np
from pydantic import Field

from visdiar import Bools, Floats, Recording

from ..graded import Inference
from ..inference.windows import FRAME_RATE, ratio, window_mean
from .visual_activity import ActivitySystem, by_maximum


def elect(activity: Floats, before: int, after: int) -> tuple[Bools, Floats]:
    """Algorithm 1 on normalised `activity` (frames, people), with a window around each frame.

    It gives who is elected, and each person's share of the window's votes.
    Equal votes go to whoever moves more in the window, else to nobody, whatever their order.
    """
    votes = window_mean(_highest(activity).astype(float), before, after)
    votes[np.isnan(activity)] = np.nan  # Someone who is out of sight does not stand.
    elected = _highest(_highest(votes) * window_mean(activity, before, after))
    return elected & (elected.sum(axis=1, keepdims=True) == 1), votes


def _highest(values: Floats) -> Bools:
    """All maxima of each row as a mask. A row without a positive value elects nobody."""
    values = np.nan_to_num(values)
    highest: Bools = values == values.max(axis=1, keepdims=True)
    return highest & (values > 0)


class HighSus(ActivitySystem):
    """Hung and Ba's HighSus: whoever moves most in most frames of a window. Needs no training."""

    window: Annotated[float, Field(ge=0, le=600)] = 2.0
    """Seconds."""

    def decide(self, activity: Floats) -> tuple[Bools, Floats]:
        half = int(self.window * FRAME_RATE / 2)
        return elect(by_maximum(activity), half, half)

    def infer(self, recording: Recording) -> Inference:
        return Inference(recording.edges(FRAME_RATE), *self.decide(self.activity(recording)))


class HighSusOnline(HighSus):
    """HighSus without its look-ahead: a trailing window, and each person's maximum so far."""

    @property
    def latency(self) -> float:
        return 0.0

    def decide(self, activity: Floats) -> tuple[Bools, Floats]:
        so_far = np.fmax.accumulate(activity)
        return elect(ratio(activity, so_far), int(self.window * FRAME_RATE), 0)
