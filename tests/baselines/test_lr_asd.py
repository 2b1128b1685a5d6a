"""LR-ASD against its authors' outputs, and its two systems on GRID's talking heads."""

import subprocess
import sys
import wave
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from visdiar import (
    Frame,
    Microphone,
    MissingData,
    Person,
    Recording,
    Track,
    View,
    extract,
    frames,
    load_system,
)
from visdiar_baselines.neural import logits, weights
from visdiar_baselines.neural.lr_asd import LrAsd, LrAsdVisual
from visdiar_baselines.neural.mfcc import mfcc


@pytest.fixture(scope="module")
def reference(real_data):
    pytest.importorskip("torch", reason="needs the extra `neural`")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VISDIAR_MODELS", str(real_data / "models"))
        yield dict(np.load(real_data / "models" / "lr-asd-reference.npz"))


def same(ours, theirs):
    return ours.shape == theirs.shape and np.abs(ours - theirs).max() < 1e-3


@pytest.mark.parametrize("name", ["talkset", "ava"])
def test_the_network_gives_the_authors_outputs(reference, name):
    network, cepstra = weights.network(name), mfcc(reference["sound"])
    seen, heard = network.see(reference["faces"]), network.hear(cepstra)
    assert same(cepstra, reference["mfcc"])
    assert same(seen, reference[f"{name}_visual_embedding"])
    assert same(heard, reference[f"{name}_audio_embedding"])
    assert same(network.visual_logits(seen), reference[f"{name}_visual_logits"])
    assert same(network.logits(heard, seen, 60), reference[f"{name}_av_logits"])


@pytest.mark.parametrize(("name", "chunk"), [("talkset", 11), ("ava", 32)])
def test_the_size_of_a_chunk_changes_no_embedding(reference, name, chunk, monkeypatch, tmp_path):
    faces = iter(reference["faces"])
    monkeypatch.setattr(Frame, "grey", lambda _: next(faces))
    monkeypatch.setattr(logits.Seen, "chunk", chunk)
    push, blank = logits.Seen(name).extractor(), np.zeros((2, 2, 3), np.uint8)
    given = [*(push(Frame.from_bgr(blank, i / 25)) for i in range(60)), push.finish()]
    seen = np.vstack([each.values for each in given if each])
    assert same(seen, reference[f"{name}_visual_embedding"])

    with wave.open(str(tmp_path / "a.wav"), "w") as file:
        file.setparams((1, 2, 16_000, 0, "NONE", ""))
        file.writeframes(np.r_[np.ones(640 * 5, np.int16), reference["sound"]].tobytes())
    monkeypatch.setattr(logits, "SOUND_CHUNK", chunk)
    heard = logits.heard(Microphone(tmp_path / "a.wav"), name, 5, 65)
    assert same(heard, reference[f"{name}_audio_embedding"])


@pytest.mark.parametrize("count", [1, 2, 6, 7, 8, 15])
def test_a_short_track_gives_what_plain_3d_convolutions_give(reference, count):
    from plain_encoder import plain_encoder

    faces = reference["faces"][20 : 20 + count]
    assert same(weights.network("talkset").see(faces), plain_encoder("talkset")(faces))


def test_the_head_judges_each_chunk_apart(reference):
    network, rng = weights.network("talkset"), np.random.default_rng(0)
    heard, seen = rng.random((2, 103, 128))
    apart = [network.logits(heard[i : i + 3], seen[i : i + 3], 25) for i in range(0, 103, 3)]
    assert same(network.logits(heard, seen, 3), np.vstack(apart))


@pytest.fixture(scope="module")
def talk(real_data, reference):
    """One sentence, from 0.49 to 2.21 s by GRID's own alignment, and someone who is never seen."""
    from visdiar_baselines.features.face.yunet import Detector

    view = View(real_data / "clips" / "grid" / "id2_vcd_swwp2s.mpg")
    box = Detector()(next(iter(frames(view))).bgr())[0, :4]
    people = (
        Person("absent", view, track=Track(np.empty(0), np.empty((0, 4)))),
        Person("no camera"),
        Person("A", view, track=Track(np.arange(75) / 25, np.tile(box, (75, 1)))),
    )
    return Recording("talk", people, end=3.0, audio=Microphone(view.path))


