"""`bench inspect`."""

import json
from dataclasses import replace

import cv2
import numpy as np
import pytest

import moving_blocks
from face_model import needs_face_model
from toy_corpus import FPS, write_camera
from visdiar import InputError, Turns, View, frames, inspection, load_protocol, registry, run
from visdiar.formats import write_turns
from visdiar.running import Runner

TURNS = Turns([(0, 4, "A"), (3, 6, "B")])
MANIFEST = """
name = "[red]toy"
[[recording]]
id = "one"
reference = "one.rttm"
audio = "gone.wav"
person = [{name = "A", video = "a.avi"}, {name = "B", video = "b.avi"}, {name = "off camera"}]
[[recording]]
id = "two"
person = [{name = "A", video = "broken.avi"}]
"""


@pytest.fixture
def corpus(tmp_path):
    """Ten seconds, in which A moves throughout and B never does."""
    (tmp_path / "dataset.toml").write_text(MANIFEST)
    write_turns(tmp_path / "one.rttm", {"one": TURNS})
    write_camera(tmp_path / "a.avi", [True] * 10 * FPS)
    write_camera(tmp_path / "b.avi", [False] * 10 * FPS)
    (tmp_path / "broken.avi").write_text("no video")
    return tmp_path


def still_picture(corpus):
    return next(frames(View(corpus / "b.avi"))).bgr()


def test_figures_files_and_picture(bench, corpus):
    facts = json.loads(bench("inspect", "--dataset", corpus, "--json").stdout)
    one, two = facts["recordings"].values()
    assert [one[key] for key in ("seconds", "speech", "overlap")] == pytest.approx([10, 60, 10])
    assert one["people"] == pytest.approx({"A": 40, "B": 30, "off camera": 0})
    assert one["inputs"] == {
        "video": {"files": 2, "present": 2},
        "audio": {"files": 1, "present": 0},
    }
    assert (two["role"], two["speech"], len(two["unreadable"])) == ("unlabelled", None, 1)
    assert facts["total"]["speech"] == pytest.approx(60)
    moving, still = np.hsplit(cv2.imread(facts["picture"])[40:240], 2)
    assert moving.std() > 30 and np.median(still) == np.median(still_picture(corpus))

    text = bench("inspect", corpus, "--recording", "two").stdout
    assert "[red]toy" in text and "A:40 B:30" in text and str(corpus / "gone.wav") in text


def test_wrong_seating_is_reported_from_a_stored_result(bench, tmp_path):
    moving_blocks.video(tmp_path / "pair.mkv")
    write_turns(tmp_path / "pair.rttm", {"pair": moving_blocks.TURNS})
    seating = []
    for order in ("BA", "AB"):
        people = ", ".join(f'{{name = "{name}", video = "pair.mkv"}}' for name in order)
        (tmp_path / "dataset.toml").write_text(
            f'name = "pair"\n[[recording]]\nid = "pair"\nreference = "pair.rttm"\n'
            f"person = [{people}]"
        )
        if order == "BA":
            run("mhi-unsupervised", tmp_path, results=tmp_path / "reports/runs", jobs=1)
        done = bench("inspect", ".", "--json")
        seating.append(json.loads(done.stdout)["seating"])
        assert ("A is where B is listed" in done.stderr) == (order == "BA")
    assert seating == [{"mhi-unsupervised": {"pair": {"A": "B", "B": "A"}}}, {}]


@needs_face_model
def test_an_open_recording_shows_the_people_who_are_found(bench, tmp_path, real_data):
    write_turns(tmp_path / "talk.rttm", {"talk": Turns([(0.5, 2, "voice")])})
    (tmp_path / "dataset.toml").write_text(
        "name = 'open'\n[[recording]]\nid = 'talk'\nreference = 'talk.rttm'\n"
        f"video = '{real_data / 'clips/grid/bbaf2n.mpg'}'"
    )
    facts = json.loads(bench("inspect", ".", "--json").stdout)
    assert facts["recordings"]["talk"]["people"] == pytest.approx({"voice": 50}, abs=1)
    assert (cv2.imread(facts["picture"]) == (0, 220, 255)).all(axis=2).sum() > 1000


def test_motion_against_speech_beside_the_published_table(corpus):
    protocol = replace(load_protocol(corpus), paper=registry.load("paper", "gebre2014-ami"))
    with Runner(jobs=1) as runner:
        facts = inspection.motion_overlap(protocol, runner)
    # Of 7 s of speech, A's 4 s move; of the other 13 s on camera, A's 6 s do.
    expected = {"recall": 400 / 7, "false_positive_rate": 600 / 13, "der": 100}
    assert facts.total == pytest.approx(expected, abs=2)
    table = inspection.motion_table(facts, protocol).export("markdown")
    assert "| 98.0 | 77.0 | 196.8 |" in table


def test_overlays_show_the_painters_picture_of_every_frame(corpus, monkeypatch):
    seen = []

    def painter(recording, view):
        return lambda frame: seen.append(frame.time) or np.full((48, 64, 3), (0, 0, 200), np.uint8)

    recording = inspection.sample_recording(load_protocol(corpus))
    monkeypatch.setattr(registry, "load", lambda kind, name: painter)
    inspection.write_overlay(recording, corpus / "sheet.png", seconds=2)
    assert seen == pytest.approx([*np.arange(21) / FPS] * 2)
    assert cv2.imread(str(corpus / "sheet.png"))[150, 350].tolist() == [0, 0, 200]
    inspection.write_overlay(recording, corpus / "film.mp4", seconds=1, painter=None)
    greys = [frame.bgr()[150, 500].mean() for frame in frames(View(corpus / "film.mp4"))]
    assert greys == pytest.approx([still_picture(corpus).mean()] * 25, abs=2)
    with pytest.raises(InputError, match="ends at 10"):
        inspection.write_overlay(replace(recording, start=11), corpus / "late.png")


def test_the_baselines_paint_the_demo(bench, tmp_path):
    bench("inspect", "--overlay", "--seconds", 1, "-o", "sheet.jpg")
    assert cv2.imread(str(tmp_path / "sheet.jpg")).shape[:2] == (22 + 7 * 310, 3 * 704)
