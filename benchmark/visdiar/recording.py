"""What a system may see of one session. All times are seconds on the media's clock."""

import math
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, Self, TypeAlias

import numpy as np

from .arrays import Floats
from .turns import Turns

Input: TypeAlias = Literal["video", "side", "screen", "gaze", "audio", "headsets"]
INPUTS: Mapping[Input, str] = {
    "video": "video of each person",
    "side": "side views",
    "screen": "video of the slide screen",
    "gaze": "given gaze",
    "audio": "room microphone",
    "headsets": "headset microphones",
}

TABLE, SCREEN, WHITEBOARD, UNFOCUSED = GAZE_OBJECTS = (
    "@table",
    "@screen",
    "@whiteboard",
    "@unfocused",
)
"""The gaze targets that are not people."""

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
    modality: Literal["speech", "sign"] = "speech"

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(person.name for person in self.people)

    @property
    def inputs(self) -> frozenset[Input]:
        """The inputs on offer. One that belongs to people counts if anyone has it."""
        offered = {kind for kind in INPUTS if self._media(kind)}
        if any(person.gaze is not None for person in self.people):
            offered.add("gaze")
        return frozenset(offered)

    def views(self, kind: Literal["video", "side", "screen"] = "video") -> tuple[View, ...]:
        """The distinct views of one kind."""
        return tuple(view for view in self._media(kind) if isinstance(view, View))

    def files(self) -> tuple[Path, ...]:
        """Every media file."""
        return tuple(dict.fromkeys(each.path for kind in INPUTS for each in self._media(kind)))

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
        people = tuple(
            replace(
                person,
                video=person.video if "video" in inputs else None,
                side=person.side if "side" in inputs else None,
                headset=person.headset if "headsets" in inputs else None,
                gaze=person.gaze if "gaze" in inputs else None,
            )
            for person in self.people
        )
        return replace(
            self,
            people=people,
            audio=self.audio if "audio" in inputs else None,
            screen=self.screen if "screen" in inputs else None,
        )

    def mapped(
        self, view: Callable[[View], View], microphone: Callable[[Microphone], Microphone]
    ) -> Self:
        """With every view and every microphone passed through a function."""
        people = tuple(
            replace(
                person,
                video=person.video and view(person.video),
                side=person.side and view(person.side),
                headset=person.headset and microphone(person.headset),
            )
            for person in self.people
        )
        audio, screen = self.audio and microphone(self.audio), self.screen and view(self.screen)
        return replace(self, people=people, audio=audio, screen=screen)

    def _media(self, kind: Input) -> list[View | Microphone]:
        found: Mapping[Input, Collection[View | Microphone | None]] = {
            "video": [person.video for person in self.people],
            "side": [person.side for person in self.people],
            "headsets": [person.headset for person in self.people],
            "screen": [self.screen],
            "audio": [self.audio],
        }
        return [each for each in dict.fromkeys(found.get(kind, ())) if each is not None]
