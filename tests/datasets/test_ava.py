"""AVA, on the real labels of two films, and on a tree that is built from FindWho's clips."""

import json
import shutil

import numpy as np
import pytest

import visdiar
from corpus_server import serving
from corpus_trees import write_ava
from visdiar.fetching import fetch
from visdiar.publishing import Declaration, submit, verify
from visdiar.scoring import protocol_signature

LABELS = "ava/annotations/ava_activespeaker_val_v1.0"


@pytest.fixture(scope="module")
def labels(real_data, tmp_path_factory):
    root = tmp_path_factory.mktemp("labels")
    shutil.copytree(real_data / "ava-scoring/labels", root / LABELS)
    return root


@pytest.fixture(scope="module")
def root(real_data, tmp_path_factory):
    write_ava(real_data, root := tmp_path_factory.mktemp("data"), seconds=4)
    return root


def test_every_row_is_one_frame_of_a_short_recording(labels):
    protocol = visdiar.load_protocol("ava/val", [labels])
    rows = [row for file in labels.rglob("*.csv") for row in file.read_text().splitlines()]
    frames = [(name, start, e) for e in protocol.tests for start, _, name in e.covered]
    found = {(name, t, e.reference.mask([t], [name]).item()) for name, t, e in frames}
    cells = (row.split(",") for row in rows)
    assert found == {(c[7], float(c[1]), c[6] == "SPEAKING_AUDIBLE") for c in cells}
    assert len(frames) == len(rows)
    assert max(len(each.covered.people) for each in protocol.tests) <= 6
    assert np.median([each.recording.end - each.recording.start for each in protocol.tests]) < 10
    assert [{each.meeting for each in fold.test} for fold in protocol.folds] == [
        {"-FaXLcSFjUI"},
        {"1j20qq1JyX4"},
    ]


def test_the_standard_predictions_get_the_official_figure(labels, real_data, tmp_path):
    expected = json.loads((real_data / "ava-scoring/expected.json").read_text())
    entry = submit(
        real_data / "ava-scoring/predictions.csv",
        Declaration(inputs=["video", "tracks"], training=["none"], named=True),
        name="mine",
        dataset="ava/val",
        data=[labels],
        results=tmp_path,
    )
    assert entry.result.total["ap"] == pytest.approx(expected["average_precision"], abs=1e-4)
    assert [each.status for each in verify(tmp_path, data=[labels]).verdicts] == ["verified"]


def test_fetch_gets_the_labels_and_then_the_films_by_their_listed_names(root, tmp_path):
    shutil.copytree(root / "ava/trainval", tmp_path / "site/ava/trainval")
    shutil.make_archive(tmp_path / "site" / LABELS, "bztar", root / LABELS)
    names = "\n".join(file.name for file in (root / "ava/trainval").iterdir())
    (tmp_path / "site/ava/annotations/ava_speech_file_names_v1.txt").write_text(names)
    data = [tmp_path / "data"]
    with serving(tmp_path / "site") as server:
        fetch("ava/val", data=data, annotations_only=True, mirror=server.url)
        signature = protocol_signature(visdiar.load_protocol("ava/val", data))
        fetch("ava/val", data=data, mirror=server.url)
    protocol = visdiar.load_protocol("ava/val", data)
    assert all(file.is_file() for each in protocol.tests for file in each.recording.files())
    assert protocol_signature(protocol) == signature


def test_a_system_gets_the_tracks_in_pixels_and_its_result_verifies(root, real_data, tmp_path):
    recording = visdiar.load_protocol("ava/val", [root]).tests[-1].recording
    rows = (real_data / "findwho-boxes/068.csv").read_text().splitlines()
    expected = next(row for row in rows if row.startswith("75,face1,")).split(",")[2:]
    track = recording.tracks.read(recording)["-film068_0000_0060:11"]
    assert track.at([3.0])[0] == pytest.approx(np.array(expected, float), abs=0.01)

    result = visdiar.run("lips", "ava/val", data=[root], results=tmp_path, jobs=1)
    assert (result.method.told, result.unranked) == ("tracks", "")
    assert result.total["ap"] > result.task.chance["ap"] + 10
    assert [each.status for each in verify(tmp_path, data=[root]).verdicts] == ["verified"]
