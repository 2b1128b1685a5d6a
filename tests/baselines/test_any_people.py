"""The registered systems on people in another order, and the papers' on people who were found."""

from dataclasses import replace

import numpy as np
import pytest

import visdiar
from toy_corpus import FPS, write_camera
from visdiar import Crop, Example, Person, Recording, Track, Turns, View, registry
from visdiar.running import Runner, configure, ready
from visdiar.scoring import rates, tally_recording
from visdiar_baselines.features.activity import activity
from visdiar_baselines.features.mhi import motion_energy

PAPERS = [
    "highsus",
    "highsus-online",
    "thres",
    "hmm",
    "full",
    "mhi-online",
    "mhi-unsupervised",
    "any-motion",
]


@pytest.fixture(scope="module")
def meetings():
    """Ten seconds of two demo meetings. So little training data makes for ties."""
    protocol = visdiar.load_protocol("demo/meeting")
    examples = protocol.tests[:2]
    cameras = (replace(e.recording, start=10.0, end=20.0, screen=None) for e in examples)
    inputs = {"video", "audio", "headsets"}
    recordings = ready(protocol, [each.only(inputs) for each in cameras], jobs=1)
    scored = np.array([[10.0, 20.0]])
    return [
        replace(e, recording=r, scored=scored) for e, r in zip(examples, recordings, strict=True)
    ]


@pytest.fixture(scope="module")
def with_faces(meetings):
    with Runner(jobs=1) as runner:
        found = runner.find([each.recording for each in meetings]).recordings
    return [replace(each, recording=found[each.id]) for each in meetings]


@pytest.mark.parametrize("name", registry.names("system"))
def test_no_score_depends_on_the_order_of_people_with_their_own_cameras(name, request):
    def scores(order):
        system = configure(name)
        system.require_libraries()
        examples = request.getfixturevalue("with_faces" if system.needs_faces else "meetings")
        for i, each in enumerate(examples := list(examples)):
            own = each.recording.only(system.uses(each.recording.inputs))
            own = replace(own, people=tuple(own.people[k] for k in order))
            examples[i] = replace(each, recording=own)
        train, test = examples
        system.load()
        system.fit([train])
        turns = system.predict(test.recording)
        settings = visdiar.Settings()
        return rates(
            [tally_recording(test.reference, turns, test.scored, settings, named=system.named)]
        )

    try:
        assert scores([0, 1, 2, 3]) == pytest.approx(scores([2, 0, 3, 1]), abs=1e-6)
    except visdiar.MissingData as error:
        pytest.skip(str(error))


def followed(path, name, seen):
    """Someone whose view follows a box that is there at these times."""
    person = Person(name, View(path), track=Track(seen, np.tile([16.0, 8, 32, 32], (len(seen), 1))))
    return replace(person, video=person.face(Crop(size=32, rate=None, side=1.0, steady=0.0)))


@pytest.mark.parametrize("name", PAPERS)
def test_the_papers_systems_run_on_one_found_face_or_27_that_come_and_go(name, crowd):
    system = configure(name)
    system.fit([crowd])
    for count in 1, 27:
        recording = replace(crowd.recording, people=crowd.recording.people[:count])
        turns, scores = system.predict(recording), system.confidence(recording)
        assert scores.people == recording.names
        assert 0 <= np.nanmin(scores.values) < np.nanmax(scores.values) <= 1 or count == 1
        active = turns.mask(TIMES + 0.05, recording.names)
        seen = np.array([np.isin(TIMES, each.track.times) for each in recording.people]).T
        assert not (active & ~seen)[np.abs(TIMES - 4) > 0.75].any()


TIMES = np.arange(8 * FPS) / FPS


@pytest.fixture(scope="module")
def crowd(tmp_path_factory):
    """Each of 27 is seen for four seconds of eight. Every third flickers, and speaks, in turn."""
    folder, people, turns = tmp_path_factory.mktemp("crowd"), [], []
    for k in range(3):
        write_camera(folder / f"{k}.avi", TIMES.astype(int) % 3 == k, k)
    for k in range(27):
        seen = TIMES[(TIMES < 4) == (k % 2 == 0)]
        people.append(followed(folder / f"{k % 3}.avi", f"person{k + 1}", seen))
        turns += [(t, t + 1, people[-1].name) for t in seen[::FPS] if t % 3 == k % 3]
    return Example(
        Recording("r", tuple(people), end=8), Turns(turns), np.array([[0, 8.0]]), "r", "r"
    )


def test_the_jump_across_a_gap_is_no_motion(tmp_path):
    write_camera(tmp_path / "a.avi", (TIMES > 3) & (TIMES < 4) | (TIMES == 7))
    person = followed(tmp_path / "a.avi", "A", TIMES[(TIMES < 2) | (TIMES >= 5)])
    recording = Recording("r", (person,), end=8)
    for values in motion_energy(recording, TIMES), activity(recording, "closehead", TIMES):
        assert np.isnan(values[21:49]).all() and not values[50].any()
    assert motion_energy(recording, TIMES)[70] > 0.5
