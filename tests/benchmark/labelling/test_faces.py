"""`bench diarize` on real faces: a call of four tiles, in which one person speaks at a time."""

import cv2
import numpy as np
import pytest
from scipy.io import wavfile

from face_model import needs_face_model
from visdiar import Frame, Microphone, View, frames, samples
from visdiar.formats import read_turns
from visdiar.labelling import Destination, diarize, sessions
from visdiar.labelling.annotated_video import HEIGHT
from visdiar.media import write_video

pytestmark = needs_face_model
TALKERS = ("bbaf2n", "brbk7n", "lbax4n", "lwbsza")
NAMES = "Ana", "Ben", "Cy", "Di"


@pytest.fixture(scope="module")
def call(real_data, tmp_path_factory):
    """Each has 3 s in reading order, and otherwise holds their first frame."""
    files = [real_data / f"clips/grid/{name}.mpg" for name in TALKERS]
    clips = [[frame.bgr()[24:264, 60:300] for frame in frames(View(file))] for file in files]

    def picture(step):
        tiles = [clip[step % 75 if step // 75 == i else 0] for i, clip in enumerate(clips)]
        return Frame.from_bgr(np.vstack([np.hstack(tiles[:2]), np.hstack(tiles[2:])]), step / 25)

    path = tmp_path_factory.mktemp("call") / "call.mp4"
    sound = np.concatenate([np.resize(samples(Microphone(each)), 48_000) for each in files])
    wavfile.write(path.with_suffix(".wav"), 16_000, sound)
    write_video(path, map(picture, range(300)), sound=path.with_suffix(".wav"))
    return path


def speakers(turns, names):
    """Who is active in the middle of each sentence."""
    return [np.flatnonzero(row).tolist() for row in turns.mask([1.4, 4.4, 7.4, 10.4], names)]


def test_it_needs_no_option(bench, tmp_path, call):
    done = bench("diarize", call)
    assert "look like speakers" in done.stdout and "call.people.png" in done.stdout
    (turns,) = read_turns(tmp_path / "call.eaf").values()
    assert speakers(turns, [f"person{i}" for i in (1, 2, 3, 4)]) == [[0], [1], [2], [3]]
    frames_drawn = (cv2.imread(str(tmp_path / "call.people.png"))[22:454] == (0, 220, 255)).all(2)
    for half in np.vsplit(frames_drawn, 2):
        assert all(quarter.sum() > 300 for quarter in np.hsplit(half, 2))


def test_names_go_in_reading_order_and_the_video_keeps_faces_and_sound(tmp_path, call):
    to = Destination(tmp_path, video=tmp_path / "check.mp4")
    done = diarize(sessions(call, NAMES), to, system="lips", jobs=1)
    assert speakers(done.labelled["call"].turns, NAMES) == [[0], [1], [2], [3]]

    heard, said = (samples(Microphone(each), 0, 2.5) for each in (to.video, call))
    assert np.corrcoef(heard, said)[0, 1] > 0.9
    drawn, clean = (next(frames(View(each), 4.4)).bgr()[:HEIGHT] for each in (to.video, call))
    changed = np.abs(drawn.astype(int) - clean).max(axis=2) > 80
    faces = np.tile(np.pad(np.ones((90, 60), bool), ((90, 60), (90, 90))), (2, 2))
    assert changed[:240, 240:].sum() > 500 and not changed[faces].any()


def test_a_count_that_differs_from_the_faces(tmp_path, call):
    done = diarize(sessions(call, 5), Destination(tmp_path), system="lips", jobs=1)
    assert "4 faces for 5 people" in done.failures["call"]
    assert [each.name for each in tmp_path.iterdir()] == ["call.people.png"]

    done = diarize(sessions(call, 3), Destination(tmp_path), system="lips", jobs=1)
    assert len(done.labelled["call"].turns.people) == 3
    assert any("4 faces for 3 people" in note for note in done.notes)
    assert done.labelled["call"].picture.name == "call.people-2.png"


def test_only_sound_that_is_there_is_offered(real_data, call):
    mute = real_data / "clips/asl/yes.mkv"
    assert [each.audio for each in sessions([call, mute])] == [Microphone(call), None]
