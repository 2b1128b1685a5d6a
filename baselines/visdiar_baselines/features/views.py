"""From views to the people in them, and the gaps in a view that follows a face."""

import math
from collections.abc import Mapping

import numpy as np

from visdiar import Floats, Recording, View


def by_person(
    recording: Recording,
    times: Floats,
    rows: Mapping[View, Floats],
    cameras: str = "video",
    columns: int = 1,
) -> Floats:
    """Shape (times, people, columns), from each view's `columns` for each person, left to right.

    NaN for someone who has no view, and while the face that their view follows is unseen.
    """
    found = np.full((len(times), len(recording.people), columns), np.nan)
    for k, person in enumerate(recording.people):
        if (view := getattr(person, cameras)) in rows:
            first = columns * (view.people.index(person.name) if view.people else 0)
            found[:, k] = rows[view][:, first : first + columns]
            if view.track is not None:
                found[np.isnan(view.track.at(times)[:, 0]), k] = np.nan
    return found


class Gaps:
    """Tells which frames follow a gap. What differs from the frame before is then no motion."""

    def __init__(self) -> None:
        self._time = self._step = math.nan

    def before(self, time: float) -> bool:
        """Call it with each frame's time, in order."""
        step, usual = time - self._time, self._step
        self._time, self._step = time, step
        return step > 0.2 and step > 3 * usual
