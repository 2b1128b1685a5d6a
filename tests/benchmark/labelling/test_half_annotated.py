"""`bench diarize --dataset`, and the estimate that it gives."""

import json
from dataclasses import replace

import numpy as np
import pytest

from moving_blocks import TURNS, agreement, example, video
from visdiar import InputError, Turns
from visdiar.formats import read_elan, write_elan
from visdiar.labelling import Destination, count_turns, diarize_dataset
from visdiar.labelling.estimate import Trial, compare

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


def test_the_others_are_labelled_by_the_best_system(bench, tmp_path):
    corpus(tmp_path, "ab", "d")
    summary = json.loads(bench("diarize", "--dataset", ".", "-o", "out", "--json").stdout)
    candidates = summary["estimate"]["candidates"]
    assert sorted(candidates) == ["fusion", "mhi-unsupervised"]
    assert summary["labelled"]["d"]["system"] == min(candidates, key=candidates.get)
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["d.eaf"]
    assert agreement(TURNS, read_elan(tmp_path / "out/d.eaf")) > 0.9
    assert "Kept" in bench("diarize", "--dataset", ".", "-o", "out").stdout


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


def test_a_lucky_choice_does_not_flatter_the_estimate():
    """Each system is right on one group only, which no choice made on the other could know."""
    blank = example({"A": None, "B": None})
    examples = [replace(blank, recording=replace(blank.recording, id=g), group=g) for g in "xy"]
    trials = {"first": Trial({"x": TURNS}), "second": Trial({"y": TURNS})}
    _, estimate = compare(trials, examples)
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
