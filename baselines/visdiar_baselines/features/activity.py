"""Visual activity (Hung and Ba, section 3.1): the mean residual bitrate of skin blocks."""

from typing import Literal, TypeAlias

from visdiar import Feature, Floats, Recording, View

from .body.bodies import Cameras, body_columns, body_features

Kind: TypeAlias = Literal["halves", "head", "hands", "maxhh", "closehead"]

PARTS: dict[Kind, tuple[str, ...]] = {
    "halves": ("halves",),
    "head": ("head",),
    "hands": ("hands",),
    "maxhh": ("head", "hands"),
    "closehead": ("halves",),
}
"""Each kind is the greatest of these columns of `Bodies`."""


def activity_features(recording: Recording, kind: Kind) -> list[tuple[View, Feature]]:
    """The features that `activity` reads."""
    return body_features(recording, _cameras(recording, kind))


def activity(recording: Recording, kind: Kind, times: Floats) -> Floats:
    """Bits per macroblock in the latest frame at each time, shape (times, people).

    0 where no skin is seen, as at an empty seat. NaN where a person has no view or it has ended.
    """
    greatest: Floats = body_columns(recording, _cameras(recording, kind), PARTS[kind], times).max(2)
    return greatest


def _cameras(recording: Recording, kind: Kind) -> Cameras:
    return "side" if kind != "closehead" and recording.views("side") else "video"
