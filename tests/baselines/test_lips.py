"""The face model, decoding and training of `lips`, without real data."""

import json
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

import numbered_video
from corpus_server import serving
from face_model import needs_face_model
from visdiar import Example, InputError, MissingData, Person, Recording, Turns, View, run
from visdiar_baselines import lips
from visdiar_baselines.features.face.yunet import FILE, URL, face_model
from visdiar_baselines.lips import Lips, LipsOnline


def test_without_the_model_it_says_how_to_get_it_and_others_run(bench, tmp_path):
    models = {"VISDIAR_MODELS": str(tmp_path / "models")}
    done = bench("run", "-s", "lips", "-s", "everyone", "-j", 1, "--json", env=models)
    assert "bench fetch" in done.stderr and URL in done.stderr
    assert json.loads(done.stdout)["name"] == "everyone"
    assert not (tmp_path / "models").exists()


@needs_face_model
def test_the_advised_command_fetches_the_model(bench, tmp_path):
    with serving(face_model().parent) as server:
        settings = {"VISDIAR_MODELS": str(tmp_path), "VISDIAR_MIRROR": server.url}
        bench("fetch", "--system", "lips", env=settings | {"HF_HUB_OFFLINE": ""})
    assert (tmp_path / FILE).read_bytes() == face_model().read_bytes()


def test_a_wrong_model_file_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("VISDIAR_MODELS", str(tmp_path))
    (tmp_path / FILE).write_text("<html>Not found</html>", encoding="utf-8")
    with pytest.raises(MissingData, match="not the right file"):
        face_model()
    assert [each.path for each in Lips().downloads()] == [tmp_path.resolve() / FILE]


@needs_face_model
@pytest.mark.parametrize("size", [(160, 96), (16, 16)])
def test_a_video_without_faces_gives_no_turns_and_says_so(tmp_path, size):
    path = numbered_video.write(tmp_path / "a.avi", "mpeg4", size=size)
    recording = Recording("a", (Person("A", View(path)), Person("B")), end=4)
    assert len(Lips().predict(recording)) == 0
    assert Lips().evidence(recording) == "no mouth seen"


@pytest.mark.parametrize("parameters", [{"threshold": 2}, {"switch": -1}, {"lookahead": 0}])
def test_impossible_parameters_are_refused(parameters):
    with pytest.raises(InputError, match=next(iter(parameters))):
        run("lips-online", parameters=parameters)


@pytest.fixture
def showing(monkeypatch):
    """Make a recording whose lip activity is the given array."""
    shown = {}
    monkeypatch.setattr(lips, "lip_activity", lambda recording, *_, **__: shown[recording.id])

    def recording(activity):
        shown[id := str(len(shown))] = activity
        people = tuple(map(Person, "ABC"[: activity.shape[1]]))
        return Recording(id, people, end=len(activity) * lips.STEP)

    return recording


def decisions(system, recording):
    return system.predict(recording).mask(recording.edges(12.5)[:-1] + 0.04, recording.names)


@pytest.mark.parametrize("seed", range(5))
def test_turns_are_the_best_of_all_sequences(showing, seed):
    activity = np.random.default_rng(seed).random((12, 1))
    every = np.array(list(product([0, 1], repeat=12)))
    worth = every @ (2 * activity[:, 0] - 1) - 0.5 * np.abs(np.diff(every)).sum(axis=1)
    found = decisions(Lips(switch=0.5 * lips.STEP), showing(activity))
    assert found[:, 0].tolist() == every[worth.argmax()].tolist()


def test_online_sees_exactly_its_lookahead(showing):
    activity = np.random.default_rng(0).random((60, 1))
    found = decisions(LipsOnline(switch=0.1, lookahead=0.4), showing(activity))
    so_far = [decisions(Lips(switch=0.1), showing(activity[: t + 5]))[t] for t in range(60)]
    assert found.tolist() == np.array(so_far).tolist()


def chewing(showing, minutes):
    """Someone whose lips are active at 0.55 in silence and 0.8 in speech, by turns of 8 s."""
    speaking = np.arange(int(minutes * 750))[:, None] // 100 % 2 == 1
    recording = showing(np.where(speaking, 0.8, 0.55))
    reference = Turns.from_mask(recording.edges(12.5), speaking, ["A"])
    return Example(recording, reference, np.array([[0, recording.end]]), "group", "meeting")


def test_training_mends_a_threshold_given_enough_data(showing):
    test, system = chewing(showing, 2), Lips()
    untrained = system.predict(test.recording)
    system.fit([chewing(showing, 0.2)])
    assert system.predict(test.recording) == untrained != test.reference
    system.fit([chewing(showing, 10)])
    assert system.predict(test.recording) == test.reference


def test_training_ignores_a_saving_that_one_recording_alone_supplies(showing):
    calm, system = chewing(showing, 1), Lips()
    clear = showing(np.where(calm.reference.mask(np.arange(750) * lips.STEP + 0.04, "A"), 0.8, 0.2))
    system.fit([chewing(showing, 10), *[replace(calm, recording=clear)] * 8])
    assert system.predict(calm.recording) == Lips().predict(calm.recording) != calm.reference


@needs_face_model
def test_training_on_the_demo_does_no_harm_on_real_video(bench, real_data):
    options = "-d", real_data / "excerpts" / "is1002b-two", "--train", "demo/meeting", "--json"
    assert json.loads(bench("run", "-s", "lips", "-j", 1, *options).stdout)["total"]["f"] >= 85
