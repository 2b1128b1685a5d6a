"""Finding stored results: namesakes, plugins, one board at a time; and wrong seating."""

import numpy as np
import pytest

from stored_results import conversation, cost, enter, write_corpus
from visdiar import Store, Turns
from visdiar.publishing import Declaration, submit
from visdiar.results import store as storing


@pytest.fixture
def protocol(tmp_path):
    return write_corpus(tmp_path / "talks", meetings=2)


def test_a_local_run_and_its_published_namesake_both_show(tmp_path, protocol):
    runs, published = tmp_path / "runs", tmp_path / "results"
    enter(published, protocol, "fusion", 0.1, method={"authors": "Ann"}, cost=cost(1))
    enter(published, protocol, "full", 0.2)
    enter(runs, protocol, "fusion", 0.3, cost=cost(2))
    store = Store(runs, published)
    shown = {e.result.name: round(e.result.total["der"]) for e in store.entries()}
    assert shown == {"fusion (published)": 10, "fusion (local)": 30, "full": 20}
    assert store.find("fusion").result.name == "fusion (local)"
    assert store.find("fusion (published)").result.method.authors == "Ann"


def test_a_run_that_was_submitted_shows_once_with_its_credits(tmp_path, protocol):
    run = enter(tmp_path / "runs", protocol, "mine", cost=cost(1), origin="run")
    submit(run.folder, Declaration(authors="Ann"), results=tmp_path / "results")
    [entry] = Store(tmp_path / "runs", tmp_path / "results").entries()
    assert (entry.result.name, entry.result.method.authors) == ("mine", "Ann")


@pytest.mark.parametrize(
    ("system", "typed"),
    [
        ("second.py:Second", "Second"),
        ("second.py:Second", "systems/second.py:Second"),
        ("second.py:Second", r"C:\systems\second.py:Second"),
        ("registered", "Second"),
        ("registered", "registered"),
    ],
)
def test_a_plugin_is_found_by_its_class_or_the_name_that_ran_it(tmp_path, protocol, system, typed):
    enter(tmp_path, protocol, "x[seed=1]", method={"system": system, "class_name": "Second"})
    enter(tmp_path, protocol, "other", method={"system": "first.py:First"})
    assert Store(tmp_path).find(typed).result.name == "x[seed=1]"


def test_one_board_is_read_without_the_others(tmp_path, protocol, monkeypatch):
    other = write_corpus(tmp_path / "other", meetings=3, name="other")
    store, read = Store(tmp_path / "runs"), []
    mine, theirs = (enter(tmp_path / "runs", each, "a") for each in (protocol, other))
    whole = storing.read_entry
    monkeypatch.setattr(storing, "read_entry", lambda folder: read.append(folder) or whole(folder))
    before = store.stamps()
    for dataset in mine.result.task.signature, "talks", tmp_path / "talks":
        assert store.entries(dataset) == [mine]
    assert read == [mine.folder] * 3
    enter(tmp_path / "runs", other, "b")
    changed = [key for key, stamp in store.stamps().items() if stamp != before[key]]
    assert changed == [theirs.result.task.signature]


def test_wrong_seating_is_named(tmp_path):
    references = {id: conversation(120, people=("Ana", "Ben", "Cy", "Di")) for id in "ab"}
    protocol, rng = write_corpus(tmp_path, references), np.random.default_rng(0)

    def seating(turns, **method):
        outputs = {"a": turns, "b": references["b"]}
        return enter(tmp_path, protocol, "x", outputs=outputs, method=method).result

    truth = references["a"]
    erring = Turns((a, b, "Di" if i % 7 == 0 else who) for i, (a, b, who) in enumerate(truth))
    swapped = erring.renamed({"Ana": "Ben", "Ben": "Ana"})
    assert seating(swapped).seating == {"a": {"Ana": "Ben", "Ben": "Ana"}}
    moved = seating(truth.renamed({"Ana": "Ben", "Ben": "Cy", "Cy": "Ana"}))
    assert "in a, Cy is where Ana is listed and Ana is where Ben is listed" in moved.seating_note
    assert seating(erring).seating_note == seating(swapped, named=False).seating_note == ""
    assert not seating(Turns([(0, 120, "Ben")])).seating
    for _ in range(20):
        assert not seating(Turns((a, b, rng.choice(truth.people)) for a, b, _ in truth)).seating
