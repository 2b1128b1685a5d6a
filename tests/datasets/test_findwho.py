"""FindWho, on the corpus's own labels and ten of its clips."""

import av
import numpy as np
import pytest
from scipy.io import loadmat

import visdiar
from corpus_server import serving
from visdiar import Microphone, MissingData, View
from visdiar.fetching import fetch
from visdiar.running import ready
from visdiar.scoring import protocol_signature


@pytest.fixture(scope="module")
def small(real_data):
    return visdiar.load_protocol("findwho/small", [real_data])


def test_recordings_are_open_and_each_is_left_out_once(small):
    assert [fold.name for fold in small.folds] == [each.id for each in small.tests]
    assert {each.recording.told for each in small.tests} == {"nothing"}
    assert [each.id for each in small.tests if not each.recording.audio] == ["071"]
    assert round(sum(each.recording.end for each in small.tests)) == 191
    assert small.restricted


def test_all_clips_open_without_their_media(real_data):
    protocol = visdiar.load_protocol("findwho/all", [real_data / "findwho"])
    assert len(protocol.folds) == 65
    assert round(sum(each.recording.end for each in protocol.tests) / 60) == 22
    with pytest.raises(MissingData, match=r"(?s)55 of its media.*001\.mp4.*fetch findwho/all"):
        ready(protocol, [each.recording for each in protocol.tests], jobs=1)


@pytest.mark.parametrize("id", ["022", "035"])
def test_each_frame_and_its_sound_meet_their_label(small, real_data, id):
    (example,) = small.testing([id]).tests
    (recording,) = ready(small, [example.recording], jobs=1)
    original = real_data / f"findwho/Our_database/raw_videos/{id}.mp4"
    with av.open(original) as container:
        late = float((s := container.streams.video[0]).start_time * s.time_base)
        late -= container.start_time / av.time_base

    times = []
    for ours, theirs in zip(
        visdiar.frames(recording.cameras[0]), visdiar.frames(View(original)), strict=True
    ):
        times.append(ours.time)
        assert ours.time == pytest.approx(theirs.time - late, abs=1e-3)
        if len(times) % 100 == 1:
            assert np.array_equal(ours.bgr(), theirs.bgr())
    labels = real_data / f"findwho/annotated_speaking_feature/mouthMotion{int(id)}.mat"
    faces = [each.ravel() for each in loadmat(labels)["mouthMotion"]["face"].ravel()]
    names = [f"face{i}" for i in range(len(faces))]
    assert np.array_equal(example.reference.mask(np.add(times, 0.01), names).T, faces)

    ours = visdiar.samples(recording.audio, 5, 6)
    theirs = visdiar.samples(Microphone(original), 4.9 + late, 6.1 + late)
    assert abs(np.correlate(theirs, ours).argmax() - 1600) <= 16  # One millisecond.


def test_fetch_gets_the_labels_and_the_original_clips(small, real_data, tmp_path):
    with serving(real_data) as server:
        fetched = fetch("findwho/small", data=[tmp_path], mirror=server.url)
    assert len(fetched) == 21 and round(sum(file.stat().st_size for file in fetched) / 1e6) == 31
    protocol = visdiar.load_protocol("findwho/small", [tmp_path])
    assert protocol_signature(protocol) == protocol_signature(small)

    clip = tmp_path / "findwho/Our_database/raw_videos/071.mp4"
    clip.write_bytes(clip.read_bytes()[:500_000])
    protocol = visdiar.load_protocol("findwho/small", [tmp_path])
    with pytest.raises(MissingData, match=r"071\.mp4 cannot be read"):
        ready(protocol, [protocol.tests[-1].recording], jobs=1)
