"""`bench diarize --dataset`, and the estimate that it gives."""

import json
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

from eaf_schema import assert_valid_eaf
from face_model import needs_face_model
from moving_blocks import TURNS, agreement, example, video
from visdiar import Fold, InputError, Turns
from visdiar.formats import read_elan, read_turns, write_elan, write_turns
from visdiar.labelling import Destination, count_turns, diarize_dataset, finish, sessions
from visdiar.labelling.estimate import Trial, compare
from visdiar.labelling.stretches import leave_one_stretch_out

EVERYWHERE = np.array([[0, np.inf]])


def corpus(folder, annotated, others, reference=TURNS):
    manifest = 'name = "blocks"\nmodality = "sign"\nspeech_only = true\n'
    for i, id in enumerate((*annotated, *others)):
        video(folder / f"{id}.mkv", fidget=0.01 + 0.001 * i)
        manifest += f'[[recording]]\nid = "{id}"\n'
        if id in annotated:
            write_elan(folder / f"{id}.eaf", reference)
            manifest += f'reference = "{id}.eaf"\n'
        for name in "AB":
            manifest += f'[[recording.person]]\nname = "{name}"\nvideo = "{id}.mkv"\n'
    (folder / "dataset.toml").write_text(manifest, encoding="utf-8")
    return folder


@needs_face_model
def test_the_others_are_labelled_by_the_best_system(bench, tmp_path):
    corpus(tmp_path, "ab", "d")
    summary = json.loads(bench("diarize", "--dataset", ".", "-o", "out", "--json").stdout)
    candidates = summary["estimate"]["candidates"]
    assert sorted(candidates) == ["fusion", "mhi-unsupervised"]
    assert summary["labelled"]["d"]["system"] == min(candidates, key=candidates.get)
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["d.eaf"]
    assert agreement(TURNS, read_elan(tmp_path / "out/d.eaf")) > 0.9
    assert "Kept" in bench("diarize", "--dataset", ".", "-o", "out").stdout


@needs_face_model
def test_the_estimate_scores_pauses(bench, tmp_path):
    # The last turn is not annotated, so a system that finds it is wrong in a pause.
    corpus(tmp_path, "a", "b", TURNS.crop(0, 13))
    done = bench("diarize", "--dataset", ".", "-o", "out")
    lines = [" ".join(line.split()) for line in done.stdout.splitlines()]
    assert {"Turns found 3 of 3", "Turns missed 0", "Spurious turns 1"} <= set(lines)
    assert "Nothing was trained" in done.stderr


def test_a_trained_system_is_never_estimated_on_its_own_training_data(tmp_path):
    to = Destination(tmp_path / "out")
    done = diarize_dataset(corpus(tmp_path, "a", "b"), to, system="mhi-online", jobs=1)
    assert list(done.labelled) == ["b"] and done.estimate is None
    assert "two annotated groups" in done.notes[0]


def test_nothing_to_label(tmp_path):
    with pytest.raises(InputError, match="nothing to label"):
        diarize_dataset(corpus(tmp_path, "a", ""), Destination(tmp_path))


LONG = Turns((a + 18 * i, b + 18 * i, name) for i in range(3) for a, b, name in TURNS)
"""Of 54 s, whose first third is `TURNS`."""


@pytest.fixture(scope="module")
def long(tmp_path_factory):
    return video(tmp_path_factory.mktemp("long") / "talk.mkv", LONG, seconds=54, fidget=0.01)


def begun_corpus(folder, long, reference, order="AB", scored="scored = [[0, 18]]"):
    people = ", ".join(f"{{name = '{name}', video = '{long}'}}" for name in order)
    (folder / "dataset.toml").write_text(
        f"name = 'begun'\nmodality = 'sign'\n[[recording]]\nid = 'talk'\n"
        f"reference = '{reference}'\n{scored}\nperson = [{people}]\n",
        encoding="utf-8",
    )
    return folder


def annotations(path, tiers):
    """Each annotation of these tiers, with its attributes, text and times."""
    root = ElementTree.parse(path).getroot()
    times = {slot.get("TIME_SLOT_ID"): slot.get("TIME_VALUE") for slot in root.iter("TIME_SLOT")}
    return [
        (tier.attrib, each.attrib, each[0].text, [times.get(id) for id in each.attrib.values()])
        for tier in root.iter("TIER")
        if tier.get("TIER_ID") in tiers
        for each in tier.iter("ALIGNABLE_ANNOTATION")
    ]


def added(path):
    return read_elan(path, {name: [f"{name} (visdiar)"] for name in "AB"})


