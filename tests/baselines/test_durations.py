"""The turn-taking model of `fusion`."""

from itertools import product

import numpy as np

from simulated_meetings import conversation
from visdiar_baselines.fusion.durations import AGES, Durations
from visdiar_baselines.inference.turn_taking import joint_states


def learnt(speaking):
    model = Durations(4.0)
    model.add(speaking, np.ones(len(speaking), bool))
    return model


def test_the_posterior_is_the_sum_over_all_paths():
    rng = np.random.default_rng(0)
    model, states = learnt(conversation(rng, 2000, 3, turn=4)), joint_states(2, 2)
    matrix, speakers = model.transitions(states), np.tile(states, (len(AGES), 1))
    assert np.allclose(matrix.sum(axis=1), 1)
    odds = rng.normal(0, 2, (4, 2))
    paths = np.array(list(product(range(len(matrix)), repeat=len(odds))))
    weights = matrix[paths[:, :-1], paths[:, 1:]].prod(axis=1)
    weights *= np.exp((speakers[paths] * odds).sum(axis=(1, 2)))
    expected = np.tensordot(weights / weights.sum(), speakers[paths], 1)
    assert np.allclose(model.posterior(odds), expected)


def test_it_knows_how_long_turns_last():
    """Both groups speak half the time and change equally often. Only one has brief turns."""
    even = learnt(np.tile(np.repeat([True, False], [40, 40]), 100)[:, None])
    mixed = learnt(np.tile(np.repeat([True, False, True, False], [2, 40, 78, 40]), 50)[:, None])
    blip = np.repeat([-2.0, 3.5, -2.0], [30, 2, 30])[:, None]
    assert even.posterior(blip)[30, 0] < 0.5 < mixed.posterior(blip)[30, 0]


def test_overwhelming_evidence_for_everyone_stays_finite():
    model = learnt(conversation(np.random.default_rng(0), 2000, 2))
    odds = 1000.0 * np.random.default_rng(1).choice([-1, 1], (200, 8))
    posterior = model.posterior(odds)
    assert np.isfinite(posterior).all() and (posterior[odds < 0] < 1e-6).all()
