"""In a degraded run, a path leads any library to degraded media."""

import wave
from dataclasses import replace

import av
import cv2
import numpy as np
import pytest

import visdiar
from numbered_video import number, write
from sound_files import write_sound
from visdiar import Crop, Microphone, Person, Recording, Track, View, frames, samples
from visdiar.running.contract.media_copies import cut_points, cut_short
from visdiar.running.degraded_media import Copies

LOST = ((1.0, 2.5),)


def copied(recording, folder):
    copies = Copies(recording, folder / "copies")
    for make in copies.missing().values():
        make()
    assert not copies.missing()
    return copies.recording()


def filmed(view, microphone=None, start=0.0, end=4.0, **person):
    return Recording("r", (Person("A", view, **person),), start, end, audio=microphone)


def pictures(view, *window):
    return [(round(each.time, 2), each.luma.tobytes()) for each in frames(view, *window)]


@pytest.fixture
def talk(tmp_path):
    """Pictures, and two channels that are never zero."""
    return write_sound(tmp_path / "talk.mov", np.full((64_000, 2), (0.25, 0.5)), film=4)


@pytest.mark.parametrize(("scale", "fps", "size"), [(0.5, 5, (48, 80)), (0.33, None, (32, 53))])
def test_opencv_sees_small_pictures_on_the_same_clock(tmp_path, scale, fps, size):
    view = View(write(tmp_path / "a.avi", "mpeg4"), (10, 5, 150, 91), scale=scale, max_fps=fps)
    (copy,) = copied(filmed(view, start=2.0), tmp_path).views()
    assert (copy.scale, copy.max_fps) == (1, None)
    assert pictures(copy, 2, 4) == pictures(view, 2, 4)
    capture = cv2.VideoCapture(str(copy.path))
    rate = capture.get(cv2.CAP_PROP_FPS)
    images = [image for _ in range(200) if (image := capture.read()[1]) is not None]
    assert rate == pytest.approx(fps or 25) and len(images) == 4 * round(rate)
    assert images[0].shape[:2] == size
    assert number(visdiar.Frame.from_bgr(images[3 * round(rate)], 0)) == 75


def test_tracks_shrink_with_the_picture(tmp_path):
    track = Track(np.array([0.0, 4.0]), np.array([[40.0, 20, 30, 40], [60, 20, 30, 40]]))
    view = View(write(tmp_path / "a.avi", "mpeg4"), scale=0.5, track=track, crop=Crop(32))
    (person,) = copied(filmed(view, track=track), tmp_path).people
    assert person.track.at([2]).tolist() == [[25, 10, 15, 20]]
    assert pictures(person.video) == pictures(view) != []


@pytest.mark.parametrize("scale", [1, 0.5])
def test_a_file_with_both_leaks_neither(tmp_path, talk, scale):
    recording = copied(filmed(View(talk, scale=scale), Microphone(talk, 1, LOST)), tmp_path)
    expected = np.full((64_000, 2), (8192, 16384))
    expected[16_000:40_000] = 0
    with wave.open(str(recording.audio.path)) as file:
        assert file.readframes(-1) == expected.astype("<i2").tobytes()
    assert np.array_equal(samples(recording.audio) * 32768, expected[:, 1])
    with av.open(recording.views()[0].path) as file:
        assert file.streams.video[0].width == 32 * scale
        heard = np.hstack([each.to_ndarray() for each in file.decode(audio=0)])
    assert np.array_equal(heard.reshape(-1, 2), expected)


def test_an_input_that_the_system_does_not_declare_is_not_left_clean(tmp_path, talk):
    (view,) = copied(filmed(View(talk)), tmp_path).views()
    assert not samples(Microphone(view.path)).any()
    microphone = copied(filmed(None, Microphone(talk)), tmp_path).audio
    assert np.array_equal(samples(microphone), samples(Microphone(talk)))
    with av.open(microphone.path) as file:
        assert not file.streams.video


@pytest.mark.parametrize(
    ("name", "codec", "how"),
    [
        ("divx.avi", "mpeg4", {"options": {"bf": "2"}, "sound": ("mp2", 0, 4)}),
        ("h264.avi", "libx264", {"sound": ("pcm_s16le", 0, 4)}),
        ("tape.mpg", "mpeg2video", {"options": {"bf": "2"}, "sound": ("mp2", 0, 4)}),
        ("camcorder.mts", "libx264", {"sound": ("ac3", 0, 4)}),
        ("late.mkv", "libx264", {"ticks": range(75, 125), "sound": ("aac", 2, 5)}),
        ("late.mp4", "libx264", {"ticks": range(25, 100), "sound": ("aac", 0, 4)}),
        ("web.webm", "libvpx", {"options": {"deadline": "realtime"}, "sound": ("libopus", 0, 4)}),
        ("windows.wmv", "wmv2", {"sound": ("wmav2", 0, 4)}),
        (
            "phone.mp4",
            "libx264",
            {"sound": ("aac", 0, 4), "prepare": lambda stream: stream.set_display_rotation(90)},
        ),
    ],
)
def test_audio_loss_leaves_the_pictures_as_they_were(tmp_path, name, codec, how):
    path = write(tmp_path / name, codec, **how)
    (view,) = copied(filmed(View(path), Microphone(path, None, LOST)), tmp_path).views()
    assert view.path != path and view.path.stat().st_size < path.stat().st_size + 500_000
    for before, after in zip(frames(View(path)), frames(view), strict=True):
        assert after.time == pytest.approx(before.time, abs=1e-3)
        assert np.array_equal(before.luma, after.luma)


@pytest.mark.parametrize("b_frames", ["0", "2"])
@pytest.mark.parametrize("name", ["a.avi", "a.mp4", "a.mkv"])
def test_a_copy_cut_short_holds_exactly_the_earlier_pictures(tmp_path, name, b_frames):
    view = View(write(tmp_path / name, "mpeg4", options={"bf": b_frames}))
    recording = filmed(view)
    (short,) = cut_short(recording, cut_points(recording)[40], tmp_path).views()
    assert pictures(short) == pictures(view)[:41]


def test_a_box_outside_the_picture_is_still_refused(tmp_path, talk):
    with pytest.raises(visdiar.InputError, match=r"talk\.mov"):
        copied(filmed(replace(View(talk, (0, 0, 40, 10)), scale=0.5)), tmp_path)
