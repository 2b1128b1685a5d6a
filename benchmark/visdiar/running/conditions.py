"""What one system is given of each recording."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import get_args

from .. import registry
from ..errors import InputError, Unsupported, unknown
from ..inputs.kinds import INPUTS, Input
from ..protocol import Download
from ..recording import Recording, Told
from ..system import System


@dataclass(frozen=True)
class Conditions:
    """What a run may change beside the system's parameters."""

    told: Told | None = None
    """What the system is told of who takes part. None leaves it to the protocol."""
    finder: str | None = None
    """A registered finder, in place of the built-in one."""
    threshold: float | None = None
    """A person is active where their score exceeds it."""

    def __post_init__(self) -> None:
        if self.told not in (None, *get_args(Told)):
            raise unknown("choice for --told named", str(self.told), get_args(Told))
        if self.threshold is not None and not abs(self.threshold) < float("inf"):
            raise InputError(f"The threshold must be a finite number, not {self.threshold}.")

    def offered(self, recording: Recording) -> Recording:
        """The recording without what the system is not to be told."""
        if self.told == "nothing":
            cameras = tuple(dict.fromkeys(view.whole for view in recording.views()))
            return replace(recording, people=(), cameras=cameras, tracks=None)
        return replace(recording, tracks=None) if self.told == "people" else recording


@dataclass(frozen=True)
class Setup:
    """How one system gets its recordings."""

    system: System
    conditions: Conditions
    uses: frozenset[Input]
    """The inputs that reach the system."""
    tracks: bool
    """Whether given tracks stand in for the finder."""

    @property
    def finder(self) -> str:
        return self.conditions.finder or registry.default("finder")

    def needs_tracks(self, recording: Recording) -> bool:
        """Whether the people or their faces must be found, or read from given tracks, first."""
        system, sees = self.system, "video" in self.uses
        if recording.tracked or not recording.views():
            return False
        if "tracks" in self.uses or (sees and system.needs_faces):
            return True
        return (
            bool(recording.cameras) and not finds_people(system) and (sees or not recording.people)
        )

    def given(self, recording: Recording) -> Recording:
        """The recording with only what is read: by the system, or to find its people."""
        recording = self.conditions.offered(recording)
        more: tuple[Input, ...] = ("video", "tracks") if self.tracks else ("video",)
        return recording.only(self.uses.union(more) if self.needs_tracks(recording) else self.uses)

    def downloads(self, recordings: Iterable[Recording]) -> list[Download]:
        """The models of the system and, if these recordings need it, of the finder."""
        found = any(self.needs_tracks(r) and not r.tracks for r in map(self.given, recordings))
        finder = registry.load("finder", self.finder)().downloads() if found else ()
        unused = self.system.needs_faces and "video" not in self.uses  # Its models read faces.
        return list(dict.fromkeys([*(() if unused else self.system.downloads()), *finder]))


def set_up(system: System, recordings: Iterable[Recording], conditions: Conditions) -> Setup:
    """For recordings that the system can all take. One run is one method, on the same inputs."""
    if conditions.finder:
        registry.load(
            "finder", conditions.finder
        )  # A wrong name is refused even if none is needed.
    offers = {conditions.offered(each).inputs for each in recordings}
    common = frozenset(INPUTS).intersection(*offers)
    try:
        uses = system.uses(common.union(*offers) if system.partial_inputs else common)
    except Unsupported as error:
        raise Unsupported(f"{error} common to all test and training recordings") from error
    return Setup(system, conditions, uses, tracks="tracks" in common)


def finds_people(system: System) -> bool:
    """Whether it takes an open recording as it is."""
    blind = "video" not in (*system.inputs, *system.optional_inputs)
    return (blind and not system.named) if system.finds_people is None else system.finds_people


def unsuitable(system: System, recordings: Sequence[Recording]) -> dict[str, str]:
    """Why the system cannot take some of these recordings, by id."""
    reasons, optional = {}, frozenset[Input]()
    if system.partial_inputs:
        optional = optional.union(*(each.inputs for each in recordings)) & {*system.optional_inputs}
    for each in recordings:
        try:
            system.uses(each.inputs | optional)
        except Unsupported as error:
            reasons[each.id] = str(error)
        else:
            if not (each.people or each.cameras or finds_people(system)):
                reasons[each.id] = "no list of people and no video to find them in"
    return reasons
