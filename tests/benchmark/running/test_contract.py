import json
from pathlib import Path

import pytest

from visdiar import MediaError
from visdiar.running import check


def breaches(system, **parameters):
    findings = check(f"systems.py:{system}", "toy", parameters=parameters, jobs=1)
    return {each.clause: each.breach for each in findings if each.breach}


@pytest.mark.parametrize("system", ["Learner", "Scorer"])
def test_an_honest_online_system_passes(system):
    assert breaches(system) == {}


@pytest.mark.parametrize(
    ("way", "clause"),
    [
        ("stranger", "valid turns and known people"),
        ("dice", "the same output twice"),
        ("memory", "the same output twice"),
        ("reference", "declared inputs only"),
        ("sibling", "declared inputs only"),
        ("maximum", "no look-ahead"),
    ],
)
def test_each_breach_is_named(toy, monkeypatch, way, clause):
    monkeypatch.setenv("TOY_REFERENCE", str(toy / "r0.rttm"))
    assert clause in breaches("Cheat", way=way)


def test_a_peek_at_one_frame_fails_unless_it_is_declared(bench):
    done = bench("check", "systems.py:Cheat", "-d", "toy", "--json", "-j", 1, code=1)
    assert "latency of 0 s" in json.loads(done.stdout)["breaches"]["no look-ahead"]
    assert breaches("Cheat", declared=0.1) == {}


def test_a_new_system_works_at_once_and_is_never_overwritten(bench):
    assert "my_idea.py:MyIdea" in bench("new", "my-idea").stdout
    done = bench("run", "-s", "my_idea.py:MyIdea", "-d", "toy", "--json", "-j", 1)
    assert json.loads(done.stdout)["total"]["miss"] < 5
    Path("my_idea.py").write_text("# mine")
    assert "exists" in bench("new", "my-idea", code=1).stderr
    assert "cannot name" in bench("new", "../up", code=1).stderr
    assert Path("my_idea.py").read_text() == "# mine"


def test_a_damaged_file_is_not_blamed_on_the_system(toy):
    video = toy / "r0-A.avi"
    video.write_bytes(video.read_bytes()[: video.stat().st_size // 2])
    with pytest.raises(MediaError, match=r"r0-A\.avi"):
        breaches("Mover")


FACES = """
import numpy as np, visdiar

class Brightness(visdiar.System):
    needs_faces, latency = True, 0.1
    ahead: int = 0

    def predict(self, recording):
        turns = []
        for person in recording.tracked:
            face = person.face(visdiar.Crop(8, None, steady=0))
            crops = list(visdiar.frames(face, 0, recording.end))
            for now, later in zip(crops, crops[self.ahead :]):
                if later.luma.mean() > 110:
                    turns.append((now.time, now.time + 0.1, person.name))
        return visdiar.Turns(turns)
"""


def test_a_system_that_needs_faces_is_checked_on_an_open_recording(toy):
    rows = (f"{step / 10},face,16,8,24,24\n" for step in range(120))
    (toy / "faces.csv").write_text("time,person,x,y,width,height\n" + "".join(rows))
    (toy / "dataset.toml").write_text(
        'name = "open"\n[[recording]]\nid = "r0"\nreference = "r0.rttm"\n'
        'video = "r0-A.avi"\ntracks = "faces.csv"'
    )
    Path("systems.py").write_text(FACES)
    assert breaches("Brightness") == {}
    assert list(breaches("Brightness", ahead=5)) == ["no look-ahead"]
