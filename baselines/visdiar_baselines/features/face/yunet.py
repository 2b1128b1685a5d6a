"""The YuNet face detector (Wu, Peng and Yu 2023; MIT licence), and where its weights are kept."""

from pathlib import Path

import numpy as np

from visdiar import Download, Floats, Pixels, model_download, model_file

FILE = "face_detection_yunet_2023mar.onnx"
URL = (
    "https://huggingface.co/opencv/face_detection_yunet/resolve/"
    f"3cc26e7f1014a5ee5d74a42acee58bafc9d0a310/{FILE}"
)
SHA256 = "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4"
BYTES = 232_589


def face_model_download() -> Download:
    """The weights' address, and their place."""
    return model_download(URL, FILE, SHA256, BYTES, "MIT")


def face_model() -> Path:
    """The weights, which are downloaded on first use. Raises `MissingData` if that fails."""
    return model_file(face_model_download())


class Detector:
    """Finds faces from about 12 to 300 pixels high, in images of any size."""

    def __init__(self, confidence: float = 0.6) -> None:
        import cv2

        # From memory, because OpenCV cannot open every non-ASCII path on Windows.
        weights = np.fromfile(face_model(), np.uint8)
        # OpenCV 5 warns on every load about a compute target that we never chose.
        level = cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_ERROR)
        self._net = cv2.FaceDetectorYN.create("onnx", weights, weights[:0], (32, 32), confidence)
        cv2.utils.logging.setLogLevel(level)

    def __call__(self, image: Pixels) -> Floats:
        """Faces in a BGR image, shape (faces, 15).

        Columns: x, y, width and height; x and y of the eyes, the nose tip and the corners of the
        mouth (of each pair, first the one on the picture's left); confidence.
        """
        self._net.setInputSize((image.shape[1], image.shape[0]))
        found = self._net.detect(image)[1]
        return np.empty((0, 15), np.float32) if found is None else np.asarray(found, np.float32)
