"""`bench diarize` on one's own videos."""

import json
import shutil

import numpy as np
import pytest

from composed_signing import TURNS as COMPOSED
from composed_signing import compose
from face_model import needs_face_model
from moving_blocks import TURNS, agreement, video
from numbered_video import write
from visdiar import InputError, Turns, View, frames
from visdiar.formats import read_tiers, read_turns, write_elan
from visdiar.labelling import Destination, diarize, sessions
from visdiar.labelling.annotated_video import ACTIVE


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    return video(tmp_path_factory.mktemp("videos") / "pair [1].mkv", fidget=0.01)


def only(path):
    (turns,) = read_turns(path).values()
    return turns


def test_one_video_without_the_face_model(bench, tmp_path, pair):
    arguments = "diarize", pair, "--people", "A,B", "-o", "out.eaf"
    done = bench(*arguments, "--annotated-video", "out.mp4", env={"VISDIAR_MODELS": "nowhere"})
    assert "mhi-unsupervised" in done.stdout and "bench fetch --system lips" in done.stdout
    assert agreement(TURNS, only(tmp_path / "out.eaf")) == 1
    assert pair.name in (tmp_path / "out.eaf").read_text(encoding="utf-8")

    for time, expected in [(2.5, [True, False]), (5.5, [False, True]), (8.5, [False, False])]:
        image = next(frames(View(tmp_path / "out.mp4"), time)).bgr().astype(int)
        halves = np.array_split(np.abs(image - ACTIVE).max(axis=2) < 40, 2, axis=1)
        assert [half[-2].mean() > 0.9 for half in halves] == expected
        assert [half[70:340, 20].mean() > 0.9 for half in halves] == expected

    written = (tmp_path / "out.eaf").read_bytes()
    assert "never overwritten" in bench(*arguments, code=1).stderr
    assert (tmp_path / "out.eaf").read_bytes() == written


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
    done = diarize(sessions(cameras, together=True), to, modality="sign", jobs=1)
    assert agreement(TURNS, done.labelled["B"].turns) == 1
    assert [tier.name for tier in read_tiers(to.output)] == ["A", "B", "A (visdiar)"]


def test_several_sessions_in_one_file_and_nobody_active(tmp_path, pair):
    (tmp_path / "later").mkdir()
    paths = [shutil.copy(pair, tmp_path / "take.mkv"), video(tmp_path / "later/take.mkv", Turns())]
    done = diarize(sessions(paths, "A,B"), Destination(tmp_path / "all.rttm"), modality="sign")
    written = read_turns(tmp_path / "all.rttm")
    assert {id: len(turns) for id, turns in written.items()} == {"take_mkv": 4, "later_take_mkv": 0}
    assert done.notes == ["later_take_mkv: no turn was found for A, B."]


@pytest.mark.parametrize(
    ("people", "to", "message"),
    [
        (None, {}, "--people 2"),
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


def test_composed_signers_need_no_more_than_their_number(bench, tmp_path, real_data):
    clips = [real_data / f"clips/asl/{sign}.mkv" for sign in ("school", "brother")]
    reference = compose(tmp_path / "signers.avi", clips)
    assert "mhi-unsupervised" in bench("diarize", "signers.avi", "--people", "2").stdout
    turns = only(tmp_path / "signers.eaf")
    assert [name for _, _, name in turns] == [name for _, _, name in reference]
    assert agreement(reference, turns, sum(COMPOSED)) == 1


@needs_face_model
def test_a_talking_head_gets_lips(tmp_path, real_data):
    talker = sessions(real_data / "clips/grid/bbaf2n.mpg", 1)
    assert diarize(talker, Destination(tmp_path), jobs=1).labelled["bbaf2n"].system == "lips"
