"""`hands`: its rule on stated movements, and the whole of it on composed ASL."""

from dataclasses import replace

import numpy as np
import pytest

from face_model import needs_face_model
from signed_conversations import compose, error_by_name
from visdiar import Track, Turns
from visdiar.labelling import Destination, diarize, sessions
from visdiar.running import Runner
from visdiar_baselines.features.hands.activity import activity
from visdiar_baselines.features.hands.motion import RATE
from visdiar_baselines.hands import Hands

LAP, CHEST, CHIN = -2.2, -0.5, 0.3
REST, TABLE = (5, LAP, 0.1), (5, -1.2, 0.1)


@pytest.mark.parametrize(
    ("movements", "expected"),
    [
        ([REST, (3, CHEST, 3), REST], [(5, 8)]),
        ([REST, (2, CHEST, 3), (2.5, CHEST, 0), (2, CHEST, 3), REST], [(5, 11.5)]),
        ([REST, (2, CHEST, 3), (2.5, LAP, 0), (2, CHEST, 3), REST], [(5, 7), (9.5, 11.5)]),
        ([TABLE, (2, CHEST, 3), (2.5, *TABLE[1:]), (2, CHEST, 3), TABLE], [(5, 7), (9.5, 11.5)]),
        ([REST, (4, CHIN, 1.2), REST], [(5, 9)]),
        ([(20, CHEST, 4)], [(0, 20)]),
        ([REST, (0.3, CHEST, 5), (0.8, CHIN, 0.3), (0.3, CHEST, 5), REST], []),
        ([REST, (3, LAP, 4), REST], []),
        ([REST, (0.5, CHEST, 4), (20, CHIN, 0.3), (0.5, CHEST, 4), REST], []),
        ([(20, CHEST, 1)], []),
    ],
    ids=[
        "turn",
        "hold",
        "pause",
        "table",
        "small",
        "monologue",
        "scratch",
        "shift",
        "chin",
        "microphone",
    ],
)
def test_movements(movements, expected):
    """Each is seconds, height and speed of one hand."""
    rows = [(h, speed, 5) for seconds, h, speed in movements for _ in range(round(seconds * RATE))]
    motion = np.stack([rows, np.tile((LAP, 0, 5), (len(rows), 1))], axis=1)[:, None]
    signing = Hands().margins(activity(motion)) > 0
    turns = Turns.from_mask(np.arange(len(rows) + 1) / RATE, signing, ["A"])
    assert np.ravel([turn[:2] for turn in turns]) == pytest.approx(np.ravel(expected), abs=0.15)


def conversation(real_data, folder, shake):
    listener = real_data / "excerpts/is1002b-two/Closeup2.m4v", 150, (120, 0, 180, 288)
    clips, names = real_data / "clips/asl", ("yellow", "grey")
    return compose(folder / "asl.mp4", clips, names, 20, 21, listener, shake, (200, 320))


@pytest.fixture(scope="module")
def still(real_data, tmp_path_factory):
    """The recording with its faces, its reference, and what `bench diarize` made of the video."""
    recording, reference = conversation(real_data, folder := tmp_path_factory.mktemp("asl"), 0)
    done = diarize(sessions(recording.files(), recording.names), Destination(folder), jobs=1)
    return recording, reference, done.labelled["asl"]


@needs_face_model
def test_signers_get_hands_which_halves_the_error_of_motion(still):
    recording, reference, labelled = still
    with Runner(jobs=1) as runner:
        motion = runner.label("mhi-unsupervised", [recording]).turns["asl"]
    ours, theirs = (error_by_name([(reference, each)]) for each in (labelled.turns, motion))
    assert labelled.system == "hands" and ours < min(theirs / 2, 10)


@needs_face_model
def test_a_shaking_camera_and_covered_faces_cost_little(still, real_data, tmp_path):
    """Every face is lost for one second in three."""
    recording, reference = conversation(real_data, tmp_path, 0.02)

    def covered(person):
        times, boxes = person.track.times, person.track.boxes
        return replace(
            person, track=Track(times, np.where(times[:, None] % 3 // 1 == 1, np.nan, boxes))
        )

    with Runner(jobs=1) as runner:
        found = runner.find([recording]).recordings["asl"]
        got = runner.label("hands", [replace(found, people=tuple(map(covered, found.people)))])
    shaken, steady = (error_by_name([(reference, e)]) for e in (got.turns["asl"], still[2].turns))
    assert shaken <= steady + 3
    scores = got.scores["asl"]
    assert ((scores.values > 0.5) == got.turns["asl"].mask(scores.times + 0.04, found.names)).all()
