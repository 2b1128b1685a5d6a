import hashlib
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from itertools import islice

import av
import numpy as np
import pytest

import behaviour_rates
from face_model import needs_face_model
from visdiar import Turns, frames, load_protocol, samples
from visdiar.formats import read_elan
from visdiar.running import ready
from visdiar_datasets.demo import behaviour, filming, meetings, rates, signers, truth
from visdiar_datasets.demo.dice import Dice
from visdiar_datasets.demo.studio import Studio


def rendered(name, inputs):
    """The first example of a protocol, with these inputs on disk."""
    protocol = load_protocol(name)
    example = protocol.tests[0]
    return replace(example, recording=ready(protocol, [example.recording.only(inputs)], jobs=1)[0])


def test_loading_renders_nothing_and_imports_no_media_library(tmp_path, monkeypatch):
    monkeypatch.setenv("VISDIAR_CACHE", str(tmp_path))
    code = "import sys, visdiar; visdiar.load_protocol('demo/meeting'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"av", "cv2", "numba"} & set(modules)
    assert not list(tmp_path.iterdir())


def test_scripts_are_the_same_on_every_platform():
    """A change here changes signatures or training labels: raise the protocol's version."""
    scripts = meetings.scripts() + signers.scripts()
    content = [
        [list(each.reference), each.slides, [list(actor.gaze) for actor in each.actors.values()]]
        for each in scripts
    ]
    assert hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16] == "43d4e90747423f44"


@pytest.mark.parametrize("name", ["demo/meeting", "demo/signing"])
def test_it_is_marked_synthetic_and_no_person_is_on_both_sides_of_a_fold(name):
    protocol = load_protocol(name)
    assert protocol.synthetic and "Synthetic" in protocol.caveat and not protocol.restricted
    assert len({each.meeting for each in protocol.tests}) >= 5
    for fold in protocol.folds:
        train, test = ({n for e in side for n in e.identities} for side in (fold.train, fold.test))
        assert train and test and not train & test
    for example in protocol.tests:
        assert set(example.reference.people) == set(example.recording.names) == set(example.gaze)
        assert "gaze" not in example.recording.inputs


def test_the_measured_rates_are_amis(real_data):
    found = behaviour_rates.ami_rates(real_data)
    for name, expected in asdict(rates.SPEECH).items():
        assert found["turns"][name] == pytest.approx(expected, abs=0.011), name
    assert found["habits"] == rates.MEASURED_HABITS
    glances = {
        (role, kind): v for role, kinds in rates.GLANCES.items() for kind, v in kinds.items()
    }
    assert {key: value[:2] for key, value in found["gaze"].items()} == glances


def test_a_long_script_behaves_at_those_rates():
    dice, names, seconds = Dice("long"), "ABCD", 7200
    floor, reference = behaviour.conversation(dice, names, seconds, rates.SPEECH)
    turns = behaviour_rates.turn_taking([reference])
    assert np.mean(turns["lengths"]) == pytest.approx(np.mean(rates.SPEECH.lengths), rel=0.15)
    assert turns["keeps_floor"] == pytest.approx(rates.SPEECH.keeps_floor, abs=0.05)
    assert turns["asides_per_minute"] == pytest.approx(rates.SPEECH.asides_per_minute, rel=0.2)

    looks = {name: behaviour.gaze(dice, name, names, floor, (), seconds) for name in "AB"}
    for (role, kind), (share, length, _) in behaviour_rates.gaze([(reference, looks)]).items():
        assert share == pytest.approx(rates.GLANCES[role][kind][0], abs=0.08)
        assert length == pytest.approx(rates.GLANCES[role][kind][1], rel=0.3)

    habits = rates.MEASURED_HABITS
    people = [(n, reference, behaviour.acts(dice, n, reference, seconds, habits)) for n in names]
    for kind in ("nod", "stress", "gesture"):
        assert behaviour_rates.habit(people, kind) == pytest.approx(habits[kind], rel=0.2, abs=0.03)


def test_a_file_is_made_whole_and_once_however_many_runs_want_it(tmp_path, monkeypatch):
    script, pictures, calls = replace(meetings.scripts()[0], seconds=1.0), filming._pictures, []
    file = tmp_path / script.id / "L.avi"
    (make,) = Studio((script,)).makers([file, tmp_path / "other/L.avi"])

    def failing_at_first(*arguments):
        calls.append(arguments)
        yield from pictures(*arguments)
        if len(calls) == 1:
            raise OSError("the disk is full")

    monkeypatch.setattr(filming, "_pictures", failing_at_first)
    with pytest.raises(OSError, match="full"):
        make()
    assert not list(file.parent.glob("*.avi"))
    with ThreadPoolExecutor(3) as threads:
        list(threads.map(lambda _: make(), range(3)))
    assert len(calls) == 2
    filming.film(script, "L", tmp_path / "again.avi")
    assert file.read_bytes() == (tmp_path / "again.avi").read_bytes()


