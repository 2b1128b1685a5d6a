"""Recordings whose people are found, or given as tracks. The finder here is a toy."""

import sys
from pathlib import Path

import av
import numpy as np
import pytest

import visdiar
from toy_corpus import FPS, SECONDS
from toy_plugins import plugin
from visdiar import Conditions, registry
from visdiar.running import Runner

FINDER = """
import time
import numpy as np
import visdiar
from systems import Change, log

class Halves(visdiar.Finder):
    framing = visdiar.Crop(size=16, rate=None, side=1.0, steady=0.0)

    def find(self, view, start, end):
        log("find")
        began = time.process_time()
        while time.process_time() < began + 0.1:
            pass
        times = np.arange(start, end, 0.1)
        lefts = [] if "empty" in view.path.name else [16, 80][: len(view.people) or 2]
        return [visdiar.Track(times, np.tile([x, 8.0, 32, 32], (len(times), 1))) for x in lefts]

    def activity(self, recording):
        series = [visdiar.extract(recording, each.video, Change()) for each in recording.people]
        values = np.hstack([each.values for each in series])
        return visdiar.Scores(series[0].times, values, recording.names)
"""
TOY_FINDER = Conditions(finder="halves")


@pytest.fixture(autouse=True)
def finder(toy):
    Path("site/halves-1.dist-info").mkdir(parents=True)
    Path("site/halves-1.dist-info/METADATA").write_text("Name: halves\nVersion: 1\n")
    Path("site/halves-1.dist-info/entry_points.txt").write_text(
        "[visdiar.finders]\nhalves = halves:Halves\n"
    )
    Path("site/halves.py").write_text(FINDER)
    sys.path += [str(Path("site").resolve()), str(Path.cwd())]
    registry._entries.cache_clear()
    yield
    registry._entries.cache_clear()
    for name in ("halves", "systems"):
        sys.modules.pop(name, None)


@pytest.fixture
def wide(toy):
    """The toy corpus in one picture each, with B on the left in r1, and nobody listed."""
    manifest = ['name = "wide"']
    for id in ("r0", "r1", "r2"):
        order = "BA" if id == "r1" else "AB"
        halves = [visdiar.frames(visdiar.View(toy / f"{id}-{who}.avi")) for who in order]
        with av.open(str(toy / f"{id}.avi"), "w") as container:
            stream = container.add_stream("ffv1", rate=FPS, width=128, height=48)
            for pair in zip(*halves, strict=True):
                image = np.hstack([frame.bgr() for frame in pair])
                container.mux(stream.encode(av.VideoFrame.from_ndarray(image, "bgr24")))
            container.mux(stream.encode(None))
        rows = (
            f"{i},{who},{x},8,32,32"
            for i in range(FPS * SECONDS)
            for who, x in zip(order, (16, 80), strict=True)
        )
        (toy / f"{id}.csv").write_text("\n".join(["frame,person,x,y,width,height", *rows]))
        manifest += ["[[recording]]", f'id = "{id}"', f'reference = "{id}.rttm"']
        manifest += [f'video = "{id}.avi"', f'# tracks = "{id}.csv"']
    (toy / "dataset.toml").write_text("\n".join(manifest))
    return toy / "dataset.toml"


def test_a_system_runs_unchanged_on_found_people_and_pays_for_the_finder(wide, events):
    with Runner(jobs=1) as runner:
        first, second = (
            runner.run(
                "systems.py:Mover", "toy", parameters={"threshold": t}, conditions=TOY_FINDER
            )
            for t in (10, 11)
        )
    assert first.total["der"] < 12 and first.total["ier"] is None
    method = first.method
    assert (method.told, method.finder, method.latency) == ("nothing", "halves", None)
    assert events()["find"] == 3 and second.cost.cpu_seconds > 0.3


def test_training_references_are_matched_to_the_faces(wide):
    system = plugin("""
        from systems import Mover
        class Mine(Mover):
            def fit(self, examples):
                for each in examples:
                    edges, change = self.change(each.recording)
                    speaking = each.reference.mask(edges[:-1] + 0.095, each.recording.names)
                    assert ((change > 10) == speaking).mean() > 0.9
    """)
    assert not visdiar.run(system, "toy", conditions=TOY_FINDER, jobs=1).failures


def test_given_tracks_replace_the_finder_and_can_be_withheld(wide, events):
    wide.write_text(wide.read_text().replace("# tracks", "tracks"))
    with Runner(jobs=1) as runner:
        given = runner.run("systems.py:Mover", "toy", conditions=TOY_FINDER)
        assert not events()["find"]
        found = runner.run("systems.py:Mover", "toy", conditions=Conditions("nothing", "halves"))
    assert given.total["ier"] < 12 and (given.method.told, given.method.finder) == ("tracks", "")
    assert "told=nothing" in found.name and found.task.signature == given.task.signature
    assert "tracks" in given.method.inputs and "tracks" not in found.method.inputs


def test_a_recording_in_which_nobody_is_found_is_all_missed(wide, toy):
    (toy / "r1.avi").rename(toy / "empty.avi")
    wide.write_text(wide.read_text().replace("r1.avi", "empty.avi"))
    result = visdiar.run("systems.py:Learner", "toy", conditions=TOY_FINDER, jobs=1)
    missed = result.recordings["r1"].tally
    assert not result.failures and missed.miss == pytest.approx(missed.reference)


def test_a_network_gets_crops_of_listed_people_in_a_few_lines():
    system = plugin("""
        class Spread(visdiar.FaceFeature):
            chunk, context = 50, 5
            def rows(self, faces):
                assert faces.shape[1:] == (24, 24)
                return np.abs(np.diff(faces.astype(int), 1, 0, faces[:1])).mean(axis=(1, 2))
        class Mine(visdiar.System):
            needs_faces = True
            def predict(self, recording):
                edges, crop = recording.edges(10), visdiar.Crop(size=24, rate=10)
                change = [
                    visdiar.extract(recording, person.face(crop), Spread()).at(edges[:-1])
                    for person in recording.tracked
                ]
                return visdiar.Turns.from_mask(edges, np.hstack(change) > 10, recording.names)
    """)
    result = visdiar.run(system, "toy", conditions=TOY_FINDER, jobs=1)
    assert result.total["ier"] < 12 and result.method.told == "people"
