import json
import shutil
import sys
from dataclasses import replace
from functools import reduce

import pytest

from visdiar import InputError, Store, load_protocol
from visdiar.formats import write_turns
from visdiar.papers import Paper, PublishedRow
from visdiar.publishing import Declaration, submit, verify
from visdiar.report import leaderboard
from visdiar.scoring import counting


@pytest.fixture
def results(tmp_path):
    return tmp_path / "results"


@pytest.fixture
def enter(corpus, outputs, results):
    def enter(name="mine", output=outputs, **options):
        declared = Declaration(["video"], named=True)
        return submit(output, declared, name=name, dataset=corpus, results=results, **options)

    return enter


def edit(entry, place, value):
    stored = json.loads((file := entry.folder / "result.json").read_text())
    *path, last = (int(key) if key.isdigit() else key for key in place.split("/"))
    reduce(lambda nest, key: nest[key], path, stored)[last] = value
    file.write_text(json.dumps(stored))


def statuses(review):
    return {each.name: each.status for each in review.verdicts}


def test_the_command_names_what_it_cannot_rescore_and_fails_on_an_edit(enter, results, bench):
    entry, _ = enter(), enter("bare", keep_outputs=False)
    summary = results.parent / "new" / "review.md"
    printed = bench("verify", "--results", results, "--summary", summary).stdout
    assert "1 verified" in printed and "1 verified" in summary.read_text("utf-8")
    assert "Its outputs are not stored" in printed
    edit(entry, "recordings/talk1/tally/confusion", 0.001)
    printed = bench("verify", "--results", results, code=1).stdout
    assert "talk1: confusion is stored as 0.001, and pyannote gives" in printed


@pytest.mark.parametrize(
    ("place", "value"),
    [
        ("recordings/talk0/tally/miss", 0.0),
        ("recordings/talk0/tally/people/0/jaccard_error", 0.0),
        ("recordings/talk0/tally/people/0/label", "someone"),
        ("recordings/talk0/tally/overlap/correct", 0.001),
        ("recordings/talk0/meeting", "talk1"),
        ("recordings", {}),
        ("breakdown/by_overlap/nobody/false_alarm", 0.0),
        ("task/floor/der", 50.0),
        ("task/chance/f", 1.0),
        ("method/pretrained", ["talk0"]),
        ("curve", [[100.0, 100.0]]),
        ("task/settings/collar", 0.25),
        ("task/metric", "f"),
        ("task/version", 2),
        ("task/signature", "talks@1|metric:der|data:0"),
        ("method/named", False),
        ("method/training", ["talk0"]),
        ("average_precision", 99.0),
        ("surplus", 1),
    ],
)
def test_any_edited_figure_fails(enter, results, place, value):
    edit(enter(), place, value)
    assert not verify(results).passed()


@pytest.mark.parametrize("key", ["miss", "false_alarm", "confusion", "reference"])
def test_an_edit_fails_even_without_outputs(enter, results, key):
    edit(enter(keep_outputs=False), f"recordings/talk0/tally/{key}", 9.0)
    assert not verify(results).passed()


def test_edited_outputs_fail(enter, results, outputs):
    write_turns(enter().folder / "output.rttm", outputs | {"talk0": outputs["talk1"]})
    assert not verify(results).passed()


def test_a_fault_in_our_own_scorer_would_show(enter, results, monkeypatch):
    monkeypatch.setattr(counting, "count_pure", lambda sweep: 1.0)
    enter()
    assert "pure is stored as 1.0" in verify(results).verdicts[0].reasons[0]


def test_an_entry_cannot_hide_another(enter, results):
    shutil.copytree(enter().folder, results / "zzz")
    assert "one hides the other" in verify(results).markdown()


def test_nothing_to_verify_is_no_success(results):
    with pytest.raises(InputError, match="no result in"):
        verify(results)


def test_review_of_a_pull_request(tmp_path, enter, results, corpus):
    enter("kept")
    altered, removed = enter("altered"), enter("removed")
    base = shutil.copytree(results, tmp_path / "base")
    assert verify(results, base=base).verdicts == ()
    shutil.rmtree(removed.folder)
    edit(altered, "origin", "run")
    enter("<img> | [x](y)", {each.id: each.reference for each in load_protocol(corpus).tests})

    review = verify(results, base=base, datasets=[corpus])
    assert statuses(review) == {
        "altered": "verified",
        "<img> | [x](y)": "verified",
        "removed": "removed",
    }
    assert review.passed()
    assert not review.passed(strict=True)
    moves = {each.name: (each.rank_before, each.rank_after) for each in review.rank_changes}
    assert (moves["kept"], moves["removed"]) == ((1, 2), (1, None))
    text = review.markdown()
    assert "Alters an existing entry: origin. It claims to be run by a maintainer." in text
    assert text.count("Suspiciously close to the reference") == 1
    assert "<img>" not in text


def test_a_pull_request_has_no_say_in_where_its_reference_lies(tmp_path, enter, results):
    enter()
    (base := tmp_path / "base").mkdir()
    assert statuses(verify(results)) == {"mine": "verified"}
    assert statuses(verify(results, base=base)) == {"mine": "not rescored"}


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege")
def test_a_pull_request_holds_no_links_or_other_files(tmp_path, enter, results):
    output = enter().folder / "output.rttm"
    output.symlink_to(output.rename(tmp_path / "elsewhere.rttm"))
    (results / "conftest.py").touch()
    (base := tmp_path / "base").mkdir()
    failed = {str(output): "failed", str(results / "conftest.py"): "failed"}
    assert statuses(verify(results, base=base)) == failed


@pytest.mark.parametrize("kept", [True, False])
@pytest.mark.parametrize(
    ("place", "value", "holds"),
    [
        ("caveat", "Real people.", True),
        ("restricted", False, True),
        ("paper/note", "Reworded.", True),
        ("paper/rows/0/label", "Reworded", True),
        ("paper/rows/0/figures/der", 30.0, False),
        ("synthetic", False, False),
        ("caveat", "", False),
    ],
)
def test_prose_may_change_but_no_figure_or_mark(
    corpus, outputs, results, kept, place, value, holds
):
    paper = Paper("Them 1999", "Table 9", "talks", (PublishedRow("Theirs", {"der": 20.0}, "hmm"),))
    protocol = replace(load_protocol(corpus), synthetic=True, caveat="Drawn.", paper=paper)
    options = {"dataset": protocol, "results": results, "keep_outputs": kept}
    edit(submit(outputs, Declaration(["video"]), name="mine", **options), f"task/{place}", value)
    review = verify(results, datasets=[protocol])
    assert review.passed() == holds
    if holds:
        assert f"than it is now: {place.partition('/')[0]}." in review.markdown()
        assert "Synthetic" in leaderboard(e.result for e in Store(results).entries()).caveat


def test_a_named_result_that_is_invalid_fails_with_its_cause(enter, results):
    edit(enter(), "surplus", 1)
    assert "no valid result" in verify(results, names=["mine"]).verdicts[0].reasons[0]
