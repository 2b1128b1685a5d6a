"""How the parts of one face moved between two frames, by Lucas and Kanade's method.

The face is resized to a fixed height, so the figures do not depend on its size in the picture.
"""

from typing import NamedTuple, cast

import cv2
import numpy as np

from visdiar import Floats

from .detection import Face, window
from .flow import REPLACED, Camera, Pyramid, face_motion, shift

PATCH, HEIGHT = 64, 48
"""Pixels of the square that is compared, and of the face's height in it."""

HEAD = (13.0, 10.0)
"""Half the width and height of the rigid part, between the eyes and the nose tip."""

PARTS = np.array([(-5, 8, 4.5), (4, 8, 5.5), (10, 9, 4.5), (19, 14, 5)])
"""Upper lip, lower lip, chin and neck: how far below the mouth, and half the width and height."""


class Flow(NamedTuple):
    """Shifts in face heights, as complex numbers: x + iy, with y downwards."""

    head: complex
    upper_lip: complex
    lower_lip: complex
    chin: complex
    neck: complex
    camera: complex


def flow(face: Face, before: Pyramid, after: Pyramid, camera: Camera) -> Flow | None:
    """The shifts against the scene, for a face in the later frame. None if it was not there."""
    # The search runs backwards in time, from the frame in which a face is detected.
    carried = camera.at(face.centre)
    back, change = face_motion(after, before, face.centre, face.height, -carried)
    if change > REPLACED:
        return None
    step = face.height / HEIGHT
    back = back if carried else 0j  # With a fixed camera, both patches are interpolated alike.
    corner = face.centre - (1 + 1j) * step * PATCH / 2
    later, earlier = _patch(after, corner, step), _patch(before, corner + back, step)
    centre = (1 + 1j) * PATCH / 2
    points = centre + HEIGHT * (face.shape[1::2] + 1j * face.shape[2::2])
    eye, other_eye, nose, left, right = points.tolist()
    mouth = (left + right) / 2
    # In profile the lips lie on the outline, so the regions move inwards, off the background.
    inwards = min(max((centre - mouth).real / 4, -3), 3)
    rigid = ((eye + other_eye) / 2 + nose) / 2
    head = shift(later, earlier, rigid + inwards, *HEAD, 0j, 10, 0.0)
    # A zoom or a roll of the camera moves each part against the head.
    parts = (
        shift(later, earlier, mouth + inwards + 1j * below, width, height, head, 3, 0.03)
        + camera.turn * (mouth + 1j * below - rigid)
        for below, width, height in PARTS.tolist()
    )
    shifts = (-each / HEIGHT - (back + carried) / face.height for each in (head, *parts))
    return Flow(*(*shifts, carried / face.height))


def _patch(picture: Pyramid, corner: complex, step: float) -> Floats:
    patch = window(picture, corner, step, (PATCH, PATCH)).astype(np.float32)
    return cast(Floats, cv2.GaussianBlur(patch, (5, 5), 0.8))
