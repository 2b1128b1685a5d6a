"""`bench compare` and `bench table`."""

import csv
import json
from itertools import product

import numpy as np
import pytest

from stored_results import enter, write_corpus
from visdiar import InputError, Store, Turns
from visdiar.report import compare, results_table, write_comparison, write_page

A, B = [0.1, 0.2, 0.1, 0.3, 0.1, 0.2, 0.2, 0.1], [0.2, 0.3, 0.3, 0.25, 0.2, 0.2, 0.4, 0.15]


@pytest.fixture
def protocol(tmp_path):
    protocol = write_corpus(tmp_path / "corpus", meetings=8, seconds=300)
    enter(tmp_path / "reports/runs", protocol, "a", A)
    enter(tmp_path / "reports/runs", protocol, "b", B)
    return protocol


@pytest.fixture
def runs(tmp_path):
    return tmp_path / "reports/runs"


def test_the_json_agrees_with_trying_every_swap(bench, protocol):
    found = json.loads(bench("compare", "a", "b", "--json").stdout)
    references = [each.reference for each in sorted(protocol.tests, key=lambda each: each.id)]
    seconds = np.array([(turns.ends - turns.starts).sum() for turns in references])
    gaps = 100 * seconds * np.subtract(A, B) / seconds.sum()
    swapped = np.abs(np.array(list(product([1, -1], repeat=8))) @ gaps)
    assert found["difference"] == pytest.approx(gaps.sum())
    assert found["p_value"] == pytest.approx(np.mean(swapped >= abs(gaps.sum()) - 1e-9))
    assert found["interval"][0] < found["difference"] < found["interval"][1]
    assert found["wins"] == {"a": 6, "b": 1, "drawn": 1}


def test_the_terminal_gives_the_verdict_and_the_file_stands_alone(bench, protocol, tmp_path):
    text = bench("compare", "b", "a", "-o", "pair.html").stdout
    assert "a is better than b" in text and "A wins 1, B wins 6, 1 drawn." in text
    page = (tmp_path / "pair.html").read_text("utf-8")
    assert "a is better than b" in page and '"times"' in page
    assert " src=" not in page.replace("video.src", "") and str(tmp_path) not in page


def test_the_worst_disagreement_is_where_one_of_them_fell_silent(protocol, runs):
    outputs = {each.id: each.reference for each in protocol.tests}
    enter(runs, protocol, "whole", outputs=outputs)
    outputs["m3"] = Turns([*outputs["m3"].crop(0, 100), *outputs["m3"].crop(130, 300)])
    enter(runs, protocol, "gap", outputs=outputs)
    [found] = compare(Store(runs), "whole", "gap").disagreements
    lost = next(each for each in protocol.tests if each.id == "m3").reference.crop(100, 130)
    assert found == ("m3", 100, 130, 0, pytest.approx((lost.ends - lost.starts).sum()))


def test_different_signatures_are_refused(bench, protocol, runs, tmp_path):
    enter(runs, write_corpus(tmp_path / "collared", meetings=8, collar=0.25), "c")
    for command in "compare", "table":
        assert "different signatures" in bench(command, "a", "c", code=1).stderr


def test_names_on_several_protocols_need_a_dataset_only_if_ambiguous(protocol, runs, tmp_path):
    other = write_corpus(tmp_path / "other", meetings=3, name="other")
    enter(runs, other, "a")
    assert compare(Store(runs), "a", "b").a.task.name == "talks"
    enter(runs, other, "b", 0.3)
    with pytest.raises(InputError, match="--dataset"):
        compare(Store(runs), "a", "b")
    pair = compare(Store(runs), "a", "b", dataset="other")
    assert (pair.test.p_value, pair.test.interval) == (None, None)
    assert pair.verdict.startswith("Untested")


def test_an_unfair_contest_and_missing_outputs_are_said(protocol, runs):
    enter(runs, protocol, "c", kept=False, method={"inputs": ("audio",)}, leaks=["m0"])
    pair = compare(Store(runs), "a", "c")
    assert "trained on test data" in pair.warnings[0] and "inputs differ" in pair.warnings[1]
    assert pair.disagreements == [] and "not kept" in pair.evidence


def test_the_page_keeps_a_restricted_reference_back(runs, tmp_path):
    closed = write_corpus(tmp_path / "closed", publish_reference=False)
    for name, missed in ("a", 0.1), ("b", 0.2):
        enter(runs, closed, name, missed)
    pair, path = compare(Store(runs), "a", "b"), tmp_path / "pair.html"
    page = write_comparison(pair, path).read_text("utf-8")
    assert '"times"' not in page and "Errors of A" not in page
    assert '"times"' in write_comparison(pair, path, show_restricted=True).read_text("utf-8")


