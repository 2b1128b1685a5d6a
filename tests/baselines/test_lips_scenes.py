"""`lips` on real faces in difficult scenes: AMI excerpts, and films composed from GRID clips."""

from dataclasses import replace

import av
import cv2
import numpy as np
import pytest

import visdiar
from face_model import needs_face_model
from grid_conversations import FACES, RATE, film, head, in_a_row, long_turns, write_dataset
from visdiar import Person, Recording, Turns, View
from visdiar.running import check
from visdiar_baselines.features.face.size import face_height
from visdiar_baselines.features.lip_motion import lip_activity
from visdiar_baselines.lips import Lips, LipsOnline

pytestmark = needs_face_model
both_systems = pytest.mark.parametrize("system", [Lips, LipsOnline])


@pytest.fixture(scope="module")
def heads(real_data):
    return [head(real_data, face, 0.5) for face in FACES[:3]]


@pytest.fixture(scope="module")
def two(real_data):
    return visdiar.load_protocol(real_data / "excerpts" / "is1002b-two").tests[0]


@pytest.fixture(scope="module")
def dialogue(heads, tmp_path_factory):
    """A and B in one picture. A speaks for four seconds, then B."""
    films, _ = long_turns(heads[:2], rounds=1)
    return film(tmp_path_factory.mktemp("lips") / "dialogue.mp4", in_a_row(films))


DIALOGUE = Turns([(0, 4, "A"), (4, 8, "B")])


def filmed(path, names, seconds, **options):
    view = View(path, people=tuple(names), **options)
    return Recording("scene", tuple(Person(name, view) for name in names), end=seconds)


def share(turns, name, start, end):
    return turns.mask(np.arange(start, end, 0.02), [name]).mean()


def f_score(reference, recording, system=Lips):
    times = np.arange(recording.start, recording.end, 0.02)
    truth = reference.mask(times, recording.names)
    found = system().predict(recording).mask(times, recording.names)
    return 200 * (truth & found).sum() / (truth.sum() + found.sum())


def empty(picture):
    return np.full_like(picture, picture[0, 0])


def degraded(recording, **options):
    return recording.mapped(lambda view: replace(view, **options), lambda microphone: microphone)


def test_development_excerpt_at_half_the_resolution_and_frame_rate(two):
    recording = replace(two.recording, start=90.0, end=299.8)
    full = f_score(two.reference, recording)
    assert full >= 85
    assert f_score(two.reference, degraded(recording, scale=0.5)) >= full - 5
    assert f_score(two.reference, degraded(recording, max_fps=6.25)) >= full - 5


def test_a_single_quiet_sentence_is_a_turn(real_data, tmp_path):
    speaker = head(real_data, "lwbsza", 0.5)
    rest = [speaker.pictures[-1]] * 2 * RATE
    spoken = speaker.pictures[speaker.speech.start : speaker.speech.stop]
    path = film(tmp_path / "sentence.mp4", rest + spoken + rest)
    turns = Lips().predict(filmed(path, "A", 4 + len(spoken) / RATE))
    assert share(turns, "A", 2, 2 + len(spoken) / RATE) > 0.7


def test_order_of_people_does_not_matter(two):
    recording = replace(two.recording, start=90.0, end=299.8)
    turns = Lips().predict(recording)
    assert len(turns) >= 5
    assert Lips().predict(replace(recording, people=recording.people[::-1])) == turns


def test_someone_who_walks_in_and_sits_down_keeps_their_seat(real_data):
    """His look changes on the way, so that he is followed in pieces, of which two overlap."""
    example = visdiar.load_protocol(real_data / "excerpts" / "is1002b-four").tests[0]
    alone = replace(example.recording, people=example.recording.people[:1], end=119.8)
    assert np.isnan(lip_activity(alone, np.arange(30, 119.8, 0.1))).mean() < 0.05


def test_profile_and_hands_over_the_mouth(real_data):
    """The speaker is often in profile; one listener rubs his mouth and one leans on his fist."""
    example = visdiar.load_protocol(real_data / "excerpts" / "is1002b-four").tests[0]
    turns = Lips().predict(replace(example.recording, start=94.0, end=119.8))
    assert share(turns, "MIE080", 106, 119.8) > 0.8
    assert share(turns, "MIE029", 94, 119.8) < 0.1
    assert share(turns, "MIE083", 94, 119.8) < 0.1


