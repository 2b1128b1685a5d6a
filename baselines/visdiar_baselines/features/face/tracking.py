"""Following faces at a small part of the cost of detecting them in every frame.

The whole picture is searched rarely. Optical flow carries each face from frame to frame, and it is
detected again in a small window a few times a second. A cut ends every tracklet.
"""

import math
from collections import deque
from dataclasses import dataclass, field

from visdiar import Floats, Frame

from .appearance import ALIKE, ALIKE_IN_PLACE, appearance, unlikeness
from .detection import FOUND, Face, FaceSearch
from .flow import REPLACED, Camera, Pyramid, camera_motion, face_motion
from .posters import Stillness
from .tracklet import Tracklet

DETECT_SECONDS = 0.4
"""Between detections of a face, at most; half of it while the face is hidden."""
DRIFT = 0.3
"""The motion in face heights after which a face is detected sooner."""
LOST_SECONDS = 3.0
"""A face that is hidden for longer starts a new tracklet."""
COARSE, FINEST = 57_600, 1920 * 1080
"""The pixels at which the picture is searched once a second. Four times as many, for faces half as
large, are searched a quarter as often, and so on up to the finest."""
SMALL = 24
"""Pixels: twice the height of the smallest face that a search finds."""
CUT = 0.3
"""The change of the picture from one frame to the next that is a cut."""
JUMP = 0.15
"""The change of a face after which it is detected at once, in case it is now someone else's."""


@dataclass
class _Followed:
    tracklet: Tracklet
    stillness: Stillness
    tried: float
    """When the detector last looked for it."""
    drift: float = 0.0
    unrest: float = 0.0
    """How much it has lately changed from frame to frame."""
    looks: deque[Floats] = field(default_factory=lambda: deque(maxlen=4))
    """Its appearance at the latest detections."""


