"""A protocol's signature, folds, chance and floors."""

from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from random_turns import example
from toy_corpus import write_camera
from visdiar import (
    Fold,
    Person,
    Protocol,
    Settings,
    Turns,
    View,
    leave_one_group_out,
    load_protocol,
)
from visdiar.scoring import (
    chance,
    floor,
    former_protocol,
    protocol_signature,
    rates,
    tally_recording,
    video_floor,
    without_layout,
)

TURNS = Turns([(0.0, 0.3, "A"), (1.0000005, 2, "B")])
A, B, C = (example(id, TURNS, scored=[0, np.inf]) for id in "abc")


def signed(test=(A, B), train=(C,), **fields):
    return protocol_signature(Protocol(**{"name": "p"} | fields, folds=(Fold("f", train, test),)))


def test_signature_ignores_order_noise_prose_and_media():
    noisy = Turns([(1.0000005 - 2e-16, 2, "B"), (0.0, 0.1 + 0.2, "A")])
    same = replace(
        A,
        reference=noisy,
        recording=replace(A.recording, end=99.0, people=A.recording.people[::-1]),
    )
    assert signed((B, same), description="words") == signed()


def test_signature_changes_with_all_that_changes_a_score():
    changed = [
        {"test": (A,)},
        {"test": (A, C), "train": (B,)},
        {"test": (A, replace(B, reference=TURNS.crop(0, 1.999)))},
        {"test": (A, replace(B, reference=TURNS.renamed({"B": "C"})))},
        {"test": (A, replace(B, scored=np.array([[0.0, 5.0]])))},
        {"test": (A, replace(B, meeting="a"))},
        {"settings": Settings(collar=0.25)},
        {"settings": Settings(skip_overlap=True)},
        {"settings": Settings(speech_only=True)},
        {"settings": Settings(scorer="dscore")},
        {"test": (A, replace(B, covered=TURNS))},
        {"variant": "fps=5"},
        {"metric": "f"},
        {"version": 2},
        {"name": "q"},
    ]
    assert len({signed(), *(signed(**each) for each in changed)}) == len(changed) + 1


def manifest(folder, ann, bo, order=1):
    folder.mkdir()
    (folder / "r.rttm").write_text("SPEAKER r 1 0 2 <NA> <NA> Ann <NA> <NA>")
    places = {"Ann": ann, "Bo": bo}
    people = [f'[[recording.person]]\nname = "{name}"\n{places[name]}\n' for name in places]
    head = 'name = "d"\n[[recording]]\nid = "r"\nreference = "r.rttm"\n'
    (folder / "dataset.toml").write_text(head + "".join(people[::order]))
    return protocol_signature(load_protocol(folder))


@pytest.mark.parametrize(
    "places",
    [
        ('video = "a.mp4"', 'video = "b.mp4"'),
        ('video = "cam.mp4"', 'video = "cam.avi"'),
        ('video = "cam.mp4"', 'video = "two/cam.mp4"'),
        ('video = "a.mp4"\nbox = [0, 0, 9, 9]', 'video = "a.mp4"\nbox = [9, 0, 9, 9]'),
        ('side = "a.mp4"', 'side = "b.mp4"'),
        ('headset = "a.wav"\nheadset_channel = 0', 'headset = "a.wav"\nheadset_channel = 1'),
    ],
)
def test_signature_holds_who_is_where_but_not_the_folder(tmp_path, places):
    first = manifest(tmp_path / "one", *places)
    swapped = manifest(tmp_path / "swapped", *places[::-1])
    assert manifest(tmp_path / "moved", *places, order=-1) == first != swapped
    assert without_layout(first) == without_layout(swapped) != first


def test_signature_holds_the_places_in_a_shared_picture(tmp_path):
    shared = 2 * ['video = "a.mp4"']
    assert manifest(tmp_path / "a", *shared) != manifest(tmp_path / "b", *shared, order=-1)


def test_signature_of_a_silent_video_needs_no_media(tmp_path):
    (tmp_path / "r.rttm").write_text("SPEAKER r 1 0 2 <NA> <NA> Ann <NA> <NA>")
    keys = 'name = "d"\n[[recording]]\nid = "r"\nreference = "r.rttm"\nvideo = "a.avi"'
    (tmp_path / "dataset.toml").write_text(keys)
    absent = protocol_signature(load_protocol(tmp_path))
    write_camera(tmp_path / "a.avi", [True] * 5, 0)
    assert protocol_signature(load_protocol(tmp_path)) == absent


def test_many_groups_get_ten_folds_whatever_their_order():
    examples = [example(f"r{i}", TURNS, group=f"g{i % 100}") for i in range(250)]
    many = Protocol("p", leave_one_group_out(examples), manifest=Path("p"))
    assert [len(fold.test) for fold in many.folds] == 10 * [25]
    for fold in many.folds:
        assert {each.group for each in fold.test}.isdisjoint(each.group for each in fold.train)
        assert {*fold.test, *fold.train} == set(examples)
    turned = replace(many, folds=leave_one_group_out(examples[::-1]))
    assert protocol_signature(turned) == protocol_signature(many)
    assert len(former_protocol(many, "der").folds) == 100
    assert len(leave_one_group_out(examples[:72])) == 72


@pytest.mark.parametrize("people", ["AB", "BA", ""])
def test_chance_is_the_best_single_person_whoever_is_listed_first(people):
    each = example("r", Turns([(0, 3, "A"), (3, 24, "B")]))
    each = replace(each, recording=replace(each.recording, people=tuple(map(Person, people))))
    found = chance(Protocol("p", (Fold("f", (), (each,)),)))
    expected = {"der": 100 * 9 / 24, "ier": 100 * 9 / 24, "f": 100 * 42 / 54, "ap": 100 * 24 / 60}
    assert {key: found[key] for key in expected} == pytest.approx(expected)


def test_the_floor_of_video_misses_those_who_are_never_in_view():
    each = example("r", Turns([(0, 9, "A"), (8, 9, "h1")]))
    view = View(Path("a.mp4"))

    def best(unseen=(), **fields):
        own = replace(each, recording=replace(each.recording, **fields), unseen=frozenset(unseen))
        return video_floor(Protocol("p", (Fold("f", (), (own,)),))).get("der")

    assert best(["h1"], people=(), cameras=(view,)) == pytest.approx(10)
    assert best(people=(Person("A", view), Person("h1"))) == pytest.approx(10)
    assert best(people=(), cameras=(view,)) is None
    assert best() is None


def test_no_one_at_a_time_output_beats_the_floor_and_one_comes_close():
    reference = Turns([(0, 10, "A"), (2, 4, "B"), (8, 15, "C")])
    best = floor(Protocol("p", (Fold("f", (), (example("r", reference),)),)))
    tried = []
    for x, y in product(np.linspace(2, 4, 11), np.linspace(8, 10, 21)):
        output = Turns([(0, x, "A"), (x, 4, "B"), (4, y, "A"), (y, 15, "C")])
        tried.append(rates([tally_recording(reference, output, None, Settings(), named=True)]))
    for key in "der", "ier", "recall", "f":
        assert tried[7][key] == pytest.approx(best[key])
    assert 0 <= best["mean_f"] + 1e-9 - max(each["mean_f"] for each in tried) < 0.01