def test_ablations_are_named_by_their_differing_parameters(bench, protocol, runs):
    for name, window, missed in ("s", 1, 0.3), ("s[window=2]", 2, 0.2), ("wide", 4, 0.35):
        method = {"system": "s", "parameters": {"window": window, "bins": 8}}
        enter(runs, protocol, name, missed, method=method)
    rows = list(csv.DictReader(bench("table", "s", "--format", "csv").stdout.splitlines()))
    assert [(row["System"], row["window"]) for row in rows] == [
        ("s", "1"),
        ("s[window=2]", "2"),
        ("wide", "4"),
    ]
    assert "bins" not in rows[0] and rows[0]["p"] == ""
    assert [float(row["Diff."]) for row in rows[1:]] == pytest.approx([-10, 5])
    # Both win or lose all 8 meetings, and Holm doubles the p-value of two such tests.
    assert [float(row["p"]) for row in rows[1:]] == pytest.approx([2 / 2**8] * 2)
    assert [float(row["Holm p"]) for row in rows[1:]] == pytest.approx([2 * 2 / 2**8] * 2)


def test_the_baseline_comes_first_and_the_suffix_picks_the_format(bench, protocol, tmp_path):
    bench("table", "a", "b", "--baseline", "b", "-o", "paper/table.tex")
    lines = (tmp_path / "paper/table.tex").read_text("utf-8").splitlines()
    body = lines[lines.index(r"\midrule") + 1 : lines.index(r"\bottomrule")]
    assert [line.split(" & ")[0] for line in body] == ["b", "a"]
    assert ".tex" in bench("table", "a", "-o", "table.docx", code=1).stderr


def test_no_name_gives_the_leaderboard_and_tells_what_it_lacks(bench, protocol, runs):
    (enter(runs, protocol, "torn").folder / "result.json").write_text("{")
    done = bench("table", "--format", "markdown")
    assert "**Floor" in done.stdout and "torn" in done.stderr


def test_a_mistyped_dataset_is_named(bench, protocol):
    assert "Did you mean 'talks'?" in bench("table", "--dataset", "talk", code=1).stderr


def test_five_meetings_can_decide_nothing(tmp_path, runs):
    protocol = write_corpus(tmp_path / "five", meetings=5)
    enter(runs, protocol, "good", 0.1)
    enter(runs, protocol, "bad", 0.9)
    assert compare(Store(runs), "bad", "good").verdict.startswith("Undecided: good leads")


def test_a_pair_has_one_interval_and_p_whoever_else_is_in_the_table(protocol, runs):
    enter(runs, protocol, "c", np.add(A, [0.01] * 7 + [0.6]))
    test = compare(Store(runs), "c", "a").test
    assert test.interval[0] > 0 and test.p_value < 0.01
    for names in "ac", "abc":
        row = list(csv.DictReader(results_table(Store(runs), names).export("csv").splitlines()))[-1]
        found = [float(row[key]) for key in ("Its interval low", "Its interval high", "p")]
        assert found == pytest.approx([*test.interval, test.p_value])


def test_on_a_der_protocol_the_timeline_counts_errors_as_der_does(protocol, runs):
    swap = {"Ana": "Ben", "Ben": "Ana"}
    outputs = {
        e.id: Turns([(a, b, swap[who]) for a, b, who in e.reference]) for e in protocol.tests
    }
    enter(runs, protocol, "swapped", outputs=outputs)
    pair = compare(Store(runs), "swapped", "a")
    assert pair.wins["a"] == 8 and {each.a for each in pair.disagreements} == {0}
    assert "Ben is where Ana is listed" in pair.warnings[0]


def test_no_file_gets_another_formats_contents(bench, protocol, runs, tmp_path):
    paper = tmp_path / "paper.tex"
    paper.write_text("mine")
    assert ".html" in bench("compare", "a", "b", "-o", paper, code=1).stderr
    table = results_table(Store(runs), ["a"])
    for write in (
        lambda: table.save(paper, "csv"),
        lambda: write_page(paper, "Title", [table]),
        lambda: write_comparison(compare(Store(runs), "a", "b"), paper),
    ):
        with pytest.raises(InputError, match="end its name in"):
            write()
    assert paper.read_text() == "mine"
    assert table.save(tmp_path / "table.txt", "csv").read_text().startswith("System,")
