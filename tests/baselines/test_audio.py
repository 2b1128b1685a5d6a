import json
from dataclasses import replace
from itertools import groupby, product

import numpy as np
import pytest

from audio_accuracy import audio1_on_clips, audio1_on_composed, audio4_on_simulated, pooled
from sound_files import write_sound
from visdiar import Microphone, Person, Recording, Turns, Unsupported, load_protocol, samples
from visdiar.running import ready
from visdiar_baselines.audio.audio1 import Audio1
from visdiar_baselines.audio.audio4 import Audio4
from visdiar_baselines.audio.mixtures import Mixture
from visdiar_baselines.audio.segmentation import segment
from visdiar_baselines.features.sound import room_cues
from visdiar_baselines.features.sound_headsets import CUES, OWN_CUES, headset_cues

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.fixture(scope="module")
def meetings():
    """Two demo meetings of different people, with sound only."""
    protocol = load_protocol("demo/meeting")
    examples = protocol.tests[0], protocol.tests[-1]
    recordings = ready(protocol, [each.recording.only({"audio", "headsets"}) for each in examples])
    return [replace(e, recording=r) for e, r in zip(examples, recordings, strict=True)]


@pytest.fixture(scope="module")
def audio4(meetings):
    system = Audio4()
    system.fit(meetings[:1])
    return system


def changed(recording, folder, change):
    """With every microphone's samples passed through `change`."""

    def rewritten(microphone):
        return Microphone(write_sound(folder / microphone.path.name, change(samples(microphone))))

    people = tuple(replace(each, headset=rewritten(each.headset)) for each in recording.people)
    return replace(recording, people=people, audio=rewritten(recording.audio))


@pytest.mark.parametrize("seed", range(12))
def test_segmentation_finds_the_best_of_all_allowed_paths(seed):
    random = np.random.default_rng(seed)
    likelihoods = random.normal(size=(random.integers(1, 8), 3))
    shortest, penalty = random.integers(1, 5), random.choice([0, 0.7])

    def score(path):
        runs = [len(list(run)) for _, run in groupby(path)]
        if len(runs) > 1 and min(runs) < shortest:
            return -np.inf
        return likelihoods[range(len(path)), path].sum() - penalty * (len(runs) - 1)

    best = max(map(score, product(range(3), repeat=len(likelihoods))))
    assert score(segment(likelihoods, shortest, penalty)) == pytest.approx(best)


def test_a_mixture_learns_its_data_and_scores_as_scipy_does():
    from scipy.stats import multivariate_normal

    random = np.random.default_rng(0)
    frames = np.vstack([random.normal(-2, 0.5, (600, 3)), random.normal(2, 1, (300, 3))])
    mixture = Mixture.started(frames, 2)
    assert mixture.weights == pytest.approx([2 / 3, 1 / 3], abs=0.01)
    assert mixture.means.mean(axis=1) == pytest.approx([-2, 2], abs=0.1)
    parts = zip(mixture.weights, mixture.means, mixture.variances, strict=True)
    density = sum(w * multivariate_normal(m, v).pdf(frames) for w, m, v in parts)
    assert mixture.log_likelihood(frames.astype("f4")) == pytest.approx(np.log(density), abs=1e-3)


def test_audio1_on_real_clips(real_data):
    found = audio1_on_clips(real_data / "excerpts/ami-audio")
    assert found["detection"] >= 90
    assert found["der"] <= 55


def test_audio1_tells_real_voices_apart(real_data, tmp_path):
    found = audio1_on_composed(real_data / "excerpts/ami-audio", tmp_path, seeds=[100])
    assert found["der"] <= found["one label"] / 2


def test_audio4_rejects_simulated_cross_talk(real_data, tmp_path):
    found = audio4_on_simulated(real_data / "excerpts/ami-audio", tmp_path, 90)
    assert found["audio4"] >= 90
    assert found["audio4"] > found["energy"]


def test_both_run_on_the_demo(bench):
    done = bench("run", "--system", "audio1", "--system", "audio4", "--jobs", 1, "--json")
    audio1, audio4 = (json.loads(line)["total"] for line in done.stdout.splitlines())
    assert audio1["ier"] is None
    assert audio1["miss"] < 15
    assert audio4["ier"] < 15


