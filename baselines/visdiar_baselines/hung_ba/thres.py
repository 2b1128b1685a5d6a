"""Thres: people speak while they move more than a threshold (Hung and Ba 2009, section 4.2)."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from pydantic import Field

from visdiar import Example, Floats, Recording, Unsupported

from ..graded import Inference
from ..inference.windows import FRAME_RATE, around, frame_times, middles, ratio
from .visual_activity import ActivitySystem, by_maximum

THRESHOLDS = np.r_[0, np.geomspace(1e-6, 1, 10_000)]
"""The candidates. Counting frames between them keeps memory flat however long the training set."""


class Thres(ActivitySystem):
    """Hung and Ba's Thres: motion above the threshold that makes precision equal recall."""

    window: Annotated[float, Field(ge=0, le=600)] = 0.0
    """Seconds over which activity is averaged first. The paper thresholds single frames."""

    def fit(self, examples: Sequence[Example]) -> None:
        frames, spoken = np.zeros(len(THRESHOLDS), int), 0
        for example in examples:
            recording = example.recording
            levels, times = self._levels(recording), middles(recording.edges(FRAME_RATE))
            usable = example.is_scored(times)[:, None] & ~np.isnan(levels)
            frames += np.bincount(THRESHOLDS.searchsorted(levels[usable]), minlength=len(frames))
            spoken += int(example.reference.mask(times, recording.names)[usable].sum())
        if not frames.any():
            raise Unsupported("no camera shows anyone in the scored part of the training data")
        # Precision and recall share their numerator, so they meet where as many frames are called
        # speech as are speech.
        above = frames.sum() - frames.cumsum()
        self.threshold = float(THRESHOLDS[np.abs(above - spoken).argmin()])

    def infer(self, recording: Recording) -> Inference:
        levels = self._levels(recording)
        scores = ratio(levels, levels + self.threshold)  # One half at the threshold.
        return Inference(recording.edges(FRAME_RATE), levels > self.threshold, scores)

    def _levels(self, recording: Recording) -> Floats:
        activity = around(self.activity(recording), recording, frame_times(recording), self.window)
        return by_maximum(activity)
