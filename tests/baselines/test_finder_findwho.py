"""The finder on real conversations. It was developed on these clips."""

import numpy as np
import pytest

from face_model import needs_face_model
from findwho_edits import CLIPS, found, held, labelled_boxes, lips_errors, video

pytestmark = needs_face_model
PEOPLE = dict(zip(CLIPS, (3, 4, 2, 3, 3, 3, 2, 3, 2, 2), strict=True))


@pytest.mark.parametrize("clip", CLIPS)
def test_each_labelled_face_is_held_under_one_identity(real_data, clip):
    tracks = found(real_data, clip)
    assert len(tracks) == PEOPLE[clip]
    for rows in labelled_boxes(real_data, clip).values():
        assert max(held(track, rows, video(real_data, clip)) for track in tracks) >= 0.95


def test_the_two_women_in_profile_are_found(real_data):
    left, _, right = (track.at(np.arange(1.2, 22, 0.04)) for track in found(real_data, "011"))
    for boxes, face in ((left, (265, 325)), (right, (935, 270))):
        assert (np.hypot(*(boxes[:, :2] + boxes[:, 2:] / 2 - face).T) < 120).mean() >= 0.95


def test_lips_loses_at_most_five_points_on_edits(real_data, tmp_path):
    """On one clip; tests/speed/accuracy_finder.py takes all ten."""
    errors = lips_errors(real_data, ["035"], tmp_path)
    assert len(errors) == 5
    assert max(errors.values()) <= errors["original"] + 5 < 15, errors
