"""Full and HMM on data sampled from their own model."""

from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from simulated_meetings import conversation, decisions, example_of, f_measure, given
from visdiar import GAZE_OBJECTS, SCREEN, TABLE, Person, Track, Turns, View
from visdiar_baselines.hung_ba import full, gaze_evidence
from visdiar_baselines.hung_ba.full import Full
from visdiar_baselines.hung_ba.gaze_dynamics import KINDS, STAY, Attention, targets
from visdiar_baselines.hung_ba.hmm import Hmm
from visdiar_baselines.hung_ba.pose_models import PoseModels
from visdiar_baselines.inference.turn_taking import LEVELS, TurnTaking, joint_states

RATE = 25
SLIDE_AGES = {1: 2.0, 4: np.inf}
"""An age in each of two contexts."""


def true_model():
    """Turns end sooner after a new slide. Gaze then seeks the screen, and always the speaker."""
    turn_taking, attention = TurnTaking(Full.contexts), Attention(Full.contexts)
    for context, ending in [(1, 0.1), (4, 0.02)]:
        counts = turn_taking.counts[context].reshape(LEVELS, LEVELS, LEVELS)
        counts[:, 0, 0], counts[:, 1, 1] = 1, 0.02
        counts[:, 1, 0] = ending * np.arange(LEVELS) ** 2
        counts[:, 0, 1] = [0.1, 0.01, 0.002, 0.001, 0]
        counts = attention.counts[context].reshape(2, 3, KINDS, KINDS + 1)
        counts[...] = [0.02, 0.3, 0.03, 0.3 if context == 1 else 0.03, 0.02, 0.02, 1]
        counts[1, :, :, 0], counts[:, :, 1, STAY] = 0.3, 4
    turn_taking.counts *= 1e9
    attention.counts *= 1e9
    return turn_taking, attention


