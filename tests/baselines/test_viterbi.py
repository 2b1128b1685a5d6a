"""Full's search against enumeration, and against Viterbi over the whole joint state space."""

from itertools import product

import numpy as np
import pytest

from visdiar_baselines.hung_ba.viterbi import Gaze, most_probable
from visdiar_baselines.inference.forward_backward import posteriors


def problem(seed, steps, people, targets, clarity=1.0, stickiness=0.0):
    """Random terms of equation 1, with two contexts."""
    rng, states = np.random.default_rng(seed), 2**people

    def chain(*shape):
        weights = rng.dirichlet(np.ones(shape[-1]), shape) + stickiness * np.eye(shape[-1])
        return weights / weights.sum(axis=-1, keepdims=True)

    looks = clarity * rng.normal(size=(steps, people, targets))
    looks[rng.random((steps, people)) < 0.15] = np.nan
    gaze = Gaze(chain(2, states, people, targets), looks)
    return rng.normal(size=(steps, states)), chain(2, states), rng.integers(2, size=steps), gaze


def joint_terms(likelihoods, transitions, context, gaze):
    """Equation 1 factor by factor: per step, the log weight of each pair of joint states."""
    steps, people, targets = gaze.likelihoods.shape
    joint = np.array(list(product(range(2**people), *[range(targets)] * people)))
    s, terms = joint[:, 0], np.zeros((steps, len(joint), len(joint)))
    for t in range(steps):
        terms[t] += likelihoods[t, s]
        if t:
            terms[t] += np.log(transitions[context[t], s[:, None], s])
        for k, f in enumerate(joint.T[1:]):
            if not np.isnan(gaze.likelihoods[t, k, 0]):
                terms[t] += gaze.likelihoods[t, k, f]
                if t and not np.isnan(gaze.likelihoods[t - 1, k, 0]):
                    terms[t] += np.log(gaze.transitions[context[t], s, k, f[:, None], f])
    return s, terms


def by_enumeration(*model):
    s, terms = joint_terms(*model)
    total = terms[0, 0]
    for term in terms[1:]:
        total = total[..., None] + term
    return s[list(np.unravel_index(total.argmax(), total.shape))]


def by_dense_viterbi(*model):
    s, terms = joint_terms(*model)
    best, pointers = terms[0, 0], []
    for term in terms[1:]:
        pointers.append((best[:, None] + term).argmax(axis=0))
        best = (best[:, None] + term).max(axis=0)
    path = [best.argmax()]
    for pointer in reversed(pointers):
        path.append(pointer[path[-1]])
    return s[path[::-1]]


@pytest.mark.parametrize(("steps", "people", "targets"), [(7, 1, 3), (5, 2, 2), (3, 3, 2)])
def test_it_finds_the_best_of_all_paths(steps, people, targets):
    for seed in range(15):
        model = problem(seed, steps, people, targets)
        assert most_probable(*model).tolist() == by_enumeration(*model).tolist()


@pytest.mark.parametrize("clarity", [0.3, 3.0])
def test_enough_survivors_make_it_exact_even_when_poses_say_little(clarity):
    for seed in range(4):
        model = problem(seed, 60, 3, 3, clarity, stickiness=3)
        assert most_probable(*model, survivors=200).tolist() == by_dense_viterbi(*model).tolist()


def test_the_default_number_of_survivors_loses_next_to_nothing():
    models = [problem(seed, 100, 3, 3, stickiness=3) for seed in range(5)]
    assert np.mean([most_probable(*each) == by_dense_viterbi(*each) for each in models]) > 0.99


def test_one_survivor_is_exact_with_given_gaze():
    *model, gaze = problem(0, 100, 3, 3)
    best = gaze.likelihoods.max(axis=2, keepdims=True)
    given = Gaze(gaze.transitions, np.where(gaze.likelihoods < best, -np.inf, 0 * best))
    assert (most_probable(*model, given, survivors=1) == by_dense_viterbi(*model, given)).all()


def test_gaze_that_is_never_seen_changes_nothing():
    *model, gaze = problem(0, 100, 2, 3)
    unseen = Gaze(gaze.transitions, gaze.likelihoods * np.nan)
    assert (most_probable(*model) == by_dense_viterbi(*model, unseen)).all()
    assert (most_probable(*model) == most_probable(*model, unseen)).all()


def test_with_given_gaze_the_probabilities_are_sums_over_all_paths():
    likelihoods, transitions, context, gaze = problem(0, 5, 2, 2)
    best = gaze.likelihoods.max(axis=2, keepdims=True)
    given = Gaze(gaze.transitions, np.where(gaze.likelihoods < best, -np.inf, 0 * best))
    s, terms = joint_terms(likelihoods, transitions, context, given)
    total = terms[0, 0]
    for term in terms[1:]:
        total = total[..., None] + term
    weights = np.exp(total) / np.exp(total).sum()
    true = [np.bincount(s, np.moveaxis(weights, t, 0).reshape(len(s), -1).sum(1)) for t in range(5)]
    found = posteriors(likelihoods + given.by_state(context), transitions, context)
    assert np.allclose(found, true)
