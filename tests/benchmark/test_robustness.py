"""Degraded protocols and `bench robustness`."""

import json
import math
import wave
from itertools import pairwise

import numpy as np
import pytest

import numbered_video
import visdiar
from face_model import needs_face_model
from visdiar import InputError
from visdiar.robustness import degrade, reapply
from visdiar.running import Runner
from visdiar.scoring import protocol_signature

MANIFEST = """
name = "tones"
[[recording]]
id = "one"
reference = "one.rttm"
audio = "one.wav"
[[recording.person]]
name = "A"
video = "one.avi"
headset = "one.wav"
"""

SYSTEMS = """
import numpy as np
import visdiar

class Ear(visdiar.System):
    inputs = ("audio",)
    def predict(self, recording):
        heard = visdiar.samples(recording.audio).reshape(-1, 160, 1).any(axis=1)
        return visdiar.Turns.from_mask(np.arange(len(heard) + 1) / 100, heard, ["A"])

class Eye(visdiar.System):
    "Speech for as much of the minute as the picture has of its 160 columns."
    def predict(self, recording):
        width = next(visdiar.frames(recording.views()[0])).luma.shape[1]
        if width < 10:
            raise ValueError("too small")
        if width < 30:
            raise visdiar.Unsupported("rather small")
        return visdiar.Turns([(0, 60 * width / 160, "A")])

class Opener(visdiar.System):
    "Like Ear for as long as Eye would speak, but it opens the files itself."
    inputs = ("video", "headsets")
    def predict(self, recording):
        import cv2, wave
        (person,) = recording.people
        width = cv2.VideoCapture(str(person.video.path)).read()[1].shape[1]
        with wave.open(str(person.headset.path)) as file:
            heard = np.frombuffer(file.readframes(-1), "<i2").reshape(-1, 160, 1).any(axis=1)
        heard[6000 * width // 160 :] = False
        return visdiar.Turns.from_mask(np.arange(len(heard) + 1) / 100, heard, ["A"])
"""


@pytest.fixture
def tones(tmp_path):
    """One minute in which A speaks throughout, to a sound that is never zero."""
    numbered_video.write(tmp_path / "one.avi", "mpeg4", ticks=range(300), rate=5)
    with wave.open(str(tmp_path / "one.wav"), "wb") as sound:
        sound.setparams((1, 2, 16_000, 0, "NONE", ""))
        sound.writeframes(np.full(60 * 16_000, 1000, "<i2").tobytes())
    reference = "SPEAKER one 1 0 60 <NA> <NA> A <NA> <NA>\n"
    for name, text in {"dataset.toml": MANIFEST, "one.rttm": reference, "own.py": SYSTEMS}.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    return visdiar.load_protocol(tmp_path)


def lost(protocol, **options):
    recording = degrade(protocol, **options).tests[0].recording
    silent = visdiar.samples(recording.audio) == 0
    assert (silent == (visdiar.samples(recording.people[0].headset) == 0)).all()
    return silent


def test_frames_shrink_and_drop(tones):
    (view,) = degrade(tones, scale=0.5, fps=2.5).tests[0].recording.views()
    frames = list(visdiar.frames(view))
    assert frames[0].luma.shape == (48, 80)
    assert [numbered_video.number(each) for each in frames] == list(range(0, 300, 2))


def test_audio_loss_is_exact_seeded_and_nested(tones):
    losses = [lost(tones, audio_loss=share) for share in (0.1, 0.6, 1)]
    assert [each.mean() for each in losses] == pytest.approx([0.1, 0.6, 1], abs=1e-4)
    assert all((less <= more).all() for less, more in pairwise(losses))
    assert (lost(tones, audio_loss=0.6) == losses[1]).all()
    assert (lost(tones, audio_loss=0.6, seed=1) != losses[1]).any()


