"""Fusion on simulated cues, and on the demo with its sound cut out."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from simulated_meetings import conversation, decisions, example_of, f_measure
from visdiar import Person, Unsupported, View, load_protocol
from visdiar.running import ready
from visdiar_baselines.fusion import system as fusion
from visdiar_baselines.fusion.descriptors import RATE
from visdiar_baselines.fusion.system import Fusion, FusionAv
from visdiar_baselines.fusion.trees import Trees

CUES = {}


def meeting(people, seed, steps=800):
    """Speakers' lips move, they gesture a little, and most people look at them."""
    rng = np.random.default_rng(seed)
    speaking = conversation(rng, steps, people)
    appeal = np.pad(4.0 * speaking, [(0, 0), (0, 4)])[:, None] - 99 * np.eye(people, people + 4)
    looks = (appeal + rng.gumbel(size=appeal.shape)).argmax(axis=2)
    example = example_of(speaking, RATE, f"m{people}-{seed}-{steps}")
    CUES[example.id] = {
        "lips": rng.normal(speaking, 0.6)[..., None],
        "motion": rng.normal(speaking[..., None], 2, (steps, people, 3)),
        "given gaze": np.eye(people + 4)[looks],
    }
    return example, speaking


def simulated_cues(recording, *_):
    """The columns of `CUES` are in the order of the names, whatever that of the recording."""
    order = [sorted(recording.names).index(name) for name in recording.names]
    cues = {name: signals[:, order] for name, signals in CUES[recording.id].items()}
    if "given gaze" in cues:
        cues["given gaze"] = cues["given gaze"][..., [*order, -4, -3, -2, -1]]
    return cues


@pytest.fixture(scope="class")
def simulated():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fusion, "read_cues", simulated_cues)
        system = Fusion()
        system.fit([meeting(people, 0)[0] for people in (3, 4, 5)])
        yield system


def found(system, example):
    return decisions(system.predict(example.recording), example.recording, RATE)


class TestSimulated:
    @pytest.mark.parametrize("people", [1, 2, 4, 8, 10])
    def test_any_group_size_with_silence_and_overlap(self, simulated, people):
        example, speaking = meeting(people, 1)
        ours = found(simulated, example)
        assert f_measure(speaking, ours) > 85
        assert set(ours.sum(axis=1)) >= set(speaking.sum(axis=1))

    def test_the_order_of_people_matters_neither_in_training_nor_in_testing(self, simulated):
        def listed(example, order):
            people = [Person(name, View(Path(f"{name}.mp4"))) for name in example.recording.names]
            recording = replace(example.recording, people=tuple(people[k] for k in order))
            return replace(example, recording=recording)

        def scores(order):
            system = Fusion()
            system.fit([listed(meeting(4, 9)[0], order)])
            return system.confidence(listed(meeting(4, 2)[0], order).recording).values

        assert (scores([2, 0, 3, 1]) == scores([0, 1, 2, 3])[:, [2, 0, 3, 1]]).all()

    def test_turns_scores_and_evidence_read_the_cues_once(self, simulated):
        recording = meeting(4, 10)[0].recording
        turns = simulated.predict(recording)
        del CUES[recording.id]
        assert (
            decisions(turns, recording, RATE) == (simulated.confidence(recording).values > 0.5)
        ).all()
        assert simulated.evidence(recording) == "lips, motion and given gaze"

    @pytest.mark.parametrize(
        ("lost", "left"), [("lips", "motion and given gaze"), ("given gaze", "lips and motion")]
    )
    def test_it_does_without_a_cue_that_it_was_trained_with(self, simulated, lost, left):
        example, speaking = meeting(4, 3)
        del CUES[example.id][lost]
        assert simulated.evidence(example.recording) == left
        assert f_measure(speaking, found(simulated, example)) > 85

    def test_nobody_speaks_after_every_camera_has_stopped(self, simulated):
        example, _ = meeting(4, 4)
        for signals in CUES[example.id].values():
            signals[400:] = np.nan
        ours = found(simulated, example)
        assert ours[:400].any() and not ours[400:].any()

    def test_a_single_step_is_a_recording_too(self, simulated):
        assert found(simulated, meeting(2, 5, steps=1)[0]).shape == (1, 2)

    def test_it_learns_from_part_of_a_large_set(self, simulated, monkeypatch):
        monkeypatch.setattr(fusion, "MOST_HOURS", 200 / 3600)
        system, (example, speaking) = Fusion(), meeting(4, 6)
        system.fit([meeting(4, 7, steps=4000)[0]])
        assert system.seeing.durations.turn_taking.counts.sum() == pytest.approx(800, abs=2)
        assert f_measure(speaking, found(system, example)) > 85

    def test_it_says_when_there_is_too_little_to_learn_from(self, simulated):
        example, _ = meeting(2, 8)
        with pytest.raises(Unsupported, match="too little"):
            Fusion().fit([replace(example, reference=example.reference.crop(0, 0))])


def test_its_trees_are_those_of_scikit_learn():
    from sklearn.ensemble import HistGradientBoostingClassifier

    rng = np.random.default_rng(0)
    # With no more values than bins, every release of scikit-learn draws the bins alike.
    rows = rng.integers(0, 30, (4000, 18)).astype(np.float32)
    labels = rows[:, 0] * rows[:, 1] / 30 + rows[:, 2:].mean(axis=1) + rng.normal(0, 4, 4000) > 25
    theirs = HistGradientBoostingClassifier(
        max_iter=50,
        learning_rate=0.12,
        max_leaf_nodes=20,
        min_samples_leaf=50,
        max_features=0.25,
        max_bins=32,
        early_stopping=False,
        random_state=3,
    )
    ours, theirs = (each.fit(rows[:3000], labels[:3000]) for each in (Trees(3), theirs))
    assert np.allclose(ours.decision_function(rows), theirs.decision_function(rows), atol=1e-4)


def test_where_the_sound_is_lost_it_follows_the_video():
    protocol = load_protocol("demo/meeting")
    inputs, fold = {"side", "audio"}, protocol.folds[0]

    def prepared(examples):
        recordings = ready(protocol, [each.recording.only(inputs) for each in examples], jobs=1)
        return [replace(e, recording=r) for e, r in zip(examples, recordings, strict=True)]

    train, test = prepared(fold.train), prepared(fold.test)
    both, video = FusionAv(), Fusion()
    both.fit(train)
    video.fit([replace(each, recording=each.recording.only({"side"})) for each in train])
    for example in test:
        recording = example.recording
        muted = replace(recording, audio=replace(recording.audio, silenced=((15.0, 45.0),)))
        heard = both.predict(muted)
        seen = video.predict(recording.only({"side"}))
        assert heard.crop(15.5, 44.5) == seen.crop(15.5, 44.5)
        assert heard.crop(0, 15) != seen.crop(0, 15)
        spoken = decisions(example.reference, recording, RATE)[60:180].any(axis=1)
        assert decisions(heard, recording, RATE)[60:180].any(axis=1)[spoken].mean() > 0.5
        assert both.evidence(muted) == "motion, head pose and room microphone"
