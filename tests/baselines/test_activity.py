"""Skin blocks, the division of shared pictures, and the five kinds of visual activity."""

from dataclasses import replace
from itertools import chain
from typing import get_args

import numpy as np
import pytest

from drawn_people import DARK, GREY, HANDS_Y, HEAD_Y, LIGHT, WOOD, Sitter, drawn
from face_model import needs_face_model
from judged_demo import meetings, splits
from judged_heads import SideView, analysed
from visdiar import Frame, Person, Recording, View
from visdiar.media import write_video
from visdiar_baselines.features.activity import Kind, activity, activity_features
from visdiar_baselines.features.body.picture import BLOCK
from visdiar_baselines.features.pose import head_pose, pose_features

TIMES = np.arange(2, 4, 0.04)


def filmed(path, sitters, box=None, **options):
    write_video(path, drawn(sitters, **options), lossless=True)
    view = View(path, box, tuple("ABCD"[: len(sitters)]))
    return Recording("drawn", tuple(Person(name, view) for name in view.people), 0, 4)


def last_analysis(shown, people):
    return [analysis for _, analysis in analysed(shown, people)][-1]


@pytest.mark.parametrize("wall", [GREY, WOOD])
def test_dark_and_light_skin_are_found_and_skin_coloured_scenery_is_not(wall):
    skin = last_analysis(drawn([Sitter(90, DARK), Sitter(260, LIGHT)], wall=wall), 2).skin
    for x in (90, 260):
        assert skin[HEAD_Y // BLOCK, x // BLOCK] and skin[HANDS_Y // BLOCK, x // BLOCK]
        skin[84 // BLOCK :, (x - 48) // BLOCK : (x + 52) // BLOCK] = False
    assert not skin.any()


def test_a_black_first_frame_does_no_lasting_harm():
    black = Frame.from_bgr(np.zeros((288, 352, 3), np.uint8), -0.04)
    plain, faded = (
        last_analysis(chain(start, drawn([Sitter(90, DARK)], 12, rate=8, grey=True)), 1).skin
        for start in ([], [black])
    )
    assert (plain & faded).sum() > 0.8 * (plain | faded).sum()


@pytest.mark.parametrize("seats", [(200, 300), (45, 135), (50, 150, 300), (44, 132, 220, 308)])
def test_boundaries_fall_between_people_wherever_they_sit(seats):
    bodies = last_analysis(drawn([Sitter(x) for x in seats], 2), len(seats)).bodies
    for x, body in zip(seats, bodies, strict=True):
        assert BLOCK * body.columns.start < x - 20 and x + 20 < BLOCK * body.columns.stop
        assert BLOCK * body.bound < HEAD_Y - 20 < HEAD_Y + 20 < BLOCK * body.split < HANDS_Y - 9


@pytest.mark.parametrize(("x", "seat"), [(90, 0), (165, 0), (190, 1), (290, 1)])
def test_a_lone_person_is_not_divided_and_the_empty_seat_is_still(x, seat):
    bodies = last_analysis(drawn([Sitter(x, busy="head")], 2), 2).bodies
    assert bodies[seat].activity[0] > 50
    assert bodies[1 - seat].activity == (0, 0, 0) and bodies[1 - seat].head is None


def test_each_kind_measures_its_own_part_of_its_own_person(tmp_path):
    recording = filmed(tmp_path / "a.nut", [Sitter(90, DARK, "head"), Sitter(260, busy="hands")])
    found = {kind: activity(recording, kind, TIMES) for kind in get_args(Kind)}
    head, hands, halves = (found[kind].mean(axis=0) for kind in ("head", "hands", "halves"))
    assert head[0] > halves[0] > hands[0] and hands[1] > halves[1] > head[1]
    assert np.array_equal(found["maxhh"], np.maximum(found["head"], found["hands"]))
    assert np.array_equal(found["closehead"], found["halves"])
    reordered = replace(recording, people=(Person("unseen"), *recording.people[::-1]))
    again = activity(reordered, "head", TIMES)
    assert np.isnan(again[:, 0]).all() and np.array_equal(again[:, :0:-1], found["head"])


def test_one_feature_serves_every_kind_and_pose():
    close, side = View("close"), View("side", people=("A",))
    recording = Recording("a", (Person("A", close, side),))
    assert [view for view, _ in activity_features(recording, "closehead")] == [close]
    for kind in ("halves", "head", "hands", "maxhh"):
        assert activity_features(recording, kind) == pose_features(recording)
    assert [view for view, _ in pose_features(recording)] == [side]


@pytest.mark.parametrize(
    "options",
    [
        {"size": (1280, 720), "rate": 10},
        {"size": (175, 143)},
        {"box": (31, 61, 291, 171)},
        {"rate": 4},
        {"rate": 60},
        {"grey": True},
    ],
    ids=str,
)
def test_the_busy_person_is_the_more_active_in_any_kind_of_video(tmp_path, options):
    recording = filmed(tmp_path / "a.nut", [Sitter(90), Sitter(260, busy="head")], **options)
    calm, busy = activity(recording, "closehead", TIMES).mean(axis=0)
    assert busy > 1.3 * calm > 0


@pytest.mark.parametrize("box", [(88, 108, 1, 1), (85, 90, 9, 130), (0, 105, 352, 7)])
def test_a_box_too_small_for_its_people_still_gives_numbers(tmp_path, box):
    recording = filmed(tmp_path / "a.nut", [Sitter(90), Sitter(200), Sitter(300)], box, rate=8)
    assert np.isfinite(activity(recording, "maxhh", TIMES)).all()


def test_no_value_depends_on_a_later_frame_and_none_outlives_the_video(tmp_path):
    sitters, times = [Sitter(90, busy="head"), Sitter(260)], np.arange(0, 4, 0.04)
    whole, cut = (filmed(tmp_path / f"{n}.nut", sitters, seconds=n) for n in (4, 2))
    for measure in (lambda each: activity(each, "maxhh", times), lambda e: head_pose(e, times)):
        assert np.isfinite(measure(whole)[25:]).all()
        assert np.array_equal(measure(cut)[:50], measure(whole)[:50], equal_nan=True)
        assert np.isnan(measure(cut)[80:]).all()


@needs_face_model
def test_the_boundary_parts_real_people_whose_seats_drift_across_the_midline(real_data):
    left, right = (real_data / f"excerpts/is1002b-four/Closeup{n}.m4v" for n in (1, 3))
    (ours, midline), _ = SideView(left, right, 94, 120).judged()
    assert ours.mean() >= 0.99 and midline.mean() < 0.7


def test_the_split_parts_head_from_hands_on_the_demo():
    right, possible, *_ = splits(meetings("side")[0])
    assert right.sum() / possible.sum() >= 0.95
