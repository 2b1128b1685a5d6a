"""Who is ranked against whom, and how sure the ranks are."""

import re
from dataclasses import replace

import pytest
from rich.console import Console

import visdiar
from stored_results import enter, write_corpus
from visdiar import InputError, Paper, PublishedRow
from visdiar.formats import read_turns
from visdiar.report import leaderboard, leaderboard_table


@pytest.fixture
def add(tmp_path):
    usual = write_corpus(tmp_path / "corpus")

    def add(name, missed=0.1, protocol=usual, **more):
        return enter(tmp_path / "results", protocol, name, missed, **more).result

    add.protocol = usual
    return add


def ranks(results):
    return {row.label: row.rank for row in leaderboard(results).ranked}


def printed(table, width=200):
    console = Console(width=width)
    with console.capture() as capture:
        console.print(table)
    return capture.get()


def test_each_kind_of_input_is_ranked_within_itself(add):
    inputs = {
        "closeups": ("video",),
        "room": ("video", "side", "screen"),
        "gaze": ("gaze",),
        "microphone": ("audio",),
        "headsets": ("headsets",),
        "mix": ("mix",),
        "both": ("video", "audio"),
    }
    results = [
        add(name, 0.7 - 0.1 * i, method={"inputs": used})
        for i, (name, used) in enumerate(inputs.items())
    ]
    assert ranks(results) == dict.fromkeys(inputs, 1) | {"closeups": 2}
    groups = leaderboard(results).groups
    assert [row.label for row in groups[0].rows] == ["room", "closeups"]
    references = {each.rows[0].label for each in groups if "not ranked against" in each.remark}
    assert references == {"microphone", "headsets", "mix", "both"}


def test_rows_rank_together_only_if_told_the_same(add):
    found = {"told": "nothing", "finder": "hawk", "pretrained": ["AVA"]}
    results = [add("seated", 0.1), add("open", 0.3, method=found), add("other", 0.2)]
    assert ranks(results) == {"open": 1, "seated": 1, "other": 2}
    text = printed(leaderboard_table(results))
    for said in "Video, told nothing", "open: finder “hawk”.", "open: pretrained on AVA.":
        assert said in text
    assert "Every system: told the people." in printed(leaderboard_table(results[::2]))


def test_the_rank_is_the_place_and_the_range_is_what_tests_leave_open(add):
    results = [add("a", [0.1, 0.2] * 5), add("b", [0.21, 0.1] * 5), add("c", 0.5)]
    found = [(row.rank, row.places) for row in leaderboard(results).ranked]
    assert found == [(1, (1, 2)), (2, (1, 2)), (3, (3, 3))]
    assert re.search(r"\n +2 +1–2 +b ", printed(leaderboard_table(results)))


def test_many_results_on_few_meetings_still_get_ranks(add, tmp_path):
    few = write_corpus(tmp_path / "few", meetings=6)
    results = [add(f"s{i}", 0.05 * (i + 1), few) for i in range(12)]
    assert list(ranks(results).values()) == list(range(1, 13))
    assert "correct" in " ".join(leaderboard_table(results).notes)


def test_under_five_meetings_the_order_is_marked_untested(add, tmp_path):
    few = write_corpus(tmp_path / "few", meetings=4)
    results = [add("a", [0.1, 0.2] * 2, few), add("b", [0.25, 0.1] * 2, few)]
    assert ranks(results) == {"a": 1, "b": 2}
    table = leaderboard_table(results)
    assert all("order untested" in table.export(kind) for kind in ("markdown", "csv", "latex"))
    assert "interval" not in printed(table)


def test_different_signatures_never_share_a_ranking(add, tmp_path):
    collared = write_corpus(tmp_path / "collared", collar=0.25)
    with pytest.raises(InputError, match=r"different signatures.*collar:0\|.*collar:0.25"):
        leaderboard_table([add("a"), add("b", protocol=collared)])


def test_unfair_results_are_listed_last_with_the_reason(add):
    cut = add("cut", 0.0)
    cut = cut.model_copy(update={"recordings": dict(list(cut.recordings.items())[1:])})
    results = [
        add("honest", 0.5),
        add("leaky", 0.0, leaks=["shares m0"]),
        add("broken", 0.0, failures={"m1": "crashed"}),
        cut,
    ]
    assert ranks(results) == {"honest": 1}
    assert leaderboard(results).rows[0].label == "honest"
    text = printed(leaderboard_table(results))
    assert "leaky is unranked: trained on test data: shares m0" in text
    assert "broken is unranked: incomplete" in text
    assert "cut is unranked: its recordings differ" in text


def test_chance_floor_and_quoted_rows_stand_apart(add):
    row = PublishedRow("Theirs", {"der": 1.5}, "theirs")
    protocol = replace(add.protocol, paper=Paper("Them 1999", "Table 9", "talks", (row,)))
    results = [add("a", 0.5, protocol), add("dice", 0.1, protocol, method={"chance": True})]
    assert ranks(results) == {"a": 1}
    sections = {s.title: [row.label for row in s.rows] for s in leaderboard(results).sections}
    assert sections == {
        "Video": ["a"],
        "Chance": ["dice", "best single person"],
        "Floor": ["best one-at-a-time"],
        "Quoted from a paper": ["Theirs"],
    }
    assert "Them 1999, Table 9" in printed(leaderboard_table(results))


def test_a_protocol_that_ranks_by_f_puts_the_highest_first(add, tmp_path):
    by_f = write_corpus(tmp_path / "f", metric="f")
    nameless = add("nameless", 0.0, by_f, method={"named": False})
    assert ranks([add("a", 0.5, by_f), add("b", 0.1, by_f), nameless]) == {"b": 1, "a": 2}


@pytest.mark.parametrize("width", [50, 80, 120])
def test_a_narrow_terminal_folds_names_and_never_cuts_a_figure(add, width):
    text = printed(leaderboard_table([add("[red]a" + "-long" * 20, 0.123)]), width)
    assert max(map(len, text.splitlines())) <= width
    assert "12.3  [12.3, 12.3]" in text and "[red]a" in text and "…" not in text


def test_the_two_diart_latencies_cannot_be_told_apart_on_ami(real_data, tmp_path):
    protocol = visdiar.load_protocol("ami/standard", [real_data])
    method = {"inputs": ("audio",), "named": False}
    board = leaderboard(
        enter(tmp_path, protocol, f.stem, outputs=read_turns(f), kept=False, method=method).result
        for f in (real_data / "outputs").glob("*.rttm")
    )
    rows = {row.label: row for row in board.ranked}
    assert [row.rank for row in board.ranked] == list(range(1, 8))
    assert rows["diart-4s"].places[0] <= rows["diart-5s"].rank <= rows["diart-4s"].places[1]
    assert rows["diart-1s"].places == (7, 7)
