"""Head pose (Hung and Ba, section 3.2), from side views if there are any, else from main views."""

from visdiar import Feature, Floats, Recording, View

from .body.bodies import Cameras, body_columns, body_features


def pose_cameras(recording: Recording) -> Cameras:
    """Which of a person's views their pose is relative to."""
    return "side" if recording.views("side") else "video"


def pose_features(recording: Recording) -> list[tuple[View, Feature]]:
    """The features that `head_pose` reads."""
    return body_features(recording, pose_cameras(recording))


def head_pose(recording: Recording, times: Floats) -> Floats:
    """Pan and tilt in degrees, shape (times, people, 2). NaN where no head is tracked.

    Both are 0 facing the camera. Pan is positive towards the picture's right, and tilt upwards.
    """
    return body_columns(recording, pose_cameras(recording), ("pan", "tilt"), times)