@pytest.mark.parametrize("count", [1, 2, 3])
def test_audio4_takes_another_number_of_people_than_it_learnt_from(meetings, audio4, count):
    example = meetings[1]
    people = example.recording.people[-count:]
    output = audio4.predict(replace(example.recording, people=people))
    names = [each.name for each in people]
    reference = Turns(turn for turn in example.reference if turn[2] in names)
    assert pooled([reference], [output], named=True)["recall"] > 90
    if count > 1:  # one person alone is taken to have no neighbours
        assert pooled([reference], [output], named=True)["precision"] > 85


def test_a_window_keeps_the_clock_of_the_media(meetings, audio4):
    window = replace(meetings[1].recording, start=21.13, end=47.0)
    reference = meetings[1].reference.crop(21.13, 47.0)
    assert pooled([reference], [audio4.predict(window)], named=True)["f"] > 90
    assert pooled([reference], [Audio1().predict(window)])["miss"] < 20


def test_clipping_changes_little(meetings, audio4, tmp_path):
    example = meetings[1]
    clipped = changed(example.recording, tmp_path, lambda sound: (20 * sound).clip(-1, 1))
    assert pooled([example.reference], [audio4.predict(clipped)], named=True)["f"] > 90
    assert pooled([example.reference], [Audio1().predict(clipped)])["miss"] < 20


@pytest.mark.parametrize(
    "change",
    [
        np.zeros_like,
        lambda sound: np.full_like(sound, 0.25),
        lambda sound: np.random.default_rng(round(1e6 * sound.std())).normal(0, 0.01, len(sound)),
    ],
    ids=["zeros", "constant", "noise"],
)
def test_nobody_speaks_in_silence(meetings, audio4, tmp_path, change):
    silent = changed(meetings[1].recording, tmp_path, change)
    assert len(Audio1().predict(silent)) == len(audio4.predict(silent)) == 0


@pytest.mark.parametrize("seconds", [0.01, 1.0])
def test_very_short_files(meetings, audio4, tmp_path, seconds):
    start, _, name = max(meetings[1].reference, key=lambda turn: turn[1] - turn[0])
    part = slice(round((start + 1) * 16_000), round((start + 1 + seconds) * 16_000))
    short = replace(
        changed(meetings[1].recording, tmp_path, lambda sound: sound[part]), end=seconds
    )
    assert len(Audio1().predict(short).people) == seconds // 1
    assert audio4.predict(short).people == (name,) * int(seconds)


def test_cues_are_nan_exactly_where_the_sound_is_lost(meetings):
    recording, lost = meetings[1].recording, ((10.0, 20.0),)
    first, *others = recording.people
    recording = replace(
        recording,
        end=70.0,
        audio=replace(recording.audio, silenced=lost),
        people=(
            replace(first, headset=replace(first.headset, silenced=lost)),
            others[0],
            Person(""),
        ),
    )
    times = np.array([5, 9.9, 10.1, 19.9, 20.1, 59.9, 60.1])
    gone = np.array([0, 0, 1, 1, 0, 0, 1], bool)
    assert (np.isnan(room_cues(recording, times)) == gone[:, None]).all()
    missing = np.isnan(headset_cues(recording, times))
    assert (missing[:, 0] == gone[:, None]).all()
    assert (missing[:, 1, : len(OWN_CUES)] == (times > 60)[:, None]).all()
    assert (missing[:, 1, len(OWN_CUES) :] == gone[:, None]).all()
    assert missing[:, 2].all()


def test_cues_find_which_headset_hears_a_sound_first_whatever_the_gain(tmp_path):
    noise = np.random.default_rng(0).normal(0, 0.05, 16_000)
    path = write_sound(tmp_path / "a.wav", np.column_stack([noise[80:] / 10, noise[:-80]]))
    people = tuple(Person(name, headset=Microphone(path, i)) for i, name in enumerate("ab"))
    cues = headset_cues(Recording("a", people, end=1.0), np.array([0.5]))[0]
    assert cues[:, CUES.index("leads")] == pytest.approx([1, 0], abs=0.25)
    assert cues[:, CUES.index("lags")] == pytest.approx([0, 1], abs=0.25)


def test_audio1_takes_no_other_microphone(meetings):
    with pytest.raises(Unsupported, match="room microphone"):
        Audio1().uses(meetings[0].recording.only({"headsets"}).inputs)


def test_audio4_says_when_there_is_nothing_to_learn(meetings):
    with pytest.raises(Unsupported, match="both speech and silence"):
        Audio4().fit([replace(meetings[0], reference=Turns())])
