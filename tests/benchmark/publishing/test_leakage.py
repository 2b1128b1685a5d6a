"""Training on test data is noticed under other names, and unrelated data is let be."""

from dataclasses import replace

import av
import numpy as np
import pytest

from random_turns import example, random_turns
from toy_corpus import write_camera
from visdiar import Fold, Person, Turns, View, load_protocol
from visdiar.publishing import Declaration, submit
from visdiar.results.training_data import declared_leaks
from visdiar.running import leaks

PLAIN = Turns([(0, 1, "A"), (1, 3, "B")])


def found(train, test):
    return leaks([Fold("f", (train,), (test,))])


def filmed(id, path):
    made = example(id, PLAIN, end=3)
    return replace(made, recording=replace(made.recording, people=(Person("A", View(path)),)))


def test_a_remuxed_video_with_the_same_plain_turns_leaks_and_another_video_does_not(tmp_path):
    for seed in 0, 1:
        write_camera(tmp_path / f"{seed}.avi", [True] * 30, seed)
    with av.open(tmp_path / "0.avi") as source, av.open(tmp_path / "copy.mkv", "w") as copy:
        stream = copy.add_stream_from_template(source.streams[0])
        for packet in filter(lambda each: each.size, source.demux()):
            packet.stream = stream
            copy.mux(packet)
    test = filmed("test", tmp_path / "0.avi")
    assert found(filmed("train", tmp_path / "copy.mkv"), test) == ("recordings test",)
    assert found(filmed("train", tmp_path / "1.avi"), test) == ()


def test_a_trimmed_and_renamed_reference_gives_the_meeting_away_without_any_media():
    turns = Turns((round(a, 2), round(b, 2), who) for a, b, who in rich(0))
    later = Turns((a - 100, b - 100, who.lower() * 2) for a, b, who in turns.crop(100, 300))
    test = example("test", turns, end=300)
    assert found(example("train", later, end=200), test) == ("recordings test",)
    assert found(example("test", rich(1), end=300), test) == ()
    assert found(example("train", turns, 0, 150), example("test", turns, 150, 300)) == ()


def rich(seed):
    rng = np.random.default_rng(seed)
    edges = rng.uniform(0.5, 5, 110).cumsum()
    return Turns(zip(edges[:-1:2], edges[1::2], rng.choice(list("AB"), 55), strict=True))


@pytest.mark.parametrize(
    ("train", "test", "leaked"),
    [
        (("left", "pair"), ("Left", "Pair"), True),
        (("left", "pair"), ("left", "trio"), False),
        (("left", None), ("left", None), False),
        (("Signer One", None), ("Signer One", None), False),
        (("Mary Smith", None), ("Mary Smith", None), True),
        (("smith, mary", "pair"), ("Mary_Smith", "trio"), True),
        (("Rene\u0301 Roy", None), ("Ren\u00e9 Roy", None), True),
        (("Mary Smith", None), ("Mary Jones", None), False),
    ],
)
def test_a_person_is_known_by_their_group_or_their_full_name(train, test, leaked):
    pair = (example(id, Turns([(0, 1, n)]), group=g) for id, (n, g) in (("a", train), ("b", test)))
    assert found(*pair) == (f"people {test[0]}",) * leaked


def test_thousands_of_unrelated_clips_share_nothing_by_chance():
    rng = np.random.default_rng(0)
    clips = tuple(example(f"c{i}", random_turns(rng, count=6, grid=0.04)) for i in range(4000))
    assert leaks([Fold("f", clips[:2000], clips[2000:])]) == ()


@pytest.fixture(scope="module")
def ami(real_data):
    return {name: load_protocol(f"ami/{name}", [real_data]) for name in ("gebre2014", "standard")}


@pytest.mark.parametrize(
    ("words", "tested", "leaked"),
    [
        ("ami/gebre2014, VoxCeleb", "gebre2014", True),
        ("VoxCeleb and AMI/Gebre2014.", "standard", True),
        ("The AMI corpus", "gebre2014", True),
        ("The AMI corpus", "standard", False),
        ("Miami street scenes", "gebre2014", False),
        ("is1009b and others", "standard", True),
        ("ami/gebre2014 (7 recordings, in 3 folds)", "gebre2014", False),
    ],
)
def test_words_are_searched_for_protocols_and_corpora(ami, real_data, words, tested, leaked):
    assert bool(declared_leaks([words], ami[tested], [real_data])[0]) == leaked


@pytest.mark.parametrize("key", ["training", "pretrained"])
def test_a_dataset_in_a_list_is_checked(tmp_path, corpus, outputs, key):
    declared = Declaration(["video"], **{key: [f"VoxCeleb, {corpus}"]})
    result = submit(outputs, declared, name="x", dataset=corpus, results=tmp_path).result
    assert getattr(result.method, key) == ("talks", "VoxCeleb")
    assert result.unranked.startswith("trained on test data")
