"""What a system may see of one session. All times are seconds on the media's clock."""

import math
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, Self, TypeAlias

import numpy as np

from .arrays import Floats
from .errors import InputError
from .inputs.kinds import INPUTS, Input, inputs_of
from .inputs.tracks import Crop, GivenTracks, Track
from .turns import Turns

TABLE, SCREEN, WHITEBOARD, UNFOCUSED = GAZE_OBJECTS = (
    "@table",
    "@screen",
    "@whiteboard",
    "@unfocused",
)
"""The gaze targets that are not people."""

Modality: TypeAlias = Literal["speech", "sign"]

Told: TypeAlias = Literal["nothing", "people", "tracks"]
"""What a dataset tells a system of who takes part."""

Box: TypeAlias = tuple[int, int, int, int]
"""x, y, width and height in pixels of the upright picture."""

Point: TypeAlias = tuple[float, float, float]
"""Metres in the room: x and y on the floor plan (anticlockwise from above), then height."""


@dataclass(frozen=True)
class View:
    """A camera's picture, or a box in it. People who share a picture have equal views."""

    path: Path
    box: Box | None = None
    people: tuple[str, ...] = ()
    """Who is in the picture, left to right."""
    position: Point | None = None
    """Where the camera is."""
    scale: float = 1.0
    """Frames are shrunk by this factor; `box` is given before shrinking."""
    max_fps: float | None = None
    """Frames are dropped down to this rate."""
    track: Track | None = None
    crop: Crop | None = None
    """With both, the view follows a face, and has no frame while the face is unseen."""

    @property
    def whole(self) -> Self:
        """All of the camera's picture."""
        return replace(self, box=None, people=(), position=None, track=None, crop=None)


@dataclass(frozen=True)
class Microphone:
    """The sound of an audio or video file."""

    path: Path
    channel: int | None = None
    """None mixes all channels."""
    silenced: tuple[tuple[float, float], ...] = ()
    """Stretches that are read as zeros."""


@dataclass(frozen=True)
class Person:
    """A participant, and the inputs that belong to them."""

    name: str
    video: View | None = None
    """Their main view: a close-up, or a picture shared with others."""
    side: View | None = None
    headset: Microphone | None = None
    gaze: Turns | None = None
    """Given gaze: turns named by target, a person's name or one of `GAZE_OBJECTS`."""
    seat: Point | None = None
    """Where their head usually is."""
    track: Track | None = None
    """Their face in the picture of `video`: given, or found for a system that `needs_faces`."""

    def face(self, crop: Crop) -> View:
        """The view that follows their face."""
        if self.video is None or self.track is None:
            raise InputError(
                f"{self.name} has no face track. Declare `needs_faces = True` in the system, "
                "and take only the people of `recording.tracked`"
            )
        return replace(self.video.whole, people=(self.name,), track=self.track, crop=crop)


@dataclass(frozen=True)
class Recording:
    """A time window of a session. It holds no reference."""

    id: str
    people: tuple[Person, ...]
    start: float = 0.0
    end: float = math.inf
    """Infinite means the end of the media; a system always gets a finite end."""
    audio: Microphone | None = None
    screen: View | None = None
    """A view of the slide screen. Without a box, the screen is somewhere in the picture."""
    landmarks: Mapping[str, Point] = field(default_factory=dict)
    """Where the `GAZE_OBJECTS` are, as far as known."""
    modality: Modality = "speech"
    cameras: tuple[View, ...] = ()
    """Pictures of which it is not said who is where. With no `people`, the recording is open."""
    tracks: GivenTracks | None = None
    mix: Microphone | None = None
    """The sum of everyone's headsets."""

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(person.name for person in self.people)

    @property
    def tracked(self) -> tuple[Person, ...]:
        """The people who have a face track."""
        return tuple(person for person in self.people if person.track is not None)

    @property
    def told(self) -> Told:
        """The most that it says of who takes part."""
        return "tracks" if self.tracks else "people" if self.people else "nothing"

    @property
    def inputs(self) -> frozenset[Input]:
        """The inputs on offer. One that belongs to people counts if anyone has it."""
        return frozenset(kind for kind in INPUTS if self._held(kind))

    def views(self, *kinds: Input) -> tuple[View, ...]:
        """The distinct views of these kinds; by default, of "video"."""
        held = (each for kind in kinds or ("video",) for each in self._held(kind))
        return tuple(dict.fromkeys(each for each in held if isinstance(each, View)))

    def files(self) -> tuple[Path, ...]:
        """Every media file."""
        kinds = inputs_of("picture", "sound")
        return tuple(dict.fromkeys(each.path for kind in kinds for each in self._held(kind)))

    def edges(self, rate: float) -> Floats:
        """Edges of steps of 1/`rate` seconds from start to end; the last step may be shorter."""
        steps = max(1, math.ceil((self.end - self.start) * rate - 1e-6))
        return np.minimum(self.start + np.arange(steps + 1) / rate, self.end)

    def ending(self, lengths: Iterable[float]) -> Self:
        """With the greatest of these lengths as its end, unless it has one already."""
        if math.isfinite(self.end):
            return self
        return replace(self, end=float(max(lengths, default=self.start)))

    def only(self, inputs: Collection[Input]) -> Self:
        """Without every other input."""
        return self._changed({kind: lambda _: None for kind in INPUTS if kind not in inputs})

    def mapped(
        self, view: Callable[[View], View], microphone: Callable[[Microphone], Microphone]
    ) -> Self:
        """With every view and every microphone passed through a function."""
        pictures = dict.fromkeys(inputs_of("picture"), view)
        return self._changed({**pictures, **dict.fromkeys(inputs_of("sound"), microphone)})

    def _held(self, kind: Input) -> list[Any]:
        row = INPUTS[kind]
        held = [getattr(person, row.of_person) for person in self.people if row.of_person]
        if row.of_recording:
            own = getattr(self, row.of_recording)
            held += own if isinstance(own, tuple) else [own]
        return [each for each in held if each is not None]

    def _changed(self, changes: Mapping[Input, Callable[[Any], Any]]) -> Self:
        """With each input of these kinds passed through a function, which may give None."""

        def changed(holder: object, place: str) -> dict[str, Any]:
            values: dict[str, Any] = {}
            for kind, change in changes.items():
                if (name := getattr(INPUTS[kind], place)) and getattr(holder, name) is not None:
                    several = isinstance(own := getattr(holder, name), tuple)
                    values[name] = tuple(filter(None, map(change, own))) if several else change(own)
            return values

        people = tuple(replace(each, **changed(each, "of_person")) for each in self.people)
        return replace(self, people=people, **changed(self, "of_recording"))
