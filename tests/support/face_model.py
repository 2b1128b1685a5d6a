"""`@needs_face_model` skips a test where the face detector's weights are absent."""

import pytest

from visdiar import MissingData
from visdiar_baselines.features.face.yunet import face_model


def _absent():
    try:
        face_model()
    except MissingData:
        return True
    return False


needs_face_model = pytest.mark.skipif(
    _absent(), reason="needs the face detector: run .ci/test_data.py DIR, and set VISDIAR_TEST_DATA"
)
