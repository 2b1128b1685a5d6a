"""HighSus against Algorithm 1 as printed."""

from dataclasses import replace

import numpy as np
import pytest

from simulated_meetings import decisions, example_of, given
from visdiar_baselines.hung_ba.highsus import HighSus, HighSusOnline


def run(system, activity):
    recording = example_of(np.zeros(activity.shape, bool), 25).recording
    return decisions(given(system, {"m": activity}, window=0.8).predict(recording), recording, 25)


def algorithm_1(window):
    votes = [0] * window.shape[1]
    for frame in window:
        votes[np.argmax(frame)] += 1
    return max(range(len(votes)), key=lambda i: (votes[i], window[:, i].sum()))


@pytest.mark.parametrize("people", [1, 2, 4, 9])
def test_it_is_algorithm_1(people):
    rng = np.random.default_rng(people)
    activity = rng.gamma(1, size=(400, people)) * rng.uniform(1, 50, people)
    normalised = activity / activity.max(axis=0)
    expected = [algorithm_1(normalised[max(t - 10, 0) : t + 11]) for t in range(400)]
    assert (run(HighSus, activity) == np.eye(people, dtype=bool)[expected]).all()


@pytest.mark.parametrize("system", [HighSus, HighSusOnline])
def test_stillness_and_missing_cameras_elect_nobody(system):
    activity = np.zeros((200, 3))
    activity[:, 0], activity[:50, 2], activity[150:] = np.nan, 1, np.nan
    found = run(system, activity)
    assert found[:50, 2].all() and not found[:, :2].any() and not found[75:].any()


@pytest.mark.parametrize("system", [HighSus, HighSusOnline])
def test_the_order_of_people_does_not_decide_ties(system):
    activity = np.random.default_rng(0).gamma(1, size=(400, 4))
    assert (run(system, activity) == run(system, activity[:, ::-1])[:, ::-1]).all()


def test_only_the_online_variant_is_unmoved_by_the_future():
    activity = np.random.default_rng(0).gamma(1, size=(400, 4))
    activity[-1, 0] = 1000
    assert (run(HighSusOnline, activity)[:201] == run(HighSusOnline, activity[:201])).all()
    assert (run(HighSus, activity)[:150] != run(HighSus, activity[:201])[:150]).any()
    assert (HighSusOnline().latency, HighSus().latency) == (0, None)


def test_a_window_of_a_meeting_keeps_the_meeting_s_clock():
    recording = replace(example_of(np.zeros((50, 1), bool), 25).recording, start=600, end=602)
    assert list(given(HighSus, {"m": np.ones((50, 1))}).predict(recording)) == [(600, 602, "P0")]
