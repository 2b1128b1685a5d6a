"""Video as people have it gives the right pictures at the right times."""

import av
import numpy as np
import pytest

from numbered_video import number, picture, write
from sound_files import write_sound
from visdiar import Frame, InputError, MediaError, Microphone, View, frames, samples
from visdiar.locations import replacing
from visdiar.media import duration, has_sound, picture_size, write_video

B_FRAMES = {"bf": "2"}
FORMATS = {
    "divx.avi": ("mpeg4", {"options": B_FRAMES}),
    "h264.avi": ("libx264", {}),
    "full-range.avi": ("mjpeg", {"pixels": "yuvj422p"}),
    "mpeg1.mpg": ("mpeg1video", {}),
    "interlaced.mpg": ("mpeg2video", {"options": {**B_FRAMES, "flags": "+ildct+ilme"}}),
    "camcorder.mts": ("libx264", {}),
    "bare.h264": ("libx264", {}),
    "take:1 é.MP4": ("libx264", {"sound": ("aac", 0, 4)}),
    "ten-bit.mp4": ("libx264", {"pixels": "yuv420p10le"}),
    "late.mp4": ("libx264", {"ticks": range(250, 350)}),
    "late.mkv": ("libx264", {"ticks": range(250, 350)}),
    "rgb.mov": ("png", {"pixels": "rgb24"}),
    "odd.webm": ("libvpx", {"size": (161, 95), "options": {"deadline": "realtime"}}),
    "no-length.webm": ("libvpx", {"muxing": {"live": "1"}, "options": {"deadline": "realtime"}}),
    "windows.wmv": ("wmv2", {}),
}


def shown(path, *window, **view):
    return [(round(each.time, 3), number(each)) for each in frames(View(path, **view), *window)]


def steady(numbers):
    return [(i / 25, i) for i in numbers]


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_each_picture_at_its_time(tmp_path, name):
    codec, how = FORMATS[name]
    path = write(tmp_path / name.replace(":", "-" if tmp_path.drive else ":"), codec, **how)
    assert shown(path) == steady(range(100))
    assert shown(path, 2.5, 3.5) == steady(range(63, 88))
    assert shown(path, 60, 70) == []
    assert duration(path) == pytest.approx(4, abs=0.05)
    # Black and white are the same grey levels in every format, so one threshold fits all.
    bars = next(frames(View(path), 0.2)).luma[8:24]
    assert (np.median(bars[:, :12]), np.median(bars[:, -12:])) == pytest.approx((235, 16), abs=3)


def test_packed_b_frames(tmp_path):
    """DivX stores a B-frame in the chunk of the picture before it, and a filler in its own."""
    plain = write(tmp_path / "plain.avi", "mpeg4", options={"bf": "1", "g": "200"}, ticks=range(99))
    with av.open(plain) as source, av.open(tmp_path / "packed.avi", "w") as packed:
        stream = packed.add_stream_from_template(source.streams.video[0])
        first, *rest = (bytes(packet) for packet in source.demux() if packet.size)
        vop = b"\0\0\1\xb6"
        chunks = [first.replace(vop, b"\0\0\1\xb2DivX503b1393p" + vop, 1)]
        for p, b in zip(rest[::2], rest[1::2], strict=True):
            chunks += [p + b, vop + b"\x50\x9f"]
        for i, chunk in enumerate(chunks):
            packet = av.Packet(chunk)
            packet.stream, packet.dts, packet.pts = stream, i, i
            packet.time_base, packet.is_keyframe = source.streams.video[0].time_base, i == 0
            packed.mux(packet)
    assert shown(tmp_path / "packed.avi") == steady(range(99))