@pytest.mark.parametrize(
    ("name", "kind", "expected"),
    [
        ("demo/meeting", "side", ("mpeg4", 352, 288, 25, 1500)),
        ("demo/signing", "video", ("mpeg2video", 720, 576, 25, 750)),
    ],
)
def test_video_is_in_the_format_of_the_real_corpus(name, kind, expected):
    view = rendered(name, {kind}).recording.views(kind)[0]
    with av.open(str(view.path)) as file:
        stream = file.streams.video[0]
        found = stream.codec_context.name, stream.width, stream.height, stream.guessed_rate
    assert (*found, sum(1 for _ in frames(view))) == expected


def test_side_views_show_small_heads_that_turn_to_what_they_look_at():
    example = load_protocol("demo/meeting").tests[0]
    left = example.recording.views("side")[0]
    tracks = truth.tracks(example.recording, left)
    first, second = (tracks[name] for name in left.people)
    assert first.head[:, 0].max() < second.head[:, 0].min()
    assert 20 < np.median(first.head[:, 3]) < 28
    looks = example.gaze[left.people[0]].mask(first.times, ["@screen", "@table"])
    # The screen is off the left edge of this picture.
    assert np.median(first.pose[looks[:, 0], 0]) < -30
    assert np.median(first.pose[looks[:, 1], 1]) < -15


@needs_face_model
def test_a_face_detector_finds_the_faces_where_the_truth_has_them():
    from visdiar_baselines.features.face.yunet import Detector

    recording, detect, found = rendered("demo/meeting", {"video"}).recording, Detector(), []
    for view in recording.views():
        (track,) = truth.tracks(recording, view).values()
        for frame in islice(frames(view), 0, None, 150):
            x, y, width, height = track.head[round(25 * frame.time)]
            faces = detect(frame.bgr())
            centres = faces[:, :2] + faces[:, 2:4] / 2
            found.append(
                (np.abs(centres - (x + width / 2, y + height / 2)) < width / 3).all(1).any()
            )
    assert np.mean(found) > 0.9


def test_the_screen_changes_when_the_truth_says():
    recording = rendered("demo/meeting", {"screen"}).recording
    changes, box = truth.slides(recording)
    pictures = [each.luma.astype(np.int16) for each in frames(replace(recording.screen, box=box))]
    changed = np.abs(np.diff(pictures, axis=0)).mean(axis=(1, 2)) > 4
    assert tuple((np.flatnonzero(changed) + 1) / 25) == changes


def test_a_headset_hears_its_wearer_over_the_others_and_those_over_the_noise():
    example = rendered("demo/meeting", {"headsets"})
    sound = samples(example.recording.people[0].headset)
    level = 10 * np.log10((sound.reshape(-1, 1600) ** 2).mean(axis=1))
    speaking = example.reference.mask(np.arange(len(level)) / 10 + 0.05, example.recording.names)
    own, anyone = speaking[:, 0], speaking.any(axis=1)
    own, others, nobody = (np.median(level[when]) for when in (own, anyone & ~own, ~anyone))
    assert 10 < own - others < 25
    assert others - nobody > 8


def test_signing_references_come_from_elan_files_beside_the_videos():
    for example, script in zip(load_protocol("demo/signing").tests, signers.scripts(), strict=True):
        (view,) = example.recording.views()
        assert example.reference == read_elan(view.path.with_suffix(".eaf")) == script.reference
        assert example.recording.modality == "sign"


def test_signers_share_their_space_and_move_while_not_signing():
    crossings = []
    for example in load_protocol("demo/signing").tests:
        left, right = truth.tracks(example.recording, *example.recording.views()).values()
        crossings.append(
            (left.hands[..., 0] + left.hands[..., 2]).max() - right.hands[..., 0].min()
        )
        for name, track in zip(example.recording.names, (left, right), strict=True):
            widened = Turns((a - 0.5, b + 0.5, n) for a, b, n in example.reference)
            signing = widened.mask(track.times[1:], [name])[:, 0]
            speed = np.abs(np.diff(track.hands[..., :2], axis=0)).sum(axis=(1, 2))
            assert 0.1 < speed[~signing].mean() < speed[signing].mean()
    assert min(crossings) > 0