def test_it_finds_the_sentence(talk):
    silent = talk.only({"video"})
    [(start, end, name)] = LrAsdVisual().predict(silent)
    assert name == "A" and (start, end) == pytest.approx((0.49, 2.21), abs=0.25)
    scores = LrAsdVisual().confidence(silent).values
    assert np.isnan(scores[:, :2]).all() and scores[20:50, 2].min() > 0.5 > scores[-8:, 2].max()


def test_the_rule_is_the_authors(talk):
    """The mean over chunks of 1 to 6 s, then over five frames, of the logit of speech."""
    seen = extract(talk, talk.people[2].face(logits.CROP), logits.Seen("talkset")).values
    heard, network = logits.heard(talk.audio, "talkset", 0, 75), weights.network("talkset")
    speech = np.mean([network.logits(heard, seen, 25 * n)[:, 1] for n in range(1, 7)], axis=0)
    smooth = np.array([speech[max(i - 2, 0) : i + 3].mean() for i in range(75)])
    for threshold in (0, np.quantile(smooth, 0.8)):
        turns = LrAsd(threshold=threshold).predict(talk)
        assert (turns.mask(np.arange(75) / 25 + 0.02, ["A"])[:, 0] == (smooth > threshold)).all()


def test_the_sound_counts(talk, real_data):
    muted = replace(talk, audio=replace(talk.audio, silenced=((0.0, 3.0),)))
    heard, unheard = (LrAsd().confidence(each).values[20:50, 2].mean() for each in (talk, muted))
    assert 1 - unheard > 10 * (1 - heard)


def test_without_sound_it_is_the_visual_head_and_says_so(talk):
    silent = talk.only({"video"})
    assert len(LrAsd().predict(silent)) and LrAsd().predict(silent) == LrAsdVisual().predict(silent)
    assert LrAsd().evidence(talk) == "" and "no sound" in LrAsd().evidence(silent)


def test_no_network_runs_again_for_a_threshold_nor_the_encoder_for_a_head(talk, monkeypatch):
    silent, network = replace(talk.only({"video"}), id="again"), weights.network("talkset")
    turns = LrAsdVisual().predict(silent)
    monkeypatch.setattr(network, "see", None)
    assert len(LrAsd().predict(replace(talk, id="again")))
    monkeypatch.setattr(logits, "network", None)
    assert LrAsdVisual(threshold=1.0).predict(silent) != turns


def test_a_gap_in_the_track_has_no_score(talk):
    person = talk.people[2]
    boxes = person.track.boxes.copy()
    boxes[30:45] = np.nan
    gapped = replace(talk, people=(replace(person, track=Track(person.track.times, boxes)),))
    unknown = np.isnan(LrAsd().confidence(gapped).values[:, 0])
    assert np.flatnonzero(unknown).tolist() == list(range(31, 44))


def test_the_example_of_the_docs_is_the_visual_head(talk, tmp_path):
    page = Path(__file__).parents[2] / "docs" / "baselines" / "lr-asd.md"
    code = page.read_text(encoding="utf-8").split("```python")[1].split("```")[0]
    (tmp_path / "mine.py").write_text(code, encoding="utf-8")
    turns = load_system(f"{tmp_path / 'mine.py'}:MyNetwork")().predict(talk)
    speaking = logits.logits(talk, "talkset", "visual")[1].values[:, 1] > 0
    assert 0 < speaking.mean() < 1
    assert (turns.mask(np.arange(75) / 25 + 0.02, ["A"])[:, 0] == speaking).all()


def test_without_pytorch_it_gives_the_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(MissingData, match=r'pip install -e "\.\[neural\]"'):
        LrAsd().require_libraries()


def test_planning_does_not_import_pytorch():
    code = (
        "import sys; from visdiar_baselines.neural.lr_asd import LrAsd; "
        "[*LrAsd().downloads(), LrAsd().pretrained_on]; assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