@needs_face_model
def test_a_first_third_comes_back_complete(bench, tmp_path, long):
    write_elan(theirs := tmp_path / "talk.eaf", TURNS)
    before = theirs.read_bytes()
    begun_corpus(tmp_path, long, "talk.eaf")
    summary = json.loads(bench("diarize", "--dataset", ".", "--json").stdout)
    copy, estimate = tmp_path / "talk.finished.eaf", summary["estimate"]
    assert theirs.read_bytes() == before
    assert annotations(copy, "AB") == annotations(theirs, "AB") != []
    assert added(copy).starts.min() >= 18
    assert agreement(LONG, Turns([*TURNS, *added(copy)]), 54) > 0.95
    # Nobody is active for a third of the time, so no constant answer beats silence.
    assert (estimate["held_out"], estimate["chance"]) == ("stretches", 100)
    assert (
        estimate["error"] < 50 and estimate["beats_chance"] and "fusion" in estimate["candidates"]
    )
    assert_valid_eaf(copy)


def test_a_video_with_its_file_needs_no_seating(tmp_path, long):
    swapped = {"A": "B", "B": "A"}
    write_elan(tmp_path / "mine.eaf", TURNS.renamed(swapped))
    to = Destination(tmp_path / "out.eaf")
    done = finish(sessions(long, 2), tmp_path / "mine.eaf", to, system="mhi-online", jobs=1)
    speaking = np.array([20.5, 23.5, 47.5, 50.5])
    assert (added(to.output).mask(speaking, "BA") == LONG.mask(speaking, "AB")).all()
    assert done.estimate.held_out == "stretches" and not done.estimate.seating


def test_another_format_holds_both_and_wrong_seating_is_told(bench, tmp_path, long):
    write_turns(tmp_path / "mine.rttm", {"talk": TURNS})
    begun_corpus(tmp_path, long, "mine.rttm", order="BA", scored="")
    done = bench("diarize", "--dataset", ".", "-o", "all.rttm", "--system", "mhi-unsupervised")
    assert done.stdout.startswith("These labels are no better than chance")
    assert "A is where B is listed" in done.stderr
    (turns,) = read_turns(tmp_path / "all.rttm").values()
    assert turns.crop(0, 16) == TURNS and turns.ends.max() > 50


def test_held_out_stretches_are_hidden_from_training():
    whole = replace(example({"A": None, "B": None}), scored=np.array([[0.0, 5], [9, 16]]))
    times, tested = np.arange(0.05, 18, 0.1), 0
    for fold in leave_one_stretch_out([whole]):
        (train,), (test,) = fold.train, fold.test
        held = test.is_scored(times)
        assert held.sum() == 30 and (train.is_scored(times) == whole.is_scored(times) & ~held).all()
        assert not train.reference.mask(times[held], "AB").any()
        tested += held
    assert (tested == whole.is_scored(times)).all()


def test_chance_is_the_best_answer_that_never_changes():
    """Someone who is active for 16 of 18 s: saying so throughout is wrong by an eighth."""
    alone = example({"A": None, "B": None}, Turns([(0, 16, "A")]))
    folds = [Fold("all", (), (alone,))]
    for end, beats in ((14.5, True), (13.5, False)):
        _, estimate = compare({"it": Trial({alone: Turns([(0, end, "A")])})}, folds, [alone])
        assert (estimate.chance, estimate.beats_chance) == (12.5, beats)


def test_a_lucky_choice_does_not_flatter_the_estimate():
    """Each system is right on one group only, which no choice made on the other could know."""
    blank = example({"A": None, "B": None})
    x, y = (replace(blank, recording=replace(blank.recording, id=g), group=g) for g in "xy")
    trials = {"first": Trial({x: TURNS}), "second": Trial({y: TURNS})}
    _, estimate = compare(trials, [Fold("x", (y,), (x,)), Fold("y", (x,), (y,))], [x, y])
    assert estimate.candidates == {"first": 50, "second": 50}
    assert (estimate.error, estimate.turns.found, estimate.turns.missed) == (100, 0, 8)


def test_counts_equal_a_comparison_of_every_pair():
    random = np.random.default_rng(0)
    for _ in range(50):
        reference, output = (
            Turns(
                (start, start + random.uniform(0.2, 4), random.choice(["A", "B"]))
                for start in random.uniform(0, 20, random.integers(9))
            )
            for _ in range(2)
        )
        errors = [
            error
            for a, b, name in reference
            for c, d, label in output
            if name == label and min(b, d) - max(a, c) > max(b - a, d - c) / 2
            for error in (abs(a - c), abs(b - d))
        ]
        counts, found = count_turns(reference, output, EVERYWHERE), len(errors) // 2
        assert sorted(counts.boundary_errors) == sorted(errors)
        assert (counts.missed, counts.spurious) == (len(reference) - found, len(output) - found)


def test_turns_outside_the_scored_region_do_not_count():
    counts = count_turns(TURNS.crop(0, 8), TURNS, np.array([[0.0, 9.0]]))
    assert (counts.found, counts.spurious, counts.median_boundary_error) == (2, 0, 0)
