"""Scores are stored small and whole, and `verify` holds turns, thresholds and AP to them."""

import json
from dataclasses import replace

import numpy as np
import pytest

from random_turns import random_case
from toy_corpus import write_corpus
from visdiar import InputError, Scores, load_protocol, run
from visdiar.publishing import Declaration, submit, verify
from visdiar.publishing.pyannote_check import own_figures, stock_figures
from visdiar.results.score_archive import as_stored, read_archive, write_archive
from visdiar.scoring import tally_recording

TIMES, NAMES = np.arange(300) / 10, ["Signer 1", "B"]


@pytest.fixture
def enter(tmp_path, corpus):
    rng = np.random.default_rng(0)
    scores = {
        e.id: Scores(TIMES, e.reference.mask(TIMES, NAMES) + rng.normal(0, 0.6, (300, 2)), NAMES)
        for e in load_protocol(corpus).tests
    }
    options = {"name": "mine", "dataset": corpus, "results": tmp_path / "results"}
    return lambda **more: submit(scores, Declaration(["video"], named=True), **options, **more)


def faults(entry, **changes):
    stored = json.loads((file := entry.folder / "result.json").read_bytes())
    file.write_text(json.dumps({**stored, "method": stored["method"] | changes}))
    [verdict] = verify(entry.folder.parent).verdicts
    return " ".join(verdict.reasons)


def test_an_hour_of_scores_takes_under_four_bytes_each_and_comes_back(tmp_path):
    rng, times = np.random.default_rng(0), 900 + np.arange(90_000) / 25
    values = np.where(
        rng.random((90_000, 4)) < 0.01, [np.nan, np.inf, 0, 1], rng.random((90_000, 4))
    )
    scores = {"a": Scores(times, values, "ABCD"), "": Scores([], np.empty((0, 1)), ["Zoë\0"])}
    write_archive(tmp_path / "scores.npz", scores)
    assert (tmp_path / "scores.npz").stat().st_size < 4 * values.size
    back = read_archive(tmp_path / "scores.npz")
    assert np.array_equal(back["a"].times, times) and back[""].people == ("Zoë\0",)
    assert np.allclose(back["a"].values, values, rtol=2e-7, atol=0, equal_nan=True)


@pytest.mark.parametrize("values", [1 - np.logspace(-12, -8, 99), 1e9 + np.arange(99) / 7])
def test_scores_that_single_precision_would_merge_keep_their_order(tmp_path, values):
    write_archive(tmp_path / "a.npz", {"a": Scores(np.arange(99), values[:, None], "A")})
    assert np.array_equal(read_archive(tmp_path / "a.npz")["a"].values[:, 0], values)


def test_a_score_that_equals_a_threshold_does_not_come_to_exceed_it():
    values = np.arange(100)[:, None] / 100
    assert (as_stored(Scores(np.arange(100), values, "A")).values <= values).all()


@pytest.mark.parametrize("threshold", [None, 0.5])
def test_submitted_scores_verify_until_one_is_changed(enter, threshold):
    entry = enter(threshold=threshold)
    assert entry.result.average_precision == entry.result.total["ap"] > 60
    assert entry.result.curve[-1][0] == 100 and faults(entry) == ""
    scores = entry.scores()
    scores["talk1"] = Scores(scores["talk1"].times, -scores["talk1"].values, NAMES)
    write_archive(entry.folder / "scores.npz", scores)
    assert "other turns than are stored, in talk1" in faults(entry)
    assert "average_precision is stored as" in faults(entry)
    (entry.folder / "scores.npz").write_bytes(b"PK")
    assert "holds no stored scores" in faults(entry)
    (entry.folder / "scores.npz").unlink()
    assert "retrieval is stored as" in faults(entry)


def test_a_chosen_threshold_cannot_pass_for_a_fitted_one(enter):
    assert "thresholds.talk0.threshold is stored as 0.4" in faults(
        enter(threshold=0.4), threshold="fitted"
    )
    assert "differs by fold" in faults(enter(replace=True), threshold="stated")
    assert "smoothed with their future" in faults(enter(replace=True), latency=0.0)


def test_scores_are_withheld_with_the_outputs(enter):
    enter()
    entry = enter(keep_outputs=False, replace=True)
    assert entry.scores() is None and faults(entry) == "Its outputs are not stored."


def test_a_run_s_scores_verify_and_are_submitted_with_it(tmp_path):
    """The media is longer than the last row of scores, and only the run knows by how much."""
    (tmp_path / "graded.py").write_text(
        "import numpy as np, visdiar\n"
        "class Graded(visdiar.System):\n"
        "    def predict(self, recording):\n"
        "        values = np.random.default_rng(int(recording.id[1])).random((9, 2))\n"
        "        return visdiar.Scores(np.arange(9), values, recording.names)\n"
    )
    toy = write_corpus(tmp_path / "toy")
    result = run(f"{tmp_path}/graded.py:Graded", toy, results=tmp_path / "runs", jobs=1)
    [folder] = (tmp_path / "runs").glob("toy/graded-*")
    entry = submit(folder, results=tmp_path / "results")
    assert result.method.threshold == "fitted" and entry.result.total == result.total
    assert all(verify(tmp_path / each).passed(strict=True) for each in ("runs", "results"))


@pytest.mark.parametrize("scorer", ["pyannote", "dscore"])
def test_the_check_agrees_with_each_scorer_on_odd_cases(scorer):
    for seed in range(80):
        reference, output, scored, settings = random_case(seed)
        case, named = (reference, output, scored, replace(settings, scorer=scorer)), seed % 2 > 0
        own = own_figures(tally_recording(*case, named=named))
        stock = stock_figures(*case, named=named)
        assert len(stock) >= 13 and stock == pytest.approx({k: own[k] for k in stock}, abs=1e-4), (
            seed
        )


def test_ava_s_predictions_need_ava_s_labels(tmp_path, corpus):
    (file := tmp_path / "p.csv").write_text("film,900.0,0,0,1,1,SPEAKING_AUDIBLE,film_1,0.5\n")
    with pytest.raises(InputError, match="--dataset ava/val"):
        submit(file, Declaration(["video"]), name="x", dataset=corpus, results=tmp_path)
