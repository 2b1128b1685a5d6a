"""`bench diarize` on one's own videos."""

import json
import shutil
from urllib.parse import unquote

import numpy as np
import pytest

from face_model import needs_face_model
from moving_blocks import TURNS, agreement, video
from numbered_video import write
from visdiar import InputError, Turns, View, frames
from visdiar.formats import read_tiers, read_turns, write_elan
from visdiar.labelling import Destination, diarize, sessions
from visdiar.labelling.annotated_video import ACTIVE, HEIGHT
from visdiar.media import duration

MOTION = "mhi-unsupervised"


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    return video(tmp_path_factory.mktemp("videos") / "pair [1].mkv", fidget=0.01)


def only(path):
    (turns,) = read_turns(path).values()
    return turns


def test_without_a_model_it_stops_and_says_how_to_get_it(bench, tmp_path, pair):
    done = bench("diarize", pair, "--people", "A,B", env={"VISDIAR_MODELS": "nowhere"}, code=1)
    assert "face_detection_yunet" in done.stderr and "https://" in done.stderr
    assert not list(tmp_path.glob("*.eaf"))


def test_a_named_system_that_reads_no_faces_needs_no_model(bench, tmp_path, pair):
    arguments = "diarize", pair, "--people", "A,B", "-o", "out.eaf", "--system", MOTION
    done = bench(*arguments, "--annotated-video", "out.mp4", env={"VISDIAR_MODELS": "nowhere"})
    assert "side by side" in done.stderr
    assert agreement(TURNS, only(tmp_path / "out.eaf")) == 1
    assert pair.name in unquote((tmp_path / "out.eaf").read_text(encoding="utf-8"))

    for time, expected in [(2.5, [True, False]), (5.5, [False, True]), (8.5, [False, False])]:
        cards = next(frames(View(tmp_path / "out.mp4"), time)).bgr()[HEIGHT:].astype(int)
        halves = np.array_split(np.abs(cards - ACTIVE).max(axis=2) < 40, 2, axis=1)
        assert [half.mean() > 0.5 for half in halves] == expected

    written = (tmp_path / "out.eaf").read_bytes()
    assert "never overwritten" in bench(*arguments, code=1).stderr
    assert (tmp_path / "out.eaf").read_bytes() == written


@needs_face_model
def test_a_glob_with_a_truncated_video_and_a_finished_one(bench, tmp_path, pair):
    for name in "ac":
        shutil.copy(pair, tmp_path / f"{name}.mkv")
    whole = write(tmp_path / "b.mkv", "mpeg4").read_bytes()
    (tmp_path / "b.mkv").write_bytes(whole[: len(whole) // 2])
    (tmp_path / "out").mkdir()
    (tmp_path / "out/c.TextGrid").write_text("corrected", encoding="utf-8")
    options = "--people", "2", "-o", "out", "--format", "textgrid", "--json"
    done = bench("diarize", "*.mkv", *options, code=1)
    summary = json.loads(done.stdout)
    assert [list(summary[key]) for key in ("labelled", "failures", "kept")] == [["a"], ["b"], ["c"]]
    assert (
        "b.mkv cannot be decoded at" in done.stderr and not (tmp_path / "out/b.TextGrid").exists()
    )
    assert (tmp_path / "out/c.TextGrid").read_text(encoding="utf-8") == "corrected"
    assert only(tmp_path / "out/a.TextGrid").people == ("left", "right")


def test_cameras_together_into_a_copy_of_an_elan_file(tmp_path):
    cameras = [
        video(tmp_path / f"{name}.mkv", places={name: 0.5}, rate=rate, reach=0.3)
        for name, rate in (("B", 25), ("A", 12.5))
    ]
    write_elan(tmp_path / "mine.eaf", Turns([(0, 1, "A")]))
    to = Destination(tmp_path / "both.eaf", add_to=tmp_path / "mine.eaf")
    done = diarize(sessions(cameras, together=True), to, system=MOTION, jobs=1)
    assert agreement(TURNS, done.labelled["B"].turns) == 1
    assert [tier.name for tier in read_tiers(to.output)] == ["A", "B", "A (visdiar)"]


def test_several_sessions_in_one_file_and_nobody_active(tmp_path, pair):
    (tmp_path / "later").mkdir()
    paths = [shutil.copy(pair, tmp_path / "take.mkv"), video(tmp_path / "later/take.mkv", Turns())]
    done = diarize(
        sessions(paths, "A,B"), Destination(tmp_path / "all.rttm"), system=MOTION, jobs=1
    )
    written = read_turns(tmp_path / "all.rttm")
    assert {id: len(turns) for id, turns in written.items()} == {"take_mkv": 4, "later_take_mkv": 0}
    assert "later_take_mkv: no turn was found for A, B." in done.notes


@pytest.mark.parametrize(
    ("people", "to", "message"),
    [
        ("0", {}, "1 to 16 people"),
        ("A,A", {}, "name of their own"),
        (2, {"output": "out.txt"}, "ends in none of"),
        (2, {"output": "out.eaf"}, "--together"),
        (2, {"output": "out.csv", "format": "eaf"}, "no eaf file"),
        (2, {"add_to": "mine.eaf"}, "one session only"),
        (2, {"video": "out.mp4"}, "Name a folder"),
    ],
)
def test_mistakes_are_refused_before_any_work(tmp_path, monkeypatch, people, to, message):
    monkeypatch.chdir(tmp_path)
    for name in ("a.mp4", "b.mp4"):
        (tmp_path / name).touch()
    with pytest.raises(InputError, match=message):
        diarize(sessions(tmp_path, people), Destination(**to))
    assert len(list(tmp_path.iterdir())) == 2


def test_a_camera_that_ends_early_is_named(tmp_path):
    cameras = [
        video(tmp_path / f"{name}.mkv", places={name: 0.5}, seconds=seconds, reach=0.3)
        for name, seconds in (("A", 12), ("B", 2))
    ]
    done = diarize(sessions(cameras, together=True), Destination(tmp_path), system=MOTION, jobs=1)
    assert any("B.mkv ends at 2.0 s" in note for note in done.notes)


@needs_face_model
def test_without_faces_the_people_must_be_counted(tmp_path, pair):
    done = diarize(sessions(pair), Destination(tmp_path), jobs=1)
    assert "--people" in done.failures[pair.stem] and not list(tmp_path.iterdir())


@needs_face_model
def test_the_odd_but_whole_media_files(tmp_path, real_data):
    to = Destination(tmp_path, video=tmp_path)
    cases = sorted((real_data / "media-cases").iterdir())
    done = diarize(sessions(cases, 1), to, jobs=1)
    for case in cases:
        if case.suffix == ".wav":
            assert "no video" in done.failures[case.stem]
        else:
            drawn = done.labelled[case.stem].video
            assert duration(drawn) == pytest.approx(duration(case), abs=0.1)
