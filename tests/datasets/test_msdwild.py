"""MSDWild, on a tree that is built from FindWho's clips. The real corpus is not at hand."""

import shutil

import numpy as np
import pytest

import visdiar
from corpus_trees import write_msdwild
from visdiar import MissingData, scoring
from visdiar.publishing import Declaration, submit, verify
from visdiar.running import Conditions


@pytest.fixture(scope="module")
def root(real_data, tmp_path_factory):
    write_msdwild(real_data, root := tmp_path_factory.mktemp("data"), seconds=3)
    return root


def test_clips_are_open_and_scored_as_but_scores_them(root):
    protocol = visdiar.load_protocol("msdwild/few", [root])
    (fold,) = protocol.folds
    assert [each.id for each in (*fold.train, *fold.test)] == ["00023", "00035", "00025", "00068"]
    assert "|collar:0.25|" in (signature := scoring.protocol_signature(protocol))
    assert "|scorer:dscore|" in signature
    assert protocol.told == "nothing" and "2 of its 490" in protocol.caveat
    assert fold.test[1].unseen == {"h1"} < set(fold.test[1].reference.people)
    best = scoring.video_floor(protocol)
    assert best["miss"] * best["reference_seconds"] / 100 == pytest.approx(0.5)


def test_boxes_become_tracks_under_the_references_names(root, real_data):
    recording = visdiar.load_protocol("msdwild/few", [root]).tests[0].recording
    tracks = recording.tracks.read(recording)
    rows = (real_data / "findwho-boxes/025.csv").read_text().splitlines()
    expected = next(row for row in rows if row.startswith("50,face1,")).split(",")[2:]
    assert tracks.keys() == {"0", "1", "2"}
    assert tracks["1"].at([2.0])[0] == pytest.approx(np.array(expected, float))


def test_the_rttms_alone_score_outputs_and_missing_videos_get_advice(root, tmp_path):
    shutil.copytree(root / "msdwild/rttms", tmp_path / "msdwild/rttms")
    where = {"data": [tmp_path], "results": tmp_path / "results"}
    output = {"00068": visdiar.Turns([(0, 3, "x")])}
    declaration = Declaration(inputs=["audio"], training=["none"])
    submit(output, declaration, name="mine", dataset="msdwild/many", **where)
    review = verify(tmp_path / "results", data=[root])
    assert [each.status for each in review.verdicts] == ["verified"]
    with pytest.raises(MissingData, match=r"(?s)RELEASED_dark_labels.*cannot be fetched.*form"):
        visdiar.run("mhi-unsupervised", "msdwild/many", jobs=1, **where)


@pytest.mark.parametrize("told", ["nothing", "tracks"])
def test_a_system_runs_and_its_result_verifies(root, tmp_path, told):
    where = {"data": [root], "results": tmp_path, "jobs": 1}
    result = visdiar.run("lips", "msdwild/few", conditions=Conditions(told=told), **where)
    assert (result.method.told, result.unranked) == (told, "")
    # Far above what boxes on another clock or under other names would give.
    assert result.total["f"] > 70
    assert [each.status for each in verify(tmp_path, data=[root]).verdicts] == ["verified"]
