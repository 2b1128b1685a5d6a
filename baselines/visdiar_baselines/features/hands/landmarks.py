"""MediaPipe's pose model (Google; Apache-2.0), run by OpenCV."""

from functools import cache

import cv2
import numpy as np

from visdiar import Download, Floats, Pixels, model_download, model_file

SIZE = 256
"""Pixels of the square that the model reads."""
NOSE, SHOULDERS = 0, [11, 12]
HANDS = [[15, 17, 19], [16, 18, 20]]
"""The rows of each hand's wrist, little finger and index finger."""


def pose_model() -> Download:
    """The weights, as MediaPipe's own build files record them."""
    return model_download(
        "https://storage.googleapis.com/mediapipe-assets/modules/pose_landmark/"
        "pose_landmark_full.tflite?generation=1782183658450386",
        "pose_landmark_full.tflite",
        "e9a5c5cb17f736fafd4c2ec1da3b3d331d6edbe8a0d32395855aeb2cdfd64b9f",
        6_440_512,
        "Apache-2.0",
    )


def landmarks(image: Pixels) -> Floats:
    """The body in a BGR square of `SIZE`: x, y and the logit of being visible, shape (39, 3)."""
    network = _network()
    network.setInput(image[None, ..., ::-1].transpose(0, 3, 1, 2).astype(np.float32, "C") / 255)
    return np.asarray(network.forward("Identity"), float).reshape(-1, 5)[:, [0, 1, 3]]


@cache
def _network() -> cv2.dnn.Net:
    # From memory, because OpenCV cannot open every non-ASCII path on Windows.
    return cv2.dnn.readNetFromTFLite(np.fromfile(model_file(pose_model()), np.uint8))
