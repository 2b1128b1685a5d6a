"""Average precision by seconds and by AVA's frames, and references that cover people apart."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import average_precision_score, precision_recall_curve

from random_turns import example, random_turns
from visdiar import Fold, Protocol, Scores, Settings, Turns
from visdiar.scoring import (
    ava_average_precision,
    average_precision,
    confined,
    interval,
    paired_test,
    rates,
    tally_outputs,
)

TIMES = np.arange(300) / 10


def noisy(seed, noise=0.8):
    rng = np.random.default_rng(seed)
    reference = random_turns(rng, count=12, grid=0.1)
    values = reference.mask(TIMES + 0.05, "ABC") + rng.normal(0, noise, (300, 3))
    return Scores(TIMES, values.round(2), "ABC"), example(f"r{seed}", reference)


def tallied(pairs, scorer="pyannote", named=True):
    tests = tuple(each for _, each in pairs)
    protocol = Protocol("p", (Fold("f", (), tests),), settings=Settings(scorer=scorer))
    return tally_outputs(protocol, {}, {each.id: s for s, each in pairs}, named=named)


def monotone(truth, values):
    precision, recall, _ = precision_recall_curve(truth, values)
    return -100 * np.diff(recall) @ np.maximum.accumulate(precision)[:-1]


def test_by_seconds_it_is_scikit_learns():
    pairs = [noisy(seed) for seed in range(3)]
    truth = np.ravel([each.reference.mask(TIMES + 0.05, "ABC") for _, each in pairs])
    values = np.ravel([s.values for s, _ in pairs])
    expected = 100 * average_precision_score(truth, values)
    tallies, curve = tallied(pairs)
    assert average_precision(pairs, Settings()) == pytest.approx(expected)
    assert rates(tallies.values())["ap"] == pytest.approx(expected)
    anonymous = [(Scores(TIMES, s.values[:, ::-1], "xyz"), each) for s, each in pairs]
    assert average_precision(anonymous, Settings(), named=False) == pytest.approx(expected)
    points = 100 * np.column_stack(precision_recall_curve(truth, values)[1::-1])
    assert len(curve) > 90
    assert all(np.abs(points - point).max(axis=1).min() < 1e-3 for point in curve)


@pytest.mark.parametrize("named", [True, False])
def test_avas_counts_each_labelled_frame_once_with_monotone_precision(named):
    pairs, truth, values = [], [], []
    for scores, each in map(noisy, range(3)):
        # Frames of unequal length, and each person for a time of their own.
        frames = [(i, name) for j, name in enumerate("ABC") for i in range(40 * j, 200 + 40 * j)]
        covered = Turns((TIMES[i], TIMES[i] + 0.03 * (1 + i % 3), name) for i, name in frames)
        truth += [each.reference.mask([TIMES[i] + 0.01], name).item() for i, name in frames]
        values += [scores.values[i, "ABC".index(name)] for i, name in frames]
        scores = scores if named else Scores(TIMES, scores.values[:, ::-1], "xyz")
        pairs.append((scores, replace(each, covered=covered)))
    expected = monotone(truth, values)
    assert expected > 100 * average_precision_score(truth, values) + 0.05
    assert ava_average_precision(values, truth) == pytest.approx(expected)
    assert rates(tallied(pairs, "ava", named)[0].values())["ap"] == pytest.approx(expected)


def test_someone_who_is_active_throughout_takes_the_highest_scores():
    each = example("r", Turns([(0, 30, "A")]))
    for values in [[0, 5], [1, 4]], [[5, 0], [4, 1]]:
        assert (
            average_precision([(Scores([0, 9], values, "xy"), each)], Settings(), named=False)
            == 100
        )


def test_time_without_a_score_is_never_recalled():
    each = example("r", Turns([(0, 10, "A"), (10, 20, "B")]))
    assert average_precision([(Scores([0, 10], [[1], [0]], "A"), each)], Settings()) == 50
    assert average_precision([(Scores([], np.empty((0, 0)), []), each)], Settings()) == 0


def test_turns_count_as_scores_only_where_average_precision_ranks():
    each = example("r", Turns([(0, 10, "A"), (10, 20, "B")]))
    protocol, outputs = Protocol("p", (Fold("f", (), (each,)),)), {"r": Turns([(0, 20, "A")])}
    for metric, expected in ("der", None), ("ap", pytest.approx(100 * (1 / 2 + 1 / 3) / 2)):
        tallies, _ = tally_outputs(replace(protocol, metric=metric), outputs, named=True)
        assert rates(tallies.values())["ap"] == expected


@pytest.mark.parametrize("scorer", ["pyannote", "ava"])
def test_its_interval_is_as_wide_as_a_bootstrap_of_whole_recordings(scorer):
    pairs = [noisy(seed, noise=0.3 + seed % 4 / 4) for seed in range(30)]
    truth = np.array([each.reference.mask(TIMES + 0.05, "ABC") for _, each in pairs])
    values = np.array([s.values for s, _ in pairs])
    draws = np.random.default_rng(0).integers(30, size=(150, 30))
    spread = np.std([ava_average_precision(values[i].ravel(), truth[i].ravel()) for i in draws])
    result = {id: [each] for id, each in tallied(pairs, scorer)[0].items()}
    low, high = interval(result, "ap")
    assert (high - low) / 2 / 2.07 == pytest.approx(spread, rel=0.15)

    def against(changed):
        tallies, _ = tallied(
            [(Scores(TIMES, changed(s.values), "ABC"), e) for s, e in pairs], scorer
        )
        return paired_test(result, {id: [each] for id, each in tallies.items()}, "ap")

    assert against(np.exp).p_value == 1
    assert against(lambda values: np.roll(values, 2, axis=0)).p_value < 0.001


@pytest.mark.parametrize("labels", ["AB", "yx"])
def test_nobody_is_scored_outside_their_own_time(labels):
    each = example("r", Turns([(0, 8, "A"), (12, 20, "B")]), end=20)
    each = replace(each, covered=Turns([(0, 10, "A"), (10, 20, "B")]))
    output = Turns([(0, 14, labels[0]), (6, 20, labels[1])])
    named = labels == "AB"
    assert confined(each, output, named=named) == Turns([(0, 10, labels[0]), (10, 20, labels[1])])
    scores = Scores([0, 8, 10, 12], [[1, -9], [0, 2], [2, 0], [-9, 1]], labels)
    protocol = Protocol("p", (Fold("f", (), (each,)),))
    found = rates(tally_outputs(protocol, {"r": output}, {"r": scores}, named=named)[0].values())
    assert found["der"] == pytest.approx(25)
    assert found["ap"] == pytest.approx(100)
