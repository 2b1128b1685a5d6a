"""`lips-neural`, and the network as a cue of `fusion`, on real faces."""

import wave
from dataclasses import replace

import numpy as np
import pytest

from grid_conversations import FACES, film, head, in_a_row
from visdiar import Example, Microphone, Person, Recording, Turns, View, load_protocol
from visdiar_baselines.finder import FaceFinder
from visdiar_baselines.fusion.system import Fusion
from visdiar_baselines.neural.lips_neural import LipsNeural, LipsNeuralAv
from visdiar_baselines.neural.lr_asd import LrAsdVisual

pytest.importorskip("torch", reason="needs the extra `neural`")


@pytest.fixture(autouse=True)
def models(real_data, monkeypatch):
    monkeypatch.setenv("VISDIAR_MODELS", str(real_data / "models"))


def found(path, names, seconds):
    view = View(path, people=tuple(names))
    tracks = FaceFinder().find(view, 0, seconds)
    people = (Person(name, view, track=track) for name, track in zip(names, tracks, strict=True))
    return Recording(path.stem, tuple(people), end=seconds)


def shares(turns, names, start, end):
    return turns.mask(np.linspace(start, end, 50), names).mean(axis=0)


@pytest.fixture(scope="module")
def conversation(real_data, tmp_path_factory):
    """Three seconds each of A, of both, of B and of nobody."""
    a, b = (head(real_data, face, 0.5) for face in FACES[1:3])
    films = [a.speaking(6) + a.listening(6), b.listening(3) + b.speaking(6) + b.listening(3)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VISDIAR_MODELS", str(real_data / "models"))
        return found(film(tmp_path_factory.mktemp("talk") / "a.mp4", in_a_row(films)), "AB", 12)


def test_turns_overlap_and_silence(conversation):
    turns = LipsNeural().predict(conversation)
    for start, truth in (0, [1, 0]), (3, [1, 1]), (6, [0, 1]), (9, [0, 0]):
        assert shares(turns, "AB", start + 0.3, start + 2.7) == pytest.approx(truth, abs=0.1)


@pytest.mark.parametrize("first", [0, 4, 6, 8])
def test_a_clip_of_one_second(real_data, tmp_path, first):
    a, b = (head(real_data, face, 0.5) for face in FACES[first : first + 2])
    path = film(tmp_path / "a.mp4", in_a_row([a.speaking(1), b.listening(1)]))
    turns = LipsNeural().predict(found(path, "AB", 1))
    assert shares(turns, "AB", 0.01, 0.99) == pytest.approx([1, 0], abs=0.2)


def test_weak_evidence_beside_a_speaker_is_not_speech(monkeypatch):
    """As of a listener who smiles. The same evidence counts when nobody else speaks."""
    activity = np.column_stack([np.repeat([0.8, 0.3], 75), np.full(150, 0.62)])
    monkeypatch.setattr(LipsNeural, "activity", lambda *_: activity)
    turns = LipsNeural().predict(Recording("a", (Person("A"), Person("B")), end=12))
    assert shares(turns, "AB", 0, 5.5).tolist() == [1, 0]
    assert shares(turns, "AB", 7, 11.9).tolist() == [0, 1]


def test_sound_counts_unless_it_is_absent_or_digital_silence(real_data, tmp_path):
    clip = real_data / "clips" / "grid" / f"{FACES[5]}.mpg"
    seen = found(clip, "A", 3)

    def scores(system, audio):
        return system.confidence(replace(seen, audio=audio)).values

    assert (
        np.abs(scores(LipsNeuralAv(), Microphone(clip)) - scores(LipsNeural(), None)).max() > 0.02
    )
    with wave.open(str(tmp_path / "silent.wav"), "w") as file:
        file.setparams((1, 2, 16_000, 0, "NONE", ""))
        file.writeframes(bytes(2 * 48_000))
    for audio in None, Microphone(tmp_path / "silent.wav"):
        assert (scores(LipsNeuralAv(), audio) == scores(LipsNeural(), None)).all()


def test_on_a_real_meeting_it_beats_the_authors_rule(real_data):
    [example] = load_protocol(str(real_data / "excerpts" / "is1002b-four")).tests
    people = [
        replace(each, track=FaceFinder().find(each.video, 90, 119.8)[0])
        for each in example.recording.people[:2]
    ]
    recording = replace(example.recording, people=tuple(people), start=90.0, end=119.8)
    times = np.arange(90, 119.8, 0.01)
    truth = example.reference.mask(times, recording.names)
    ours, theirs = (
        (system.predict(recording).mask(times, recording.names) != truth).sum() / truth.sum()
        for system in (LipsNeural(), LrAsdVisual())
    )
    assert ours < 0.6 * theirs


def test_fusion_learns_from_the_network_and_the_hands(conversation):
    reference = Turns([(0, 6, "A"), (3, 9, "B")])
    system = Fusion(lips=False, network=True)
    system.fit([Example(conversation, reference, np.array([[0, 12.0]]), "a", "a")])
    assert system.evidence(conversation) == "network, hands and motion"
    assert "TalkSet" in system.pretrained_on and Fusion().pretrained_on == ()
    scores = system.confidence(conversation).values
    speaking = reference.mask(np.arange(48) / 4 + 0.1, "AB")
    assert scores[speaking].mean() > scores[~speaking].mean() + 0.3
