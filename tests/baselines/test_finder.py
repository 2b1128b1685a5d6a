"""The finder on films composed from GRID's talking heads, where it is known who is where."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from face_model import needs_face_model
from findwho_edits import looking_at
from grid_conversations import FACES, RATE, film, head, in_a_row
from visdiar import Person, Recording, Track, View, frames
from visdiar_baselines.finder import FaceFinder
from visdiar_baselines.lips import Lips

pytestmark = needs_face_model
WIDE, HIGH = 180, 144
"""Of one head's picture."""


@pytest.fixture(scope="module")
def heads(real_data):
    return [head(real_data, face, 0.5) for face in FACES]


@pytest.fixture
def found(tmp_path):
    """The tracks in a film of these pictures."""

    def find(pictures, **options):
        find.view = View(film(tmp_path / "film.mp4", pictures), **options)
        return FaceFinder().find(find.view, 0, len(pictures) / RATE)

    return find


def places(tracks, time, wide=WIDE, high=HIGH):
    """The row and column of the tile that each track is in, or None."""
    centres = (box[:2] + box[2:] / 2 for box in (track.at([time])[0] for track in tracks))
    return [None if np.isnan(x) else (int(y // high), int(x // wide)) for x, y in centres]


def grid(rows):
    return [np.vstack(pictures) for pictures in zip(*map(in_a_row, rows), strict=True)]


def blank(seconds):
    return [np.full((HIGH, WIDE, 3), 90, np.uint8)] * round(seconds * RATE)


def tracked(view, tracks, seconds):
    people = (Person(name, view, track=track) for name, track in zip("ABC", tracks, strict=False))
    return Recording("film", tuple(people), end=seconds)


def test_27_small_faces_in_one_second_come_in_reading_order(found, heads):
    rows = [[heads[(9 * i + k) % 10].speaking(1) for k in range(9)] for i in range(3)]
    tracks = found(grid(rows), scale=0.3)
    assert np.median([track.boxes[0, 3] for track in tracks]) * 0.3 < 24
    for time in (0, 0.96):
        assert places(tracks, time) == [(i, k) for i in range(3) for k in range(9)]


def test_a_small_face_beside_a_large_one_is_found_right_after_a_cut(found, heads):
    pictures = [np.zeros((540, 960, 3), np.uint8) for _ in range(50)]
    for picture, large, small in zip(pictures, *(h.speaking(2) for h in heads[:2]), strict=True):
        picture[:288, :360] = cv2.resize(large, (360, 288))
        picture[400:448, 800:860] = cv2.resize(small, (60, 48), interpolation=cv2.INTER_AREA)
    tracks = found(pictures[:25] + [each[:, ::-1].copy() for each in pictures[25:]])
    assert set(places(tracks, 1.0, 480, 360)) == {(0, 1), (1, 0)}


def test_a_single_frame_is_enough(found, heads):
    assert places(found([heads[0].pictures[0]]), 0) == [(0, 0)]


def test_someone_who_stands_beside_the_others_makes_no_row(found, heads):
    a, b, c = (each.speaking(1) for each in heads[:3])
    tracks = found(grid([[blank(1), blank(1), c], [a, b, blank(1)]]))
    assert places(tracks, 0.5) == [(1, 0), (1, 1), (0, 2)]


@pytest.mark.parametrize("people", [(), ("A", "B")])
def test_people_keep_their_identity_through_close_ups_and_a_change_of_places(found, heads, people):
    a, b = (each.speaking(1.2) for each in heads[:2])

    def close(pictures):
        return [looking_at(each, 90, 80, 120, (2 * WIDE, HIGH)) for each in pictures]

    shots = [close(b), in_a_row([a, b]) * 3, close(a), close(b), in_a_row([b, a])]
    tracks = found([picture for shot in shots for picture in shot], people=people)
    assert places(tracks, 2) == [(0, 0), (0, 1)]
    assert places(tracks, 7.5) == [(0, 1), (0, 0)]
    seen = [[place is not None for place in places(tracks, t)] for t in (0, 5.96, 6.0)]
    assert seen == [[False, True], [True, False], [False, True]]


def test_nobody_inherits_the_identity_of_whoever_sat_there_before(found, heads):
    """One tile of two shows six people in turn, and then the first again."""
    turns = [picture for i in (*range(6), 0) for picture in heads[i].speaking(1.2)]
    tracks = found(in_a_row([turns, heads[9].speaking(8.4)]))
    sitters = [places(tracks, 1.2 * i + 0.6).index((0, 0)) for i in range(7)]
    assert len(set(sitters)) == 6 == len(tracks) - 1
    assert sitters[0] == sitters[-1]


def test_a_dissolve_to_someone_else_starts_a_new_track(found, heads):
    shares = np.clip(np.arange(4 * RATE) / RATE - 1.5, 0, 1)
    pairs = zip(heads[1].speaking(4), heads[9].speaking(4), shares, strict=True)
    tracks = found([cv2.addWeighted(a, 1 - share, b, share, 0) for a, b, share in pairs])
    assert len(tracks) == 2
    assert places(tracks, 1).index((0, 0)) != places(tracks, 3.5).index((0, 0))


def test_twins_who_are_seen_at_once_stay_two(found, heads):
    assert places(found(in_a_row([heads[0].speaking(1)] * 2)), 0.5) == [(0, 0), (0, 1)]


def test_the_box_stays_through_a_hand_over_the_face(found, heads):
    pictures = [each.copy() for each in heads[2].speaking(4)]
    for i, picture in enumerate(pictures[RATE : 3 * RATE]):
        top = 80 + 12 * max(8 - i, i - 41, 0)
        cv2.ellipse(picture, ((92, top), (75, 100), 0), (120, 150, 200), -1)
    (track,) = found(pictures)
    boxes = track.at(np.arange(100) / RATE)
    assert np.abs(boxes - boxes[0]).max() < boxes[0, 3] / 2
    assert np.isnan(track.points_at([0.5, 2.2, 3.8])[:, 0, 0]).tolist() == [False, True, False]


@pytest.mark.parametrize("people", [(), ("A", "B")])
def test_a_larger_poster_and_a_passer_by_are_nobody_but_a_calm_person_is_someone(
    found, heads, people
):
    poster = [looking_at(heads[0].pictures[0], 80, 85, 110, (WIDE, HIGH))] * 6 * RATE
    calm = [heads[1].pictures[0]] * 4 * RATE + heads[1].speaking(2)
    pictures = grid([[poster, calm, heads[2].listening(6)], [blank(6)] * 3])
    for i, walker in enumerate(heads[3].speaking(4)):
        pictures[RATE + i][HIGH:, 3 * i :][:, :WIDE] = walker
    assert places(found(pictures, people=people), 3) == [(0, 1), (0, 2)]


def test_given_people_get_tracks_in_pixels_of_the_whole_picture(found, heads):
    pictures = grid(
        [[blank(1), blank(1), blank(1)], [heads[0].speaking(1), blank(1), heads[1].speaking(1)]]
    )
    _, whole = found(pictures)
    box = WIDE, HIGH, 2 * WIDE, HIGH
    absent, part = found(pictures, people=("A", "B"), box=box, scale=0.6)
    assert len(absent.times) == 0
    assert part.boxes == pytest.approx(whole.boxes, abs=5)
    assert part.points == pytest.approx(whole.points, abs=5)


@pytest.mark.parametrize("people", [("A", "B", "C", "D"), ()])
def test_the_tiles_of_a_call_are_read_by_rows(found, heads, people):
    films = [each.speaking(1) for each in heads[:4]]
    tracks = found(grid([films[:2], films[2:]]), people=people)
    assert places(tracks, 0.5) == [(0, 0), (0, 1), (1, 0), (1, 1)]


@pytest.fixture
def hand_held(found, heads):
    """A listens and B speaks, before a camera that shakes by a fifth of a face."""
    pictures = in_a_row([heads[0].listening(4), heads[2].speaking(4)])
    shake = np.sin(np.outer(np.arange(100), [0.9, 0.7])) * [13, 7]
    scene = (cv2.copyMakeBorder(p, 30, 30, 30, 30, cv2.BORDER_REFLECT) for p in pictures)
    aimed = zip(scene, np.add(shake, (210, 102)), strict=True)
    tracks = found([looking_at(p, x, y, 170, (380, 170)) for p, (x, y) in aimed])
    return tracked(found.view, tracks, 4)


def test_a_shaking_camera_is_not_read_as_motion(hand_held):
    def motion(view):
        greys = np.array([frame.luma for frame in frames(view)], float)
        return (np.abs(np.diff(greys, axis=0)) > 15).mean()

    listener = hand_held.people[0]
    middle = replace(FaceFinder.framing, side=1.6, below=0)
    fixed = Track(np.array([0.0, 4.0]), listener.track.boxes[[0, 0]])
    assert motion(listener.face(middle)) < motion(replace(listener, track=fixed).face(middle)) / 20


@pytest.mark.parametrize("given", ["points", "boxes", "jittery boxes of another make"])
def test_lips_reads_any_track_before_a_shaking_camera(hand_held, given):
    def made(track):
        if given == "points":
            return track
        boxes = track.boxes.astype(float)
        if given != "boxes":
            boxes += np.add([-8, -12, 16, 16], np.random.default_rng(0).normal(0, 2, boxes.shape))
        return Track(track.times, boxes)

    people = tuple(replace(each, track=made(each.track)) for each in hand_held.people)
    recording = replace(hand_held, people=people)
    spoken = Lips().predict(recording).mask(np.arange(0, 4, 0.04), "AB").mean(axis=0)
    assert spoken[0] == 0 and spoken[1] > 0.9
    listener, speaker = np.nanmean(FaceFinder().activity(recording).values, axis=0)
    assert listener < 0.5 < speaker