@pytest.mark.parametrize("options", [{}, {"scale": 0.3}, {"max_fps": 10}, {"max_fps": 6.25}])
def test_face_sizes_and_frame_rates_in_a_shared_picture(dialogue, options):
    assert f_score(DIALOGUE, filmed(dialogue, "AB", 8, **options)) >= 85


@pytest.mark.parametrize(
    ("codec", "rate", "zoom"),
    [("mpeg4", 30, 1), ("mpeg2video", 50, 1), ("mjpeg", 15, 1), ("mpeg4", 25, 5)],
)
def test_codecs_faster_cameras_and_large_faces(heads, tmp_path, codec, rate, zoom):
    pictures = heads[0].listening(3) + heads[0].speaking(3)
    with av.open(str(tmp_path / "a.mkv"), "w") as container:
        stream = container.add_stream(codec, rate, {"qmin": "5", "qmax": "5"})
        stream.width, stream.height = 180 * zoom, 144 * zoom
        stream.pix_fmt = "yuvj420p" if codec == "mjpeg" else "yuv420p"
        for i in range(6 * rate):
            image = cv2.resize(pictures[i * RATE // rate], None, fx=zoom, fy=zoom)
            container.mux(stream.encode(av.VideoFrame.from_ndarray(image, "bgr24")))
        container.mux(stream.encode())
    assert f_score(Turns([(3, 6, "A")]), filmed(tmp_path / "a.mkv", "A", 6)) >= 85


@both_systems
def test_one_never_speaks_and_two_never_stop(heads, tmp_path, system):
    films = [heads[0].speaking(6), heads[1].listening(6), heads[2].speaking(6)]
    turns = system().predict(filmed(film(tmp_path / "a.mp4", in_a_row(films)), "ABC", 6))
    assert turns.people == ("A", "C")
    assert min(share(turns, name, 0, 6) for name in "AC") > 0.9


def test_a_lone_listener_stays_silent(heads, tmp_path):
    recording = filmed(film(tmp_path / "a.mp4", heads[1].listening(6)), "A", 6)
    assert (len(Lips().predict(recording)), Lips().evidence(recording)) == (0, "")


@both_systems
def test_nobody_takes_the_name_of_an_empty_seat(heads, tmp_path, system):
    """A is away at first and at the end, while B speaks."""
    nobody = [empty(heads[0].pictures[0])] * 3 * RATE
    left = nobody + heads[0].speaking(3) + nobody
    right = heads[1].speaking(3) + heads[1].listening(3) + heads[1].speaking(3)
    recording = filmed(film(tmp_path / "a.mp4", in_a_row([left, right])), "AB", 9)
    assert f_score(Turns([(0, 3, "B"), (3, 6, "A"), (6, 9, "B")]), recording, system) >= 85
    assert np.isnan(lip_activity(recording, np.array([1.0, 8.0]))).tolist() == [[True, False]] * 2


@both_systems
@pytest.mark.parametrize("seated", [True, False])
def test_a_larger_passer_by_who_talks_is_nobody(heads, tmp_path, system, seated):
    pictures = [cv2.copyMakeBorder(p, 0, 180, 0, 300, 1) for p in heads[1].listening(7)]
    for i, talking in enumerate(heads[0].speaking(4)):
        picture = pictures[2 * RATE + i] if seated else empty(pictures[0])
        picture[-180:, 250 - i * 5 // 2 :][:, :225] = cv2.resize(talking, (225, 180))
        pictures[2 * RATE + i] = picture
    turns = system().predict(filmed(film(tmp_path / "a.mp4", pictures), "A", 7))
    assert len(turns) == 0


def test_a_hidden_face_is_found_again(heads, tmp_path):
    pictures = heads[0].speaking(12)
    pictures[3 * RATE : 9 * RATE] = [empty(pictures[0])] * 6 * RATE
    recording = filmed(film(tmp_path / "a.mp4", pictures), "A", 12)
    assert f_score(Turns([(0, 3, "A"), (9, 12, "A")]), recording) >= 85


def test_online_keeps_its_latency_when_the_media_is_cut(heads, tmp_path):
    write_dataset(tmp_path, {"pair": long_turns(heads[:2], rounds=1)}, shared=True)
    findings = check("lips-online", tmp_path, cuts=4, jobs=1)
    assert len(findings) == 4
    assert not any(each.breach for each in findings)


def test_face_height_follows_the_scale(dialogue):
    full = face_height(filmed(dialogue, "AB", 8))
    assert 55 < full < 85
    assert face_height(filmed(dialogue, "AB", 8, scale=0.3)) == pytest.approx(0.3 * full, rel=0.1)
