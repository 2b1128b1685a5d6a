"""One pass over a view for all that Hung and Ba measure on people (sections 3.1 and 3.2).

Bitrate, skin, boundaries and heads depend on each other, so they are one feature, which every
system shares. A frame's row depends on no later frame.
"""

import math
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from visdiar import Bools, Extractor, Feature, Floats, Frame, Ints, Recording, View, extract

from ..views import Gaps, by_person
from .background import Scenery
from .bitrate import ResidualCoder
from .head_tracker import Head, HeadTracker
from .orientation import PoseFilter, head_cues
from .picture import BLOCK, MACROBLOCK, Picture
from .side_views import Peaks, head_rows, mean_bitrates
from .skin import SkinModel, colour_bins, colourless

Cameras: TypeAlias = Literal["video", "side"]

COLUMNS = ("halves", "head", "hands", "pan", "tilt")
"""What is kept of each person: three mean bitrates in bits per macroblock, two angles."""
SKIN_RATE, TRACKING_RATE, ADAPTING_RATE = 16.0, 8.0, 1.0
"""Times per second, at most, that skin is found, heads are tracked and skin colour is learnt."""


@dataclass(frozen=True)
class Bodies(Feature):
    """`COLUMNS` for each of the people in a view, left to right."""

    people: int = 1

    def extractor(self) -> Extractor:
        analysis: Analysis | None = None

        def push(frame: Frame) -> list[float]:
            nonlocal analysis
            analysis = analysis or Analysis(frame, self.people)
            analysis.push(frame)
            return [value for body in analysis.bodies for value in (*body.activity, *body.pose)]

        return push


class Body:
    """What is known of one person after the latest frame. Places are in blocks."""

    def __init__(self, columns: slice, rows: int) -> None:
        self.columns = columns
        self.bound, self.split = 0, rows
        """The rows where the head's region and the hands' region begin."""
        self.head: Head | None = None
        self.pose = (math.nan, math.nan)
        self.activity = (0.0, 0.0, 0.0)
        self.colour, self.tracker, self.poses = SkinModel(), HeadTracker(), PoseFilter()


class Analysis:
    """The state of the pass. `push` every frame, the first included."""

    def __init__(self, first: Frame, people: int) -> None:
        self.picture = Picture.of(first)
        colours = self.picture.block_colours()
        self.skin: Bools = np.zeros(colours[0].shape, np.bool_)
        rows, columns = self.skin.shape
        self._coder, self._gaps = ResidualCoder(self.picture), Gaps()
        self._scenery = Scenery(colours, first.time)
        self._peaks = Peaks(people, columns)
        self._skin_found = self._tracked = self._adapted = first.time
        self.bodies = [Body(region, rows) for region in self._peaks.regions()]

    def push(self, frame: Frame) -> None:
        self.picture = Picture.of(frame)
        if frame.time - self._skin_found >= 1 / SKIN_RATE:
            self._skin_found = frame.time
            self._find_people(frame.time)
        bits = self._coder.bits(self.picture)
        if self._gaps.before(frame.time):
            bits[:] = 0
        for body in self.bodies:
            region = body.columns.start, body.columns.stop, body.bound, body.split
            body.activity = mean_bitrates(bits, MACROBLOCK // BLOCK, self.skin, *region)

    def _find_people(self, time: float) -> None:
        colours = self.picture.block_colours()
        front, bins = self._scenery.foreground(colours, time), colour_bins(*colours)
        self.skin = front.copy()
        # Without colour, whatever moves has to pass for skin.
        if not (grey := colourless(*colours[1:])):
            for body in self.bodies:
                self.skin[:, body.columns] &= body.colour.is_skin.take(bins[:, body.columns])
        if len(self.bodies) > 1:
            heads = [body.head for body in self.bodies if body.head]
            self._peaks.follow(self.skin.sum(axis=0), heads)
            for body, region in zip(self.bodies, self._peaks.regions(), strict=True):
                body.columns = region
        if (seconds := time - self._tracked) >= 1 / TRACKING_RATE:
            self._tracked = time
            for body in self.bodies:
                self._track(body, None if grey else front, time, seconds)
        if (seconds := time - self._adapted) >= 1 / ADAPTING_RATE:
            self._adapted = time
            for body in self.bodies:
                _adapt(body, bins, front, seconds)

    def _track(self, body: Body, front: Bools | None, time: float, seconds: float) -> None:
        skin = self.skin[:, body.columns]
        body.head = head = body.tracker.step(skin, body.columns.start, seconds)
        body.pose = (math.nan, math.nan)
        if head:
            self._scenery.spare(head, time)
            body.bound, body.split = head_rows(skin.sum(axis=1), head)
        if head and front is not None:
            cues = head_cues(self.picture, front, body.colour.probability, head)
            body.pose = body.poses.step(cues, seconds)


def _adapt(body: Body, bins: Ints, front: Bools, seconds: float) -> None:
    face, others = np.zeros_like(front), np.zeros_like(front)
    if body.head:
        face[body.head.blocks(0.7)] = True
        others[:, body.columns] = True
        others[body.head.blocks(2.0)] = False
    body.colour.adapt(bins[face & front], bins[others & front], seconds)


def body_features(recording: Recording, cameras: Cameras) -> list[tuple[View, Feature]]:
    """The feature of each main view, or of each side view."""
    return [(view, Bodies(max(len(view.people), 1))) for view in recording.views(cameras)]


def body_columns(
    recording: Recording, cameras: Cameras, names: tuple[str, ...], times: Floats
) -> Floats:
    """Some of `COLUMNS` at the latest frame, shape (times, people, names). NaN without a frame."""
    series = {view: extract(recording, view, f) for view, f in body_features(recording, cameras)}
    rows = {view: each.at(times) for view, each in series.items() if len(each.times)}
    found = by_person(recording, times, rows, cameras, len(COLUMNS))
    return found[..., [COLUMNS.index(name) for name in names]]
