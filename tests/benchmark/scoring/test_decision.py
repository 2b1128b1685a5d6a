"""From scores to turns."""

import numpy as np
import pytest

from random_turns import example, random_turns
from visdiar import InputError, Protocol, Scores, Settings, Turns, leave_one_group_out
from visdiar.scoring import Decision, decide, fit_decision, rates, tally_recording

TIMES = np.arange(300) / 10


def noisy(seed, noise=0.8, labels="ABC", grid=None):
    """Scores on eight levels, so that a test can try every threshold."""
    rng = np.random.default_rng(seed)
    reference = random_turns(rng, count=12, grid=grid)
    values = reference.mask(TIMES + 0.05, "ABC") + rng.normal(0, noise, (300, 3))
    return Scores(TIMES, np.round(2 * values).clip(-2, 5), labels), example(f"r{seed}", reference)


def loss(decision, pairs, settings, metric, named):
    tallies = [
        tally_recording(e.reference, decision.apply(s, 30), e.scored, settings, named=named)
        for s, e in pairs
    ]
    return rates(tallies)[metric] * (1 if metric == "der" else -1)


@pytest.mark.parametrize("settings", [Settings(), Settings(0.13, speech_only=True)], ids=str)
@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize("metric", ["der", "f", "mean_f"])
def test_no_threshold_beats_the_fitted_one(metric, named, settings):
    pairs = [noisy(seed, labels="ABC" if named else "zxy") for seed in range(2)]
    fitted = fit_decision(pairs, settings, metric, named=named, latency=None)
    rivals = [
        Decision(threshold, half, half)
        for threshold in np.arange(-0.5, 3, 0.25) + 0.01
        for half in (0, fitted.ahead)
    ]
    least = min(loss(each, pairs, settings, metric, named) for each in rivals)
    assert fitted.ahead > 0
    assert loss(fitted, pairs, settings, metric, named) <= least + 1e-9


def test_clean_scores_are_left_unsmoothed_and_come_out_exact():
    scores, each = noisy(0, noise=0, grid=0.5)
    fitted = fit_decision([(scores, each)], Settings(), "der", named=True, latency=None)
    assert fitted == Decision(1.0)
    assert loss(fitted, [(scores, each)], Settings(), "der", True) == 0


@pytest.mark.parametrize("latency", [0.0, 2.0])
def test_an_online_decision_never_looks_ahead(latency):
    scores, each = noisy(0, noise=1.2)
    fitted = fit_decision([(scores, each)], Settings(), "der", named=True, latency=latency)
    assert fitted.behind > 0
    for cut in 31, 150, 222:
        past = Scores(TIMES[:cut], scores.values[:cut], "ABC")
        assert fitted.apply(past, TIMES[cut]) == fitted.apply(scores, 30).crop(0, TIMES[cut])


def test_no_opinion_is_never_active_and_infinities_stay_local():
    values = np.array([[1, np.nan, 1, -np.inf, 1, 0, 0, 0, np.inf]]).T
    turns = Decision(0.6, 1, 0).apply(Scores(np.arange(9), values, "A"), np.inf)
    assert turns == Turns([(0, 1, "A"), (2, 3, "A"), (4, 5, "A"), (8, 9, "A")])


def test_scores_outside_the_scored_time_fit_nothing():
    scores, each = noisy(0)
    late = Scores(TIMES + 1000, scores.values, "ABC")
    with pytest.raises(InputError, match="media's clock"):
        fit_decision([(late, each)], Settings(), "der", named=True, latency=None)


def test_each_fold_is_decided_without_its_own_test_recordings():
    pairs = {each.id: (scores, each) for scores, each in map(noisy, range(3))}
    protocol = Protocol("p", leave_one_group_out([each for _, each in pairs.values()]))
    options = {"named": True, "latency": None}
    found = decide(protocol, protocol.folds, lambda _, each: pairs[each.id][0], **options)
    for id, (scores, _) in pairs.items():
        others = [pair for key, pair in pairs.items() if key != id]
        assert found.decisions[id] == fit_decision(others, Settings(), "der", **options)
        assert found.turns[id] == found.decisions[id].apply(scores, 30)

    def lone(_, each):
        return pairs["r0"][0] if each.id == "r0" else None

    found = decide(protocol, protocol.folds, lone, **options)
    assert ([fold.name for fold in found.undecided], found.turns) == (["r0"], {})
    found = decide(protocol, protocol.folds, lone, threshold=1.0, **options)
    assert found.turns == {"r0": Decision(1.0).apply(pairs["r0"][0], 30)}
