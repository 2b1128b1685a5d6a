"""The AMI adapter, on the real annotations where they are at hand."""

import re
import shutil
from functools import cache

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

import ami_tree
from visdiar import GAZE_OBJECTS, MissingData, Turns, load_protocol, registry, run, scoring
from visdiar.running import configure
from visdiar_datasets.ami import tree

GEBRE = ("IN1005", "IN1009", "IN1012", "IN1013", "IN1016", "IS1009b", "IS1009c")


@pytest.fixture(scope="module")
def ami(real_data):
    return cache(lambda name: load_protocol(f"ami/{name}", [real_data]))


def by_id(protocol):
    return {each.id: each for each in protocol.examples}


def test_every_person_has_the_camera_and_headset_of_meetings_xml(ami, real_data):
    text = (real_data / "ami/annotations" / tree.MEETINGS).read_text(encoding="latin-1")
    expected = {}
    for chunk in text.split("<meeting ")[1:]:
        meeting = re.search(r'observation="(\w+)"', chunk)[1]
        for line in re.findall(r"<speaker .*", chunk):
            field = dict(re.findall(r'(\w+)="([^"]*)"', line))
            video = f"{meeting}.{field['camera']}.avi" if "camera" in field else None
            people = expected.setdefault(meeting, {})
            people[field["global_name"]] = video, f"{meeting}.Headset-{field['channel']}.wav"
    examples = ami("standard").examples
    assert len(examples) == 170
    for each in examples:
        people = each.recording.people
        found = {p.name: (p.video and p.video.path.name, p.headset.path.name) for p in people}
        assert found == expected[each.id]
        assert set(each.reference.people) == set(found) == each.identities


@pytest.mark.parametrize(
    ("name", "tests", "folds", "hours"),
    [
        ("standard", 16, 1, 9.1),
        ("standard-dev", 18, 1, 9.7),
        ("video", 15, 1, 8.3),
        ("gebre2014", 7, 3, 4.9),
        ("hung2009", 22, 4, 1.8),
        ("gaze", 14, 7, 6.0),
    ],
)
def test_shape_and_that_nobody_is_on_both_sides(ami, name, tests, folds, hours):
    protocol = ami(name)
    assert (len(protocol.tests), len(protocol.folds)) == (tests, folds)
    assert round(sum(np.diff(each.scored).sum() for each in protocol.tests) / 3600, 1) == hours
    for fold in protocol.folds:
        learnt = {name for each in (*fold.train, *fold.dev) for name in each.identities}
        assert learnt and learnt.isdisjoint(name for each in fold.test for name in each.identities)


def test_the_two_reference_rows_of_gebres_meetings(ami):
    protocol = ami("gebre2014")
    least = [scoring.floor(protocol.testing({id}))["der"] for id in GEBRE]
    assert least == pytest.approx([5.7, 8.4, 20.1, 19.1, 12.0, 4.5, 1.8], abs=0.1)
    assert scoring.floor(protocol)["der"] == pytest.approx(12.0, abs=0.1)
    one = [
        scoring.tally_recording(
            e.reference,
            Turns([(0, e.recording.end, "A")]),
            e.scored,
            protocol.settings,
            named=False,
        )
        for e in map(by_id(protocol).get, GEBRE)
    ]
    ders = [scoring.rates(tallies)["der"] for tallies in [*([each] for each in one), one]]
    assert ders == pytest.approx([49.6, 50.4, 51.6, 53.2, 62.9, 69.9, 62.2, 56.7], abs=0.1)


def test_gaze_is_an_input_only_in_its_own_protocol(ami):
    assert {each.recording.inputs for each in ami("gaze").examples} == {frozenset({"gaze"})}
    assert "annotators" in ami("gaze").caveat
    for name in "standard", "hung2009":
        assert not any("gaze" in each.recording.inputs for each in ami(name).examples)
    assert sum(bool(each.gaze) for each in ami("standard").examples) == 14