class FaceTracker:
    """Call it with each frame in turn. It uses no later frame.

    `people`, if it is known how many there are, makes searches rarer while all have a face.
    """

    def __init__(self, people: int = 0) -> None:
        self.tracklets: list[Tracklet] = []
        """All so far, by their start."""
        self._people, self._search = people or math.inf, FaceSearch()
        self._followed: list[_Followed] = []
        self._before: Pyramid | None = None
        self._shot, self._camera = 0, 0j
        self._searched: dict[int, float] = {}
        self._needed = 4 * COARSE
        """The finest scale at which a face has been found, or may well be."""

    def __call__(self, picture: Pyramid) -> list[Tracklet]:
        """The faces that are seen in this frame."""
        before, self._before, time = self._before, picture, picture.frame.time
        anew = False
        if before is None:
            self._searched = dict.fromkeys(_scales(picture.frame), -math.inf)
        else:
            camera = camera_motion(before, picture)
            if anew := camera.change > CUT:
                self._shot, self._camera, self._followed = self._shot + 1, 0j, []
            else:
                self._camera += camera.shift
                count = len(self._followed)
                self._followed = [
                    each for each in self._followed if self._follow(each, before, picture, camera)
                ]
                anew = len(self._followed) < count
        self._look_around(picture, anew)
        for each in self._followed:
            each.tracklet.record(time)
        return self._seen()

    def _seen(self) -> list[Tracklet]:
        return [each.tracklet for each in self._followed if not each.tracklet.hidden]

    def _follow(
        self, followed: _Followed, before: Pyramid, picture: Pyramid, camera: Camera
    ) -> bool:
        """Carry a face into the new frame. False if its tracklet has ended."""
        tracklet, face, time = followed.tracklet, followed.tracklet.face, picture.frame.time
        change, unrest, carried = 0.0, followed.unrest, camera.at(face.centre)
        if tracklet.hidden:
            tracklet.move(carried, carried)
        else:
            shift, change = face_motion(before, picture, face.centre, face.height, carried)
            tracklet.move(carried if change > REPLACED else shift, carried)
            followed.drift += abs(shift - carried) / face.height
        followed.unrest = max(change, unrest / 2)
        # A hand takes some frames to arrive. Another face is there at once.
        jumped = change > max(JUMP, 4 * unrest)
        wait = DETECT_SECONDS / 2 if tracklet.hidden else DETECT_SECONDS
        next_frame = 2 * time - before.frame.time
        if next_frame - followed.tried < wait + 0.01 and followed.drift <= DRIFT and not jumped:
            return True
        followed.tried, followed.drift = time, 0.0
        found = self._search.near(picture, tracklet.face)
        if found is None or any(
            other is not tracklet and found.apart(other.face) < found.apart(tracklet.face)
            for other in self._seen()
        ):
            tracklet.hidden = True
            return time - tracklet.detected <= LOST_SECONDS
        same = self._confirm(followed, found, picture, ALIKE if jumped else ALIKE_IN_PLACE)
        tracklet.replaced = jumped and not same
        return same

    def _confirm(
        self, followed: _Followed, face: Face, picture: Pyramid, alike: float = ALIKE_IN_PLACE
    ) -> bool:
        """Take a detection for this face, unless it looks like someone else."""
        look, tracklet = appearance(picture.frame, face.centre, face.height), followed.tracklet
        # The oldest look shows a dissolve from one person to another.
        if followed.looks and (
            unlikeness(look, followed.looks[-1]) > alike
            or unlikeness(look, followed.looks[0]) > ALIKE_IN_PLACE
        ):
            return False
        followed.looks.append(look)
        tracklet.looks.add(look)
        tracklet.confirm(face, picture.frame.time, self._camera)
        tracklet.alive = tracklet.alive or followed.stillness.broken(
            picture, tracklet.flow, tracklet.scene
        )
        return True

    def _look_around(self, picture: Pyramid, anew: bool) -> None:
        """Search at the scales that are due, and `anew` at those that may show further faces."""
        time, seen = picture.frame.time, self._seen()
        promising = sum(each.alive for each in seen) < self._people
        for pixels, searched in self._searched.items():
            wait = pixels / COARSE * (1 if promising else 4)
            if anew and (promising or pixels <= self._needed):
                wait = (pixels / COARSE - 1) / 16  # Flicker must not buy a fine search each frame.
            if time - searched >= wait:
                self._searched[pixels], known = time, len(self.tracklets)
                for face in self._search.everywhere(picture, pixels):
                    self._admit(face, picture)
                if len(self.tracklets) > known:
                    self._needed = max(self._needed, pixels)
                seen = self._seen()
            # A finer search is likely to show more only if the faces so far are small, or none.
            smallest = min((each.face.height for each in seen), default=0)
            promising &= smallest * math.sqrt(pixels / picture.frame.luma.size) < SMALL

    def _admit(self, found: Face, picture: Pyramid) -> None:
        """Start a tracklet, or resume a hidden one, if a closer look shows a face that is new."""
        if any(found.apart(each.face) < 0.5 for each in self._seen()):
            return
        face = self._search.near(picture, found)
        if (
            face is None
            or face.confidence < FOUND
            or any(face.apart(each.face) < 0.5 for each in self._seen())
        ):
            return
        for each in sorted(self._followed, key=lambda each: face.apart(each.tracklet.face)):
            hidden = each.tracklet.hidden and face.apart(each.tracklet.face) < 1
            if hidden and self._confirm(each, face, picture):
                return
        time = picture.frame.time
        self.tracklets.append(Tracklet(face, time, self._shot, self._camera))
        self._followed.append(_Followed(self.tracklets[-1], Stillness(picture, face), time))
        self._confirm(self._followed[-1], face, picture)


def _scales(frame: Frame) -> list[int]:
    """The pixels of each search. A picture below the coarsest is enlarged."""
    finest = min(max(frame.luma.size, COARSE), FINEST)
    return [*(COARSE << 2 * k for k in range(3) if COARSE << 2 * k < finest / 1.5), finest]
