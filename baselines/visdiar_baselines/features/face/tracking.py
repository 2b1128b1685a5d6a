"""Following faces at a small part of the cost of detecting them in every frame.

The whole picture is searched rarely. Optical flow carries each face from frame to frame, and it is
detected again in a small window a few times a second. A cut ends every tracklet.
"""

import math
from dataclasses import dataclass

from visdiar import Floats, Frame

from .appearance import appearance, unlikeness
from .detection import Face, FaceSearch
from .flow import Pyramid, camera_motion, face_motion
from .posters import Stillness
from .tracklet import Tracklet

DETECT_SECONDS = 0.4
"""Between detections of a face, at most; half of it while the face is hidden."""
DRIFT = 0.3
"""The motion in face heights after which a face is detected sooner."""
LOST_SECONDS = 2.0
"""A face that is hidden for longer starts a new tracklet."""
COARSE, FINEST = 57_600, 1920 * 1080
"""The pixels at which the picture is searched once a second. Four times as many, for faces half as
large, are searched a quarter as often, and so on up to the finest."""
CUT = 0.3
"""The change of the picture from one frame to the next that is a cut."""
JUMP = 0.15
"""The change of a face after which it is detected at once, in case it is now someone else's."""
STRANGER = 36.0
"""The unlikeness, from one detection to the next, at which it is."""


@dataclass
class _Followed:
    tracklet: Tracklet
    look: Floats
    stillness: Stillness
    tried: float
    """When the detector last looked for it."""
    drift: float = 0.0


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
                    each
                    for each in self._followed
                    if self._follow(each, before, picture, camera.shift)
                ]
                anew = len(self._followed) < count
        self._look_around(picture, anew)
        for each in self._followed:
            each.tracklet.record(time)
        return self._seen()

    def _seen(self) -> list[Tracklet]:
        return [each.tracklet for each in self._followed if not each.tracklet.hidden]

    def _follow(
        self, followed: _Followed, before: Pyramid, picture: Pyramid, camera: complex
    ) -> bool:
        """Carry a face into the new frame. False if its tracklet has ended."""
        tracklet, face, time = followed.tracklet, followed.tracklet.face, picture.frame.time
        if tracklet.hidden:
            tracklet.move(camera)
            due = time - followed.tried >= DETECT_SECONDS / 2
        else:
            shift, change = face_motion(before, picture, face.centre, face.height, camera)
            tracklet.move(camera if change > 3 * JUMP else shift)
            followed.drift += abs(shift - camera) / face.height
            due = time - followed.tried >= DETECT_SECONDS or followed.drift > DRIFT or change > JUMP
        if not due:
            return True
        followed.tried, followed.drift = time, 0.0
        found = self._search.near(picture, tracklet.face)
        if found is None or any(
            other is not tracklet and found.apart(other.face) < found.apart(tracklet.face)
            for other in self._seen()
        ):
            tracklet.hidden = True
            return time - tracklet.detected <= LOST_SECONDS
        return self._confirm(followed, found, picture)

    def _confirm(self, followed: _Followed, face: Face, picture: Pyramid) -> bool:
        """Take a detection for this face, unless it looks like someone else."""
        look, tracklet = appearance(picture.frame, face.centre, face.height), followed.tracklet
        if unlikeness(look, followed.look) > STRANGER:
            return False
        followed.look = look
        tracklet.looks.add(look)
        tracklet.confirm(face, picture.frame.time, self._camera)
        tracklet.alive = tracklet.alive or followed.stillness.broken(picture, face)
        return True

    def _look_around(self, picture: Pyramid, anew: bool) -> None:
        """Search at the scales that are due, and `anew` at those that may show further faces."""
        time = picture.frame.time
        for pixels, searched in self._searched.items():
            seen = self._seen()
            patience = 4 if sum(each.alive for each in seen) >= self._people else 1
            if anew or time - searched >= patience * pixels / COARSE:
                self._searched[pixels] = time
                for face in self._search.everywhere(picture, pixels):
                    self._admit(face, picture)
                # A finer search is worth its cost at once only if the faces so far are small.
                smallest = min((each.face.height for each in self._seen()), default=0)
                anew &= smallest * math.sqrt(pixels / picture[0].size) < 40

    def _admit(self, found: Face, picture: Pyramid) -> None:
        """Start a tracklet, or resume a hidden one, if a closer look shows a face that is new."""
        if any(found.apart(each.face) < 0.5 for each in self._seen()):
            return
        face = self._search.near(picture, found)
        if face is None or any(face.apart(each.face) < 0.5 for each in self._seen()):
            return
        for each in sorted(self._followed, key=lambda each: face.apart(each.tracklet.face)):
            hidden = each.tracklet.hidden and face.apart(each.tracklet.face) < 1
            if hidden and self._confirm(each, face, picture):
                return
        time, look = picture.frame.time, appearance(picture.frame, face.centre, face.height)
        self.tracklets.append(Tracklet(face, time, self._shot, self._camera))
        self._followed.append(_Followed(self.tracklets[-1], look, Stillness(), time))
        self._confirm(self._followed[-1], face, picture)


def _scales(frame: Frame) -> list[int]:
    """The pixels of each search. A picture below the coarsest is enlarged."""
    finest = min(max(frame.luma.size, COARSE), FINEST)
    return [*(COARSE << 2 * k for k in range(3) if COARSE << 2 * k < finest / 1.5), finest]