@pytest.mark.parametrize("codec", ["libx264", "mpeg4"])
def test_b_frames_stamped_in_the_order_of_decoding(tmp_path, codec):
    plain = write(tmp_path / "plain.mp4", codec, options={"bf": "3", "b_strategy": "0"})
    with av.open(plain) as source, av.open(tmp_path / "a.mp4", "w") as converted:
        stream = converted.add_stream_from_template(source.streams.video[0])
        for i, packet in enumerate(each for each in source.demux() if each.size):
            packet.stream, packet.dts, packet.pts = stream, *[i * packet.duration] * 2
            converted.mux(packet)
    assert shown(tmp_path / "a.mp4") == steady(range(100))
    assert shown(tmp_path / "a.mp4", 2.5, 3.5) == steady(range(63, 88))


@pytest.mark.parametrize("name", ["phone.mp4", "screen.mkv", "dropped.avi"])
def test_variable_frame_rate(tmp_path, name):
    ticks = np.cumsum([0] + [1, 2, 1, 3, 40] * 6).tolist()
    path = write(tmp_path / name, "mpeg4" if "avi" in name else "libx264", ticks=ticks)
    expected = [(tick / 25, i) for i, tick in enumerate(ticks)]
    assert shown(path, 0, duration(path)) == expected
    assert shown(path, 5, 9) == [each for each in expected if 5 <= each[0] < 9]


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("quarters", range(4))
def test_rotation_by_metadata(tmp_path, quarters, mirrored):
    path = write(
        tmp_path / "phone.mov",
        "libx264",
        ticks=range(10),
        stored=lambda image: np.rot90(image[:, ::-1] if mirrored else image, -quarters),
        prepare=lambda stream: stream.set_display_rotation(90 * quarters, hflip=mirrored),
    )
    assert picture_size(path) == (160, 96)
    assert shown(path) == shown(path, box=(0, 0, 160, 90), scale=0.5) == steady(range(10))


