"""Tracks, and the views that follow them."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from visdiar import Crop, Frame, InputError, Person, Track, View, frames
from visdiar.media import write_video

NAN = np.nan


def along(times, xs, side=20.0, **more):
    boxes = [(x, x * 0 + 30, x * 0 + side, x * 0 + side) for x in xs]
    return Track(np.array(times, float), np.array(boxes, float).reshape(-1, 4), **more)


def test_a_box_is_interpolated_but_not_over_a_gap():
    track = along([0, 0.1, 0.2, 0.3, 0.4, 2.0, 2.1], [0, 10, NAN, 30, 40, 50, 60])
    times = [-0.1, -0.04, 0.05, 0.1, 0.14, 0.2, 0.26, 0.3, 1.0, 2.05, 2.14, 2.2]
    expected = [NAN, 0, 5, 10, 10, NAN, 30, 30, NAN, 55, 60, NAN]
    np.testing.assert_allclose(track.at(times)[:, 0], expected)


def test_sparse_rows_are_no_gaps():
    np.testing.assert_allclose(along([0, 1, 2], [0, 10, 20]).at([0.5, 1.9])[:, 0], [5, 19])


def test_tracks_of_one_row_and_of_none():
    np.testing.assert_allclose(along([1], [7]).at([0, 1, 2])[:, 0], [NAN, 7, NAN])
    assert np.isnan(along([], []).steadied(1).at([0])).all()
    assert np.isnan(along([1], [7]).points_at([1])).all()


@pytest.mark.parametrize(("times", "xs"), [([0, 0], [1, 2]), ([1, 0], [1, 2]), ([0, 1], [1])])
def test_times_must_rise_and_each_have_a_box(times, xs):
    with pytest.raises(InputError, match="rising"):
        along(times, xs)


def test_scaling_and_slicing_keep_points_and_scene():
    track = along([0, 1, 2], [1, 2, 3], points=np.ones((3, 5, 2)), scene=np.ones((3, 2)))
    part = track.scaled(2)[1:]
    assert (part.times.tolist(), part.boxes[:, 0].tolist()) == ([1, 2], [4, 6])
    assert (part.points.tolist(), part.scene.tolist()) == ([[[2, 2]] * 5] * 2, [[2, 2]] * 2)


def test_steadying_removes_a_jolt_but_keeps_a_cut_and_the_cameras_shake():
    times, shake = np.arange(41) / 25, 5 * np.sin(np.arange(41))
    still = np.array([10.0] * 20 + [NAN] + [90.0] * 20)
    jolted = still + 30 * (np.arange(41) == 9)
    np.testing.assert_allclose(along(times, jolted).steadied(1).boxes[:, 0], still)
    shaken = along(times, jolted + shake, scene=np.column_stack([shake, 0 * shake]))
    np.testing.assert_allclose(shaken.steadied(1).boxes[:, 0], still + shake)


@pytest.fixture(scope="module")
def drifting(tmp_path_factory):
    """A second at 10 fps of a red disc, 40 pixels across, which moves 7.5 pixels a frame."""
    path, xs = tmp_path_factory.mktemp("tracks") / "disc.mp4", 30 + 7.5 * np.arange(10)
    discs = (
        cv2.circle(
            np.zeros((120, 160, 3), np.uint8), (round(2 * x), 120), 40, (0, 0, 255), -1, 16, 1
        )
        for x in xs
    )
    write_video(path, (Frame.from_bgr(disc, i / 10) for i, disc in enumerate(discs)))
    boxes = np.array([(x - 19.5, 40.5, 40, 40) for x in xs])
    return Person("A", View(path), track=Track(np.arange(10) / 10, boxes))


@pytest.mark.parametrize(("size", "scale"), [(120, 1), (20, 1), (60, 0.5)])
def test_a_following_view_holds_its_face_still(drifting, size, scale):
    view = replace(drifting.face(Crop(size, None, side=1.5, below=0.1, steady=0)), scale=scale)
    reds = [frame.bgr()[..., 2] > 128 for frame in frames(view)]
    assert len(reds) == 10
    for red in reds:
        centre = (np.mean(red.nonzero(), axis=1) + 0.5) / size
        assert centre == pytest.approx([0.5 - 0.1 / 1.5, 0.5], abs=0.025)
        assert red.mean() == pytest.approx(np.pi / 9, rel=0.1)


@pytest.mark.parametrize(("rate", "count"), [(25, 24), (5, 6), (10, 10)])
def test_crops_come_at_the_stated_rate(drifting, rate, count):
    times = [frame.time for frame in frames(drifting.face(Crop(rate=rate)))]
    assert times == pytest.approx(np.arange(count) / rate)


def test_no_crop_while_the_face_is_unseen_and_grey_beyond_the_picture(drifting):
    boxes = drifting.track.boxes.copy()
    boxes[3:6] = NAN
    person = replace(drifting, track=replace(drifting.track, boxes=boxes))
    crops = list(frames(person.face(Crop(rate=None, side=6))))
    assert [round(10 * each.time) for each in crops] == [0, 1, 2, 6, 7, 8, 9]
    assert (crops[0].luma[:10] == 128).all()