def test_gaze_covers_the_scored_time_and_goes_to_speakers(ami):
    for each in ami("gaze").examples:
        times, names = np.arange(*each.scored[0], 0.2) + 0.001, each.recording.names
        looks = [p.gaze.mask(times, (*names, *GAZE_OBJECTS)) for p in each.recording.people]
        assert all((look.sum(axis=1) == 1).all() for look in looks)
        assert max(p.gaze.ends.max() for p in each.recording.people) <= each.recording.end
        # No other naming fits being looked at to speaking as well; in TS3005a, once swapped back.
        looked_at, speaking = sum(looks)[:, :4], each.reference.mask(times, names)
        likeness = np.corrcoef(looked_at.T, speaking.T)[:4, 4:]
        assert list(linear_sum_assignment(-likeness)[1]) == [0, 1, 2, 3], each.id


def test_rooms_and_known_gaps(ami):
    meetings = {id: each.recording for id, each in by_id(ami("standard")).items()}
    idiap = meetings["IS1000a"]
    sides = {view.path.name: view.people for view in idiap.views("side")}
    assert sides == {"IS1000a.L.avi": ("FIE081", "MIO050"), "IS1000a.R.avi": ("MIO016", "MIO082")}
    assert idiap.screen.path.name == "IS1000a.C.avi" and idiap.screen.box is None
    seats = {each.name: np.array(each.seat) for each in idiap.people}
    for view in idiap.views("side"):
        left, right = (seats[name] - view.position for name in view.people)
        assert np.cross(left, right)[2] < 0
    assert [len(view.people) for view in meetings["IN1001"].views("side")] == [2, 1]
    assert meetings["ES2004a"].inputs == {"video", "audio", "mix", "headsets"}
    assert meetings["ES2004a"].mix.path.name == "ES2004a.Mix-Headset.wav"
    assert [id for id in sorted(meetings) if not meetings[id].audio] == ["IS1003b", "IS1007d"]


def test_windows_keep_the_meetings_clock(ami):
    window, whole = by_id(ami("hung2009"))["IS1001b_1500"], by_id(ami("standard"))["IS1001b"]
    assert (window.recording.start, window.recording.end, window.meeting) == (1500, 1800, "IS1001b")
    assert window.reference == whole.reference.crop(1500, 1800)


def test_published_rows_name_systems_that_take_their_parameters():
    for name in registry.names("paper"):
        paper = registry.load("paper", name)
        assert paper.protocol in registry.names("dataset")
        for row in paper.rows:
            assert (
                configure(row.system, row.parameters).parameters.items() >= row.parameters.items()
            )


def test_missing_data_prints_the_tree_and_the_remedy(bench, tmp_path):
    command = ("run", "--system", "mhi-online", "--dataset", "ami/gebre2014", "--data", tmp_path)
    no_annotations = bench(*command, code=1).stderr
    ami_tree.write_annotations(tmp_path / "ami")
    no_media = bench(*command, code=1).stderr
    assert "Closeup1.avi," in no_media
    for message in no_annotations, no_media:
        assert "amicorpus/" in message and "bench fetch ami/gebre2014" in message


def test_a_video_system_on_the_standard_list_is_sent_to_ami_video(ami, tmp_path):
    with pytest.raises(MissingData, match="Use --dataset ami/video"):
        run("mhi-online", ami("standard"), results=tmp_path, jobs=1)
    files = by_id(ami("standard"))["TS3003d"].recording.only({"video"}).files()
    offered = ami("standard").source.downloads(files)
    assert [each.path.name for each in offered] == ["TS3003d.Closeup4.avi"]


def test_the_search_path(tmp_path, monkeypatch):
    monkeypatch.setattr(tree, "data_folder", lambda: tmp_path / "default")
    ami_tree.write_annotations(tmp_path / "default/ami")
    shutil.copytree(tmp_path / "default/ami", tmp_path / "renamed")
    places = ["disk1/amicorpus", "disk2/videos", "disk3/ami/amicorpus"]
    videos = [tmp_path / p / f"IN1005/video/IN1005.Closeup{n}.avi" for n, p in enumerate(places, 1)]
    for video in videos:
        video.parent.mkdir(parents=True)
        video.touch()

    def found(*roots):
        protocol = load_protocol("ami/gebre2014", [tmp_path / root for root in roots])
        return [file for file in by_id(protocol)["IN1005"].recording.files() if file.is_file()]

    assert found("disk1/amicorpus", "disk2/videos", "disk3", "renamed") == videos
    assert found("disk3/ami", "default/ami") == videos[2:]
    assert found("disk1/amicorpus") == videos[:1]
    with pytest.raises(MissingData):
        found("disk3")
