"""Which systems suit some recordings, before any error has been measured."""

from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from .. import registry
from ..errors import MediaError, MissingData
from ..inputs import Input
from ..media import duration
from ..recording import Recording
from ..running.cache.keys import weight_files

Modality: TypeAlias = Literal["speech", "sign"]
LIPS, MOTION = "lips", "mhi-unsupervised"

SMALLEST_FACE = 20
"""Pixels from forehead to chin below which lips cannot be read."""
SIGNING = 2.0
"""Squares of a face's height that move in a typical second: less in speech, more in signing."""
LOOKED_AT = 600.0
"""Seconds from which faces and gestures are sampled."""


@dataclass(frozen=True)
class Choice:
    """A system, and the reason for using it."""

    system: str
    why: str


def without_training(recording: Recording, modality: Modality | None) -> Choice:
    """`lips` for speakers whose faces can be seen, else `mhi-unsupervised`."""
    if (modality or recording.modality) == "sign":
        return Choice(MOTION, "the people sign")
    if lacking := _lips_lack():
        return Choice(MOTION, f"`{LIPS}`, which is far better for speakers, cannot run. {lacking}")
    try:
        end = max((duration(view.path) for view in recording.views()), default=0.0)
        sample = replace(recording, end=min(recording.end, end, recording.start + LOOKED_AT))
        face = registry.load("measure", "face-height")(sample)
        if not face >= SMALLEST_FACE:
            return Choice(MOTION, f"no faces of {SMALLEST_FACE} pixels or more were found")
        if modality:
            return Choice(LIPS, "the people speak, and their faces can be seen")
        moving = registry.load("measure", "gesture-size")(sample) / face**2
    except MediaError:
        # The run names the fault.
        return Choice(MOTION, "the video is damaged")
    if moving >= SIGNING:
        return Choice(MOTION, "the people move like signers; if they speak, add --modality speech")
    return Choice(LIPS, "the people look like speakers; if they sign, add --modality sign")


def contenders(inputs: frozenset[Input], signing: bool) -> list[str]:
    """The systems to measure where there is training data. All can say that nobody is active."""
    names = [MOTION, "fusion"] if "video" in inputs else ["fusion"]
    if not signing:
        names += [LIPS] * ("video" in inputs and not _lips_lack())
        names += ["fusion-av"] * bool(inputs & {"audio", "headsets"})
    return names


def _lips_lack() -> str:
    try:
        weight_files(registry.load_system(LIPS)())
    except MissingData as error:
        return str(error)
    return ""
