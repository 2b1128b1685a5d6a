"""How large a recording's faces are, from a few of its frames."""

import math
from itertools import islice

import numpy as np

from visdiar import Recording, frames

from .flow import Pyramid
from .tracking import FaceTracker

SAMPLES = 9


def face_height(recording: Recording) -> float:
    """The median height in pixels of the people's faces, from forehead to chin; NaN if none."""
    heights: list[float] = []
    for view in recording.views():
        people = len(view.people) or None
        for time in np.linspace(recording.start, recording.end, 2 * SAMPLES + 1)[1::2].tolist():
            for frame in islice(frames(view, time), 1):
                seen = FaceTracker()(Pyramid(frame))
                heights += sorted((each.face.height for each in seen), reverse=True)[:people]
    return float(np.median(heights)) if heights else math.nan