def test_joined_mpeg_files_of_two_sizes(tmp_path):
    parts = [write(tmp_path / f"{w}.mpg", "mpeg2video", size=(w, w // 2)) for w in (160, 320)]
    path = tmp_path / "joined.mpg"
    path.write_bytes(b"".join(part.read_bytes() for part in parts))
    assert duration(path) == pytest.approx(8, abs=0.05)
    assert {each.luma.shape for each in frames(View(path))} == {(80, 160)}
    assert shown(path, 6) == [((100 + i) / 25, i) for i in range(50, 100)]
    assert next(frames(View(path), 6)).luma.shape == (80, 160)


@pytest.mark.parametrize("name", ["long.mkv", "long.mp4", "long.avi", "long.ts"])
def test_a_camera_may_stop_before_the_sound(tmp_path, name):
    path = write(tmp_path / name, "mpeg4", sound=("aac", 0, 9))
    assert [each[1] for each in shown(path)] == list(range(100))
    lengths = [duration(path, medium) for medium in (None, "sound", "picture")]
    assert lengths == pytest.approx([9, 9, 4], abs=0.1)


def test_pictures_keep_their_place_against_sound_that_starts_earlier(tmp_path):
    path = write(tmp_path / "a.mkv", "mpeg4", ticks=range(75, 100), sound=("pcm_s16le", 2, 4))
    assert shown(path)[0] == (1.0, 0)


def test_frame_rate_limit(tmp_path):
    assert shown(write(tmp_path / "a.avi", "mpeg4"), max_fps=5) == steady(range(0, 100, 5))


@pytest.mark.parametrize("box", [(100, 0, 61, 96), (-1, 0, 9, 9), (0, 96, 9, 9), (0, 0, 0, 9)])
def test_a_box_outside_the_picture_is_refused(tmp_path, box):
    with pytest.raises(InputError, match=r"a\.avi.*160×96"):
        shown(write(tmp_path / "a.avi", "mpeg4", ticks=range(2)), box=box)


@pytest.mark.parametrize("box", [(3, 1, 101, 77), (2, 4, 100, 76)])
def test_lossless_writing_keeps_pixels_and_times(tmp_path, box):
    source = write(tmp_path / "a.avi", "mpeg4", size=(161, 95), rate=av.time_base // 33_367)
    cut = list(frames(View(source, box=box), 1, 2))
    write_video(tmp_path / "cut.avi", cut, lossless=True)
    for before, after in zip(cut, frames(View(tmp_path / "cut.avi")), strict=True):
        assert after.time == pytest.approx(before.time, abs=1e-9)
        assert np.array_equal(after.luma, before.luma)
        assert np.array_equal(after.chroma(), before.chroma())


def test_greys_survive_conversion_to_and_fro():
    image = greys = np.arange(256, dtype=np.uint8).reshape(16, 16, 1).repeat(3, axis=2)
    for _ in range(4):
        image = Frame.from_bgr(image, 0).bgr()
    assert np.abs(image.astype(int) - greys).max() <= 1


def test_writing_for_people_to_watch(tmp_path):
    drawn = (Frame.from_bgr(picture(i, (161, 95)), 7 + i / 25) for i in range(30))
    write_video(tmp_path / "a.mp4", drawn)
    assert shown(tmp_path / "a.mp4") == steady(range(30))


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_a_video_keeps_the_sound_of_its_frames(tmp_path, name):
    sound = np.zeros((6 * 44_100, 2))
    sound[3 * 44_100 :, 1] = 0.5 * np.sin(np.arange(3 * 44_100) / 10)
    source = write_sound(tmp_path / "source.mov", sound, 44_100, film=6)
    write_video(tmp_path / name, frames(View(source), 2, 4), sound=source)
    left, right = (samples(Microphone(tmp_path / name, channel)) for channel in (0, 1))
    first = next(frames(View(tmp_path / name))).time
    assert np.argmax(np.abs(right) > 0.2) / 16_000 - first == pytest.approx(1, abs=0.005)
    assert np.abs(left).max() < 0.05 and len(right) / 16_000 == pytest.approx(2, abs=0.05)
    write_video(tmp_path / "mute.mp4", frames(View(source)))
    write_video(tmp_path / name, frames(View(source)), sound=tmp_path / "mute.mp4")
    assert has_sound(source) and not has_sound(tmp_path / name)


@pytest.mark.parametrize("ticks", [range(100, 200), [0, *range(100, 199)]], ids=["first", "second"])
def test_an_avi_that_starts_with_dropped_frames_is_read_from_any_time(tmp_path, ticks):
    path = write(tmp_path / "a.avi", "mpeg4", ticks=ticks)
    whole = shown(path)
    assert len(whole) == 100 and whole[-1][0] > 7.9
    for start in (2, 4.5, 7):
        assert shown(path, start) == [each for each in whole if each[0] >= start]


def test_every_colour_matrix_gives_colours(tmp_path):
    for matrix in range(1, 15):
        path = write(
            tmp_path / f"{matrix}.mkv",
            "libx264",
            ticks=range(2),
            options={"x264-params": f"colormatrix={matrix}"},
        )
        for scale in (1, 0.5):
            bars = list(frames(View(path, scale=scale)))[1].bgr()[4:12]
            assert np.median(bars[:, :6]) > 245 and np.median(bars[:, -6:]) < 10


def test_a_video_that_cannot_be_written_is_named(tmp_path):
    resource = pytest.importorskip("resource")
    source, limits = write(tmp_path / "a.avi", "mpeg4"), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, limits[1]))
    try:
        with pytest.raises(MediaError, match=r"big\.mp4 cannot be written: File too large"):
            write_video(tmp_path / "big.mp4", frames(View(source)))
        with pytest.raises(OSError, match=r"big\.txt"), replacing(tmp_path / "big.txt") as scratch:
            scratch.write_bytes(bytes(20_000))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert list(tmp_path.iterdir()) == [source]


def test_real_files_decode_to_their_end(real_data):
    for path in [*real_data.glob("clips/*/*.mpg"), *sorted(real_data.glob("clips/*/*.mkv"))[:3]]:
        with av.open(path) as container:
            count = sum(1 for _ in container.decode(video=0))
        assert len(shown(path, 0, duration(path))) == count
