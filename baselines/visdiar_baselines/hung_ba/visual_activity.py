"""What Hung and Ba's systems share: the choice of a measure of visual activity (section 3.1)."""

from collections.abc import Iterable
from typing import ClassVar, Literal, TypeAlias

import numpy as np

from visdiar import Feature, Floats, Input, Recording, Unsupported, View

from ..features.activity import activity, activity_features
from ..features.mhi import energy_features, motion_energy
from ..graded import GradedSystem
from ..inference.windows import frame_times, ratio

Measure: TypeAlias = Literal["halves", "head", "hands", "maxhh", "closehead", "mei"]


class ActivitySystem(GradedSystem):
    """A system that reads one number per person and frame: how much they move."""

    inputs = ()
    optional_inputs: ClassVar[tuple[Input, ...]] = ("video", "side")
    disclosures = dict.fromkeys(
        ("demo/meeting", "is1002b-two", "is1002b-four"),
        "The constants of its features were chosen with this video in view.",
    )

    feature: Literal["auto", Measure] = "auto"
    """`auto` is `maxhh` where there are side views, else `closehead`."""

    def measure(self, offered: frozenset[Input]) -> Measure:
        if self.feature == "auto":
            return "maxhh" if "side" in offered else "closehead"
        return self.feature

    def uses(self, offered: frozenset[Input]) -> frozenset[Input]:
        if self.measure(offered) in ("closehead", "mei"):
            if "video" not in offered:
                raise Unsupported("there is no video of each person")
            return frozenset({"video"})
        if "side" not in offered:
            raise Unsupported(f"the feature {self.feature} needs side views, and there are none")
        return frozenset({"side"})

    def evidence(self, recording: Recording) -> str:
        return self.measure(recording.inputs) if self.feature == "auto" else ""

    def features(self, recording: Recording) -> Iterable[tuple[View, Feature]]:
        kind = self.measure(recording.inputs)
        return energy_features(recording) if kind == "mei" else activity_features(recording, kind)

    def activity(self, recording: Recording) -> Floats:
        """Shape (frame times, people); NaN where no camera shows the person."""
        kind, times = self.measure(recording.inputs), frame_times(recording)
        if kind == "mei":
            return motion_energy(recording, times)
        return activity(recording, kind, times)


def by_maximum(activity: Floats) -> Floats:
    """Each column of `activity` (frames, people) as a share of its maximum."""
    return ratio(activity, np.fmax.reduce(activity))