def test_a_system_that_opens_the_files_itself_gets_them_degraded(tones, tmp_path):
    variants = {}, {"scale": 0.5}, {"audio_loss": 1}, {"scale": 0.5, "audio_loss": 0.5}
    with Runner(jobs=1) as runner:
        results = [runner.run(f"{tmp_path}/own.py:Opener", degrade(tones, **v)) for v in variants]
    assert [each.failures for each in results] == [{}] * 4
    assert [round(each.total["der"]) for each in results] == [0, 50, 100, 75]


def test_every_variant_has_its_own_signature_and_can_be_reapplied(tones):
    options = [
        {},
        {"scale": 1 / 3},
        {"fps": 5},
        {"audio_loss": 0.5},
        {"audio_loss": 0.5, "seed": 1},
    ]
    variants = [degrade(tones, **each) for each in options]
    assert len(set(map(protocol_signature, variants))) == len(options)
    for variant in variants:
        again = reapply(tones, variant.variant)
        assert protocol_signature(again) == protocol_signature(variant)
        assert again.tests[0].recording == variant.tests[0].recording
    assert degrade(tones) is tones
    with pytest.raises(InputError, match="--audio-loss"):
        degrade(tones, scale=0.5, seed=7)


def test_training_recordings_are_degraded_too():
    fold = degrade(visdiar.load_protocol("demo/meeting"), scale=0.5).folds[0]
    views = [view for each in fold.train for view in each.recording.views("side")]
    assert {view.scale for view in views} == {0.5}


@pytest.mark.parametrize(
    "options",
    [{"scale": 0}, {"scale": 2}, {"scale": math.nan}, {"fps": 0}, {"audio_loss": 30}],
    ids=str,
)
def test_impossible_options_are_refused(tones, options):
    with pytest.raises(InputError, match="not"):
        degrade(tones, **options)


@pytest.mark.parametrize("variant", ["blur=2", "scale", "scale=half"])
def test_an_unknown_variant_is_refused(tones, variant):
    with pytest.raises(InputError, match="cannot be read"):
        reapply(tones, variant)


def test_degrading_twice_is_refused(tones):
    with pytest.raises(InputError, match="already"):
        degrade(degrade(tones, scale=0.5), fps=5)


def test_the_report_follows_each_input(bench, tones, tmp_path):
    systems = "-s", "own.py:Ear", "-s", "own.py:Eye"
    steps = "--face-height", 80, "--height", 20, "--height", 100, "--audio-loss", 0.5
    report = json.loads(bench("robustness", *systems, "-d", ".", *steps, "--json", "-j", 1).stdout)

    def errors(curve):
        return {(p["name"].lower(), p["x"]): round(p["total"]["der"]) for p in report[curve]}

    by_height = {("ear", 80): 0, ("ear", 20): 0, ("eye", 80): 0, ("eye", 20): 75}
    by_loss = {("ear", 0): 0, ("ear", 0.5): 50, ("eye", 0): 0, ("eye", 0.5): 0}
    assert (errors("by_face_height"), errors("by_audio_loss")) == (by_height, by_loss)
    page = (tmp_path / "robustness.html").read_text(encoding="utf-8")
    assert page.count("<svg") == 2 and "75.0" in page
    assert not (tmp_path / "reports").exists()


def test_steps_that_fail_or_are_skipped_are_reported_beside_the_rest(bench, tones):
    steps = "--face-height", 80, "--height", 2, "--height", 10
    done = bench("robustness", "-s", "own.py:Eye", "-d", ".", *steps, "-j", 1, code=1)
    assert "failed at scale=0.025" in done.stderr and "too small" in done.stderr
    assert "Eye at scale=0.125: rather small" in done.stderr
    assert "100.0" in done.stdout


@needs_face_model
def test_without_faces_it_asks_for_their_height(bench, tones):
    done = bench("robustness", "-s", "own.py:Eye", "-d", ".", "-j", 1, code=1)
    assert "No face was found" in done.stderr and "--face-height" in done.stderr
