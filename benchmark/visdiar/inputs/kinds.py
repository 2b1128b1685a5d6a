"""The kinds of input. Whatever treats them one by one reads this table."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias

Input: TypeAlias = Literal["video", "side", "screen", "tracks", "gaze", "audio", "mix", "headsets"]
Medium: TypeAlias = Literal["picture", "sound", "labels"]


@dataclass(frozen=True)
class InputKind:
    """One row of `INPUTS`."""

    label: str
    medium: Medium
    group: str
    """Results rank together only if they read the same groups of inputs."""
    of_person: str = ""
    """The field of `Person` that holds it, if any."""
    of_recording: str = ""
    """The field of `Recording` that holds it, if any."""


INPUTS: Mapping[Input, InputKind] = {
    "video": InputKind("video of each person", "picture", "video", "video", "cameras"),
    "side": InputKind("side views", "picture", "video", of_person="side"),
    "screen": InputKind("video of the slide screen", "picture", "video", of_recording="screen"),
    "tracks": InputKind("given face tracks", "labels", "video", of_recording="tracks"),
    "gaze": InputKind("given gaze", "labels", "given gaze", of_person="gaze"),
    "audio": InputKind("room microphone", "sound", "one microphone", of_recording="audio"),
    "mix": InputKind("mix of the headsets", "sound", "headset mix", of_recording="mix"),
    "headsets": InputKind("headset microphones", "sound", "headsets", of_person="headset"),
}


def inputs_of(*media: Medium) -> tuple[Input, ...]:
    """The kinds of input that are pictures, sound or labels."""
    return tuple(kind for kind, row in INPUTS.items() if row.medium in media)
