"""`mhi-online` in batch and live, `mhi-unsupervised` and `any-motion`."""

import heapq
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from moving_blocks import SECONDS, TURNS, agreement, example, shared, video
from visdiar import InputError, Turns, Unsupported, View, frames
from visdiar_baselines.features.mhi import motion_energy
from visdiar_baselines.gebre.any_motion import AnyMotion
from visdiar_baselines.gebre.gesture_model import Gamma
from visdiar_baselines.gebre.mhi_online import MhiOnline
from visdiar_baselines.gebre.mhi_unsupervised import MhiUnsupervised
from visdiar_baselines.mhi_live import LiveMhi


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    return shared(tmp_path_factory.mktemp("pair") / "pair", fidget=0.01)


@pytest.fixture(scope="module")
def trained(pair):
    system = MhiOnline()
    system.fit([pair])
    return system


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    """Other rates and sizes than in training, a camera that stops early, and someone without."""
    folder = tmp_path_factory.mktemp("mixed")
    a = video(folder / "a", places={"A": 0.5}, rate=12.5, size=(64, 48), reach=0.3, fidget=0.02)
    b = video(folder / "b", places={"B": 0.5}, rate=59.94, seconds=14, reach=0.3, fidget=0.02)
    return example({"C": None, "A": View(a), "B": View(b)})


def test_gamma_fit_is_scipys():
    energy = np.random.default_rng(0).gamma(0.7, 0.03, 5000)
    fitted = Gamma.fit(np.r_[energy, np.zeros(5000)], np.ones(10_000))
    shape, _, scale = stats.gamma.fit(energy, floc=0)
    assert (fitted.shape, fitted.scale, fitted.still) == pytest.approx((shape, scale, 0.5), 0.015)


def test_probabilities_equal_equations_3_to_6(pair, trained):
    found = trained.confidence(pair.recording)
    for person, energies in enumerate(motion_energy(pair.recording, found.times).T):
        posterior, literal = np.array([0.5, 0.5]), []
        for z in energies:
            likelihood = [
                (1 - g.still) * stats.gamma.pdf(z, g.shape, scale=g.scale) if z else g.still
                for g in (trained.model.silent, trained.model.active)
            ]
            posterior = likelihood * (np.array([[0.9, 0.1], [0.1, 0.9]]) @ posterior)
            posterior /= posterior.sum()
            literal.append(posterior[1])
        assert found.values[:, person] == pytest.approx(literal, abs=1e-9)


def test_a_model_carries_over_to_other_cameras(trained, mixed):
    turns, times = trained.predict(mixed.recording), [2.5, 5.5, 11.5, 15.5]
    assert turns.mask(times, "ABC").tolist() == TURNS.mask(times, "ABC").tolist()
    assert turns.of("B")[1].max() <= 15


def test_all_who_tie_are_active(trained, tmp_path):
    turns = trained.predict(shared(tmp_path / "still").recording)
    assert turns.mask([0.5, 2.5], "AB").tolist() == [[True, True], [True, False]]


def test_training_needs_both_states(pair):
    with pytest.raises(Unsupported, match="both active and not"):
        MhiOnline().fit([replace(pair, reference=Turns())])


@pytest.mark.parametrize("start", [0, 2.31])
@pytest.mark.parametrize("kind", ["pair", "mixed"])
def test_live_equals_batch(request, trained, kind, start):
    recording = replace(request.getfixturevalue(kind).recording, start=start)
    views = recording.views()
    cameras = [[each.name for each in recording.people if each.video == view] for view in views]
    live, batch = LiveMhi(trained, cameras, start), trained.predict(recording)
    streams = [[(f.time, i, f) for f in frames(view, start)] for i, view in enumerate(views)]
    for time, camera, frame in heapq.merge(*streams):
        live.push(frame, camera)
        if len(views) == 1:
            decision = live.decide(time)
            assert decision.active == tuple(
                np.array(["A", "B"])[batch.mask([time + 1e-9], "AB")[0]]
            )
    assert live.turns(SECONDS) == batch
    assert len(batch) > 3


def test_live_needs_a_trained_system():
    with pytest.raises(InputError, match="not been trained"):
        LiveMhi(MhiOnline(), [["A"]])


def test_any_motion_lasts_as_long_as_the_energy_image(tmp_path):
    turns = AnyMotion().predict(shared(tmp_path / "pair").recording)
    assert np.array([each[:2] for each in turns]) == pytest.approx(
        np.array([(start, end + 1) for start, end, _ in TURNS]), abs=0.1
    )


def test_unsupervised_finds_turns_and_pauses(pair, mixed):
    for each in (pair, mixed):
        assert agreement(TURNS, MhiUnsupervised().predict(each.recording)) == 1


@pytest.mark.parametrize("turns", [Turns(), Turns([(0, SECONDS, "B")])], ids=["nobody", "always"])
@pytest.mark.parametrize("fidget", [0, 0.01])
def test_unsupervised_invents_no_turn_and_no_pause(tmp_path, turns, fidget):
    recording = shared(tmp_path / "pair", turns=turns, fidget=fidget * len(turns)).recording
    assert MhiUnsupervised().predict(recording) == turns


def test_unsupervised_finds_people_who_sit_to_one_side(tmp_path):
    aside = shared(tmp_path / "pair", places={"A": 0.1, "B": 0.35}, reach=0.05)
    assert agreement(TURNS, MhiUnsupervised().predict(aside.recording)) == 1
