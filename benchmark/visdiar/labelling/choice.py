"""Which registered systems suit a recording, by what each declares."""

from dataclasses import dataclass

import numpy as np

from .. import registry
from ..errors import InputError, MissingData, Unsupported
from ..recording import Modality, Recording
from ..running import configure
from ..system import System

SIGNING = 0.3
"""The share of the time, by a registered measure, from which the evidence for signing is clear."""


@dataclass(frozen=True)
class Choice:
    """Systems that can label a recording, the best first, and what they were chosen for."""

    systems: dict[str, System]
    why: str

    def on(self, recording: Recording) -> "Choice":
        """Without the systems whose inputs this recording lacks."""
        return Choice({k: v for k, v in self.systems.items() if _takes(v, recording)}, self.why)

    @property
    def untrained(self) -> tuple[str, System]:
        """The best that needs no annotation."""
        for name, system in self.systems.items():
            if not _must_learn(system):
                return name, system
        raise InputError("Each installed system that suits needs annotations. Give --train.")


def choose(recording: Recording, modality: Modality | None, notes: list[str]) -> Choice:
    """For a recording whose faces have been sought. What keeps a better system out is noted."""
    face = face_height(recording)
    if modality := modality or ("sign" if recording.modality == "sign" else None):
        why = "the people sign" if modality == "sign" else "the people speak"
    elif not face:
        modality, why = "speech", "no faces were found"
    elif _signs(recording):
        modality, why = "sign", "the people move like signers; if they speak, add --modality speech"
    else:
        modality, why = "speech", "the people look like speakers; if they sign, add --modality sign"

    systems: dict[str, System] = {}
    for name, system in _ranked(modality, notes):
        if not _takes(system, recording):
            continue
        better = not _must_learn(system) and all(map(_must_learn, systems.values()))
        # One that learns may have other cues, and is used only if it measures best.
        if face < max(system.smallest_face, system.needs_faces and not _must_learn(system)):
            if face and better:
                notes.append(
                    f"{recording.id}: faces of {face:.0f} pixels are too small for {name}."
                )
            continue
        try:
            system.require_libraries()
        except MissingData as error:
            if better:
                notes.append(f"{name} would do better. {error}")
            continue
        systems[name] = system
    if not systems:
        raise InputError(f"No installed system suits {recording.id}. Name one with --system.")
    return Choice(systems, why)


def face_height(recording: Recording) -> float:
    """The pixels from forehead to chin of a typical face, or 0 if none is seen."""
    heights = (each.track.boxes[:, 3] for each in recording.people if each.track)
    usual = [np.nanmedian(each) for each in heights if np.isfinite(each).any()]
    return float(np.median(usual)) if usual else 0.0


def _takes(system: System, recording: Recording) -> bool:
    try:
        system.uses(recording.inputs)
    except Unsupported:
        return False
    return True


def _must_learn(system: System) -> bool:
    return (system.trains and system.training == "required") or system.predicts == "scores"


def _signs(recording: Recording) -> bool:
    try:
        return bool(registry.load("measure", "signing")(recording) >= SIGNING)
    except MissingData as error:
        raise MissingData(
            f"{error} It tells speech from signing; --modality speech does without it."
        ) from error


def _ranked(modality: Modality, notes: list[str]) -> list[tuple[str, System]]:
    """Of two that claim the same, the one that reads more comes first."""
    systems = {}
    for name in registry.names("system"):
        try:
            if modality in registry.load_system(name).suits:
                systems[name] = configure(name)
        except InputError as error:
            notes.append(str(error))
    return sorted(systems.items(), key=lambda e: (-e[1].suits[modality], -len(e[1].inputs)))
