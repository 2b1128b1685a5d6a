"""Fusion on simulated cues, and on the demo with its sound cut out."""

from dataclasses import replace

import numpy as np
import pytest

from simulated_meetings import conversation, decisions, example_of, f_measure
from visdiar import Unsupported, load_protocol
from visdiar.running import ready
from visdiar_baselines import fusion
from visdiar_baselines.fusion.descriptors import RATE
from visdiar_baselines.fusion.system import Fusion, FusionAv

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


@pytest.fixture(scope="class")
def simulated():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fusion, "read_cues", lambda recording, *_: CUES[recording.id])
        system = Fusion()
        system.fit([meeting(people, 0)[0] for people in (3, 4, 5)])
        yield system


def found(system, example):
    return decisions(system.predict(example.recording), example.recording, RATE)


class TestSimulated:
    @pytest.mark.parametrize("people", [1, 2, 4, 8])
    def test_any_group_size_with_silence_and_overlap(self, simulated, people):
        example, speaking = meeting(people, 1)
        ours = found(simulated, example)
        assert f_measure(speaking, ours) > 85
        assert set(ours.sum(axis=1)) >= set(speaking.sum(axis=1))

    def test_the_order_of_people_does_not_matter(self, simulated):
        example, order = meeting(4, 2)[0], [2, 0, 3, 1]
        before = simulated.confidence(example.recording).values
        cues = CUES[example.id] = {k: v[:, order] for k, v in CUES[example.id].items()}
        cues["given gaze"] = cues["given gaze"][..., [*order, 4, 5, 6, 7]]
        after = simulated.confidence(example.recording).values
        assert np.allclose(after, before[:, order], atol=0.01)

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

    def test_refusals_give_their_cause(self, simulated):
        with pytest.raises(Unsupported, match="9 people, and the limit is 8"):
            simulated.predict(meeting(9, 0)[0].recording)
        example, _ = meeting(2, 8)
        with pytest.raises(Unsupported, match="too little"):
            Fusion().fit([replace(example, reference=example.reference.crop(0, 0))])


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


def test_lips_count_among_the_weights_only_when_they_are_read(tmp_path, monkeypatch):
    assert list(Fusion(lips=False).weights()) == []
    monkeypatch.setenv("VISDIAR_MODELS", str(tmp_path))
    recording = load_protocol("demo/meeting").tests[0].recording
    assert list(Fusion().weights()) == []
    assert list(Fusion().features(recording)) == list(Fusion(lips=False).features(recording))