def sample(people, steps, seed):
    """A meeting drawn from equation 1, with labels, and what its cameras would measure."""
    rng, states = np.random.default_rng(seed), joint_states(people, people)
    turn_taking, attention = true_model()
    changes = turn_taking.transitions(states).cumsum(-1)
    shifts = np.array([attention.transitions(states, k) for k in range(people)]).cumsum(-1)
    context = np.where(np.arange(steps) // 200 % 2, 1, 4)
    s, f, everyone = np.zeros(steps, int), np.zeros((steps, people), int), np.arange(people)
    for t, draw in enumerate(rng.random((steps - 1, 1 + people)), 1):
        s[t] = (changes[context[t], s[t - 1]] < draw[0]).sum()
        f[t] = (shifts[everyone, context[t], s[t], f[t - 1]] < draw[1:, None]).sum(axis=1)

    side, means = View(Path("side")), np.linspace([-60, -10], [60, 10], people + 3)
    seated = [Person(f"P{k}", side=side, seat=(k, 0, 1)) for k in everyone]
    example = example_of(states[s], RATE, f"m{seed}", seated, screen=View(Path("screen")))
    names, edges = example.recording.names, example.recording.edges(RATE)
    labels = {
        name: Turns.from_mask(edges, np.eye(people + 3)[f[:, k]], targets(names, k))
        for k, name in enumerate(names)
    }
    return SimpleNamespace(
        example=replace(example, gaze=labels),
        speaking=states[s],
        activity=rng.gamma(2 + states[s]),
        means=means,
        pose=means[f] + rng.normal(0, [8, 5], (steps, people, 2)),
        age=np.vectorize(SLIDE_AGES.get)(context),
    )


@pytest.fixture(scope="module")
def world():
    """Meetings by id, which stand in for the features; and a system trained on the first."""
    meetings = {"m0": sample(4, 60_000, 0), **{f"m{n}": sample(n, 2000, n) for n in range(1, 8)}}

    def trained(system=Full, on=meetings["m0"].example, **parameters):
        activities = {id: each.activity for id, each in meetings.items()}
        made = given(system, activities, rate=RATE, window=0, **parameters)
        made.fit([on])
        return made

    def age(recording, times):
        return meetings[recording.id].age if recording.screen else times * np.nan

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(gaze_evidence, "head_pose", lambda recording, _: meetings[recording.id].pose)
        patch.setattr(full, "slide_age", age)
        yield SimpleNamespace(meetings=meetings, trained=trained, full=trained())


def with_people(recording, **changes):
    return replace(recording, people=tuple(replace(p, **changes) for p in recording.people))


def with_given_gaze(example):
    people = tuple(replace(p, gaze=example.gaze[p.name]) for p in example.recording.people)
    return replace(example.recording, people=people)


def score(system, meeting, recording=None):
    recording = recording or meeting.example.recording
    return f_measure(meeting.speaking, decisions(system.predict(recording), recording, RATE))


def test_it_recovers_both_factors_of_equation_2(world):
    turn_taking, attention = true_model()
    common, states = slice(5), joint_states(4, 4)  # Silence, and each person alone.
    true, learnt = (
        m.transitions(states)[[1, 4], common] for m in (turn_taking, world.full.turn_taking)
    )
    assert np.abs(true - learnt).max() < 0.02 < np.abs(true[0] - true[1]).max() / 2
    for k in (0, 3):
        true, learnt = (
            m.transitions(states, k)[[1, 4], common] for m in (attention, world.full.attention)
        )
        assert np.abs(true - learnt).mean() < 0.004 and np.abs(true - learnt).max() < 0.08


def test_it_recovers_the_observation_models(world):
    meeting = world.meetings["m0"]
    for k in range(4):
        means, covariances = world.full.poses.gaussians(meeting.example.recording, k, np.zeros(2))
        assert np.allclose(means, meeting.means, atol=1.5)
        assert np.allclose(np.sqrt(covariances.diagonal(0, 1, 2)), [8, 5], rtol=0.2)
    # The densities of gamma(3) and gamma(2) stand in the ratio m / 2.
    motion = np.linspace(0.6, 5, 20)
    learnt = world.full.histograms.log_odds(motion / meeting.activity.mean())
    assert np.allclose(learnt, np.log(motion / 2), atol=0.15)


@pytest.mark.parametrize(("metres", "known"), [(0.2, True), (0.6, False)])
def test_a_chair_that_has_moved_a_little_is_the_same_seat(world, metres, known):
    recording = world.meetings["m4"].example.recording
    people = tuple(replace(p, seat=(p.seat[0], metres, 1)) for p in recording.people)
    assert ("head pose" in world.full.evidence(replace(recording, people=people))) == known


def test_transitions_mean_what_they_say():
    """Counted by hand: of five steps that one person speaks, one ends in a change of speaker."""
    speaking = np.tile(np.repeat(np.eye(3, dtype=bool), 5, axis=0), (400, 1))
    context, scored = np.zeros(len(speaking), int), np.ones(len(speaking), bool)
    joint, apart = TurnTaking(1), TurnTaking(1, joint=False)
    joint.add(speaking, context, scored)
    apart.add(speaking, context, scored)
    assert np.allclose(joint.transitions(joint_states(3, 1))[0, 1], [0, 0.8, 0.1, 0.1], atol=0.002)
    assert np.allclose(joint.transitions(joint_states(2, 2))[0, 1], [0, 0.8, 0.2, 0], atol=0.002)
    alone = [0.2 * 0.9, 0.8 * 0.9, 0.2 * 0.1, 0.8 * 0.1]
    assert np.allclose(apart.transitions(joint_states(2, 2))[0, 1], alone, atol=0.002)


def test_each_term_counts_and_is_named(world):
    meeting = world.meetings["m4"]
    recording, complete = meeting.example.recording, score(world.full, meeting)
    assert complete > 85
    assert world.full.evidence(recording) == "maxhh, head pose and slides"
    for term, evidence in [
        ("motion", "head pose and slides"),
        ("gaze", "maxhh and slides"),
        ("slides", "maxhh and head pose"),
    ]:
        reduced = world.trained(**{term: False})
        assert reduced.evidence(recording) == evidence
        assert reduced.predict(recording) != world.full.predict(recording)
        assert term == "slides" or score(reduced, meeting) < complete - 1


def test_without_seats_or_screen_it_is_the_hmm(world):
    bare = replace(with_people(world.meetings["m4"].example.recording, seat=None), screen=None)
    assert world.full.evidence(bare) == "maxhh only"
    assert world.full.predict(bare) == world.trained(Hmm).predict(bare)


@pytest.mark.parametrize("people", [1, 2, 3, 5, 6])
def test_a_model_of_four_serves_other_groups(world, people):
    meeting = world.meetings[f"m{people}"]
    recording = with_given_gaze(meeting.example)
    assert world.full.evidence(recording) == "maxhh, given gaze and slides"
    assert score(world.full, meeting, recording) > (75 if people > 1 else 60)


@pytest.mark.parametrize(("people", "at_once"), [(7, 2), (27, 2), (40, 1)])
def test_a_crowd_is_decoded_with_few_speaking_at_once(people, at_once):
    rng, cast = np.random.default_rng(people), [Person(f"P{k:02}") for k in range(people)]
    speaking = {"few": conversation(rng, 4000, 4, 50), "many": conversation(rng, 600, people, 50)}
    activity = {id: rng.gamma(2 + 8 * each) for id, each in speaking.items()}
    system = given(Hmm, activity, rate=RATE, window=0)
    system.fit([example_of(speaking["few"], RATE, "few")])
    recording = example_of(speaking["many"], RATE, "many", cast).recording
    found = decisions(system.predict(recording), recording, RATE)
    assert found.sum(axis=1).max() == at_once and f_measure(speaking["many"], found) > 75


def test_nobody_speaks_while_the_view_that_follows_them_has_lost_them():
    """Without a camera of their own, the one who is unseen would take the others' pauses."""
    rng, track = np.random.default_rng(0), Track(np.zeros(1), np.ones((1, 4)))
    speaking = np.repeat(np.eye(3, dtype=bool)[rng.integers(3, size=60)], 50, axis=0)
    activity = {"seen": rng.gamma(2 + 8 * speaking)}
    activity["lost"] = np.where([True, False, False], np.nan, activity["seen"])
    system = given(Hmm, activity, rate=RATE, window=0)
    system.fit([example_of(speaking, RATE, "seen")])
    for followed in (None, track):
        cast = [Person(f"P{k}", View(Path("a"), track=followed)) for k in range(3)]
        recording = example_of(speaking, RATE, "lost", cast).recording
        assert ("P0" in system.predict(recording).people) == (followed is None)


def test_its_scores_are_probabilities_that_gaze_sharpens(world):
    meeting, errors = world.meetings["m4"], []
    plain = meeting.example.recording
    for recording in with_people(plain, seat=None), plain, with_given_gaze(meeting.example):
        scores = world.full.confidence(recording).values
        errors.append(np.square(scores - meeting.speaking).mean())
        for sure in scores > 0.9, scores < 0.1:
            assert meeting.speaking[sure].mean() == pytest.approx(scores[sure].mean(), abs=0.04)
    assert errors[0] > max(errors[1:])


def test_nothing_is_inferred_twice(world, monkeypatch):
    recording, calls = world.meetings["m4"].example.recording, []
    monkeypatch.setattr(full, "slide_age", lambda _, times: calls.append(1) or times * np.nan)
    for method in "predict", "confidence", "evidence":
        getattr(world.full, method)(recording)
    assert len(calls) == 1
    world.full.confidence(replace(recording, screen=None))
    assert len(calls) == 2


def test_gaze_finds_a_speaker_without_a_camera_and_nobody_speaks_unseen(world, monkeypatch):
    meeting = world.meetings["m4"]
    for name in ("activity", "pose"):
        lost = getattr(meeting, name).copy()
        lost[:, 0] = lost[1800:] = np.nan
        monkeypatch.setattr(meeting, name, lost)
    recording = meeting.example.recording
    found = decisions(world.trained().predict(recording), recording, RATE)
    assert f_measure(meeting.speaking[:1800, 0], found[:1800, 0]) > 75
    assert not found[1800:].any()


def test_without_labels_pose_needs_the_camera_s_place(world):
    unlabelled = replace(world.meetings["m4"].example, gaze={})
    assert world.trained(on=unlabelled).evidence(unlabelled.recording) == "maxhh and slides"
    placed = with_people(unlabelled.recording, side=View(Path("side"), position=(0, 3, 1)))
    system = world.trained(on=replace(unlabelled, recording=placed))
    assert system.evidence(placed) == "maxhh, head pose and slides"


def test_predicted_poses_follow_the_room():
    """A faces the camera and B. C sits 45° to A's left, which is the picture's right."""
    view = View(Path("a"), position=(0, 1, 1))
    seats = {"A": (0, 0, 1), "B": (0, 2, 1), "C": (-2, 2, 1), "D": (2, 2, 1)}
    people = [Person(name, view, seat=seat) for name, seat in seats.items()]
    places = {TABLE: (0, 1, 0), SCREEN: (3, 0, 1)}
    recording = example_of(np.zeros((1, 4), bool), 1, people=people, landmarks=places).recording
    means, covariances = PoseModels().gaussians(recording, 0, np.array([17.0, 10.0]))
    assert np.allclose(means.mean(axis=0), [17, 10])
    assert np.allclose(means[:5] - means[0], [[0, 0], [22.5, 0], [-22.5, 0], [0, -22.5], [-45, 0]])
    assert len(means) == 3 + len(GAZE_OBJECTS) and covariances[-1, 0, 0] > covariances[0, 0, 0]


@pytest.mark.parametrize("level", [0.0, np.nan])
def test_training_on_stillness_or_silence_gives_no_speech(level):
    speaking = conversation(np.random.default_rng(0), 500, 2)
    for truth, activity in [
        (speaking, np.full((500, 2), level)),
        (speaking & False, 1.0 + speaking),
    ]:
        example, system = example_of(truth, RATE), given(Hmm, {"m": activity})
        system.fit([example])
        assert len(system.predict(example.recording)) == 0


def test_the_order_of_people_breaks_no_tie():
    """Someone always speaks, the first is still, and the cameras of the other two have failed."""
    speaking = np.tile(np.repeat(np.eye(3, dtype=bool), 50, axis=0), (10, 1))
    tied = np.tile([0.0, np.nan, np.nan], (1500, 1))
    system = given(Hmm, {"m": 9.0 * speaking, "tied": tied}, rate=RATE, window=0)
    system.fit([example_of(speaking, RATE)])
    recording = example_of(speaking, RATE, "tied").recording
    first, second, third = recording.people
    turns = system.predict(recording)
    assert turns.people in (("P1",), ("P2",))
    assert turns == system.predict(replace(recording, people=(first, third, second)))
