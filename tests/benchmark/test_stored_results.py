"""Results of format 1, as 0.1.0 published them, and those published now: all open and verify."""

import json
import shutil
from pathlib import Path

import pytest

from visdiar import Store
from visdiar.formats import read_turns, write_turns
from visdiar.publishing import Declaration, submit, verify

FORMAT_1 = Path(__file__).parent / "publishing" / "format-1"
PUBLISHED = Path(__file__).parents[2] / "reports" / "results"
BOTH = pytest.mark.parametrize("folder", [FORMAT_1, PUBLISHED], ids=["format 1", "published"])


def contains(loaded, stored):
    if isinstance(stored, dict):
        return all(key in loaded and contains(loaded[key], stored[key]) for key in stored)
    if isinstance(stored, list):
        return len(loaded) == len(stored) and all(map(contains, loaded, stored))
    return loaded == stored


@BOTH
def test_every_result_opens_whole(folder):
    store = Store(folder)
    entries = store.entries()
    assert store.problems == {} and len(entries) == len(list(folder.rglob("result.json"))) >= 21
    for entry in entries:
        stored = json.loads((entry.folder / "result.json").read_bytes())
        assert contains(entry.result.model_dump(mode="json"), stored)


def test_a_newer_format_asks_for_an_upgrade(tmp_path):
    stored = json.loads(next(FORMAT_1.rglob("result.json")).read_bytes())
    (tmp_path / "result.json").write_text(json.dumps({**stored, "format": 3}))
    store = Store(tmp_path)
    assert store.entries() == [] and "Upgrade visdiar" in store.problems[tmp_path / "result.json"]


@BOTH
def test_every_result_with_outputs_is_rescored_and_the_rest_add_up(folder, real_data):
    entries = Store(folder).entries()
    verdicts = verify(folder, data=[real_data]).verdicts
    rescored = "verified", ()
    unstored = "not rescored", ("Its outputs are not stored.",)
    assert {(each.dataset, each.name): (each.status, each.reasons) for each in verdicts} == {
        (e.result.task.name, e.result.name): rescored if e.rescorable else unstored for e in entries
    }
    assert sum(each.rescorable for each in entries) >= 14


def test_format_1_shares_a_board_with_newer_results_and_can_be_submitted(tmp_path, real_data):
    runs, options = tmp_path / "runs", {"data": [real_data], "results": tmp_path / "new"}
    [folder] = FORMAT_1.glob("ami-gebre2014/everyone-*")
    old = submit(shutil.copytree(folder, runs / "everyone"), name="mine", **options)
    assert old.result.format == 1 and verify(tmp_path / "new", data=[real_data]).passed(strict=True)
    declared = Declaration(["video"], named=True)
    new = submit(old.outputs(), declared, name="newer", dataset="ami/gebre2014", **options)
    assert old.result.task.signature != new.result.task.signature
    for signature in old.result.task.signature, new.result.task.signature:
        board = Store(tmp_path / "new").entries(signature)
        assert [each.result.task.signature for each in board] == [new.result.task.signature] * 2


def test_the_entries_without_outputs_hold_the_scores_of_their_authors_files(tmp_path, real_data):
    entries = [each for each in Store(PUBLISHED).entries() if not each.rescorable]
    for entry in entries:
        folder = shutil.copytree(entry.folder, tmp_path / entry.folder.name)
        outputs = read_turns(real_data / "outputs" / f"{entry.result.name}.rttm")
        write_turns(folder / "output.rttm", {id: outputs[id] for id in entry.result.recordings})
    assert len(entries) == 7 and verify(tmp_path, data=[real_data]).passed(strict=True)
