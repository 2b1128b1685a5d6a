"""`bench table` with several datasets, chosen columns and means."""

import csv
import statistics

import pytest

from stored_results import enter, write_corpus
from visdiar import InputError, Store
from visdiar.report import results_table

MISSED = {"talks": [0.1, 0.2, 0.6], "other": [0.3, 0.4, 0.5]}


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("grid")
    for name, shares in MISSED.items():
        protocol = write_corpus(folder / name, meetings=2, name=name)
        for seed, share in enumerate(shares):
            for window, label in (1, f"S[seed={seed}]"), (2, f"S[seed={seed},window=2]"):
                method = {"system": "s.py:S", "parameters": {"seed": seed, "window": window}}
                enter(
                    folder, protocol, label.replace("[seed=0]", ""), share / window, method=method
                )
    enter(folder, protocol, "rule", 0.7)
    return Store(folder)


def rows(table):
    return {row["System"]: row for row in csv.DictReader(table.export("csv").splitlines())}


def test_seeds_become_one_row_with_a_mean_and_a_deviation(store):
    table = results_table(store, dataset=list(MISSED), mean_over="seed")
    found = rows(table)
    assert list(found) == ["S", "S[window=2]", "rule"]
    for name, shares in MISSED.items():
        assert float(found["S"][f"{name} DER"]) == pytest.approx(100 * statistics.mean(shares))
        assert float(found["S"][f"{name} DER SD"]) == pytest.approx(100 * statistics.stdev(shares))
    assert found["rule"]["talks DER"] == found["rule"]["other DER SD"] == ""
    assert not {"p", "Diff."} & found["S"].keys()
    assert r"S{[}window=2{]} & \textbf{15.0 $\pm$ 13.2} & \textbf{20.0" in table.export("latex")


@pytest.mark.parametrize("name", ["S", "s.py:S", "systems/s.py:S"])
def test_a_plugin_is_found_by_its_class_or_the_name_that_ran_it(store, name):
    assert len(rows(results_table(store, [name], dataset="talks"))) == 6
    table = results_table(store, ["rule", name], dataset=list(MISSED), mean_over="seed")
    assert list(rows(table)) == ["rule", "S", "S[window=2]"]


def test_columns_are_those_asked_for_in_every_kind_of_table(store):
    for names, dataset, expected in (
        ([], "talks", ["Rank", "System", "F", "Miss", "Source"]),
        (["S", "S[seed=1]"], "talks", ["System", "seed", "F", "Diff.", "Miss"]),
        (["rule", "S"], list(MISSED), ["System", "talks F", "talks Miss", "other F", "other Miss"]),
    ):
        table = results_table(store, names, dataset=dataset, columns=["F", "miss"])
        assert [each.name for each in table.visible().columns] == expected


@pytest.mark.parametrize(
    ("names", "options", "said"),
    [
        ([], {"columns": ["derr"]}, "Did you mean 'der'"),
        ([], {"mean_over": "sed"}, "Did you mean 'seed'"),
        (["rules"], {}, "Did you mean 'rule'"),
        (["rule"], {}, "no result of rule on talks"),
        ([], {"baseline": "rule"}, "takes no --baseline"),
    ],
)
def test_mistakes_are_named(store, names, options, said):
    with pytest.raises(InputError, match=said):
        results_table(store, names, dataset=["other", "talks"], **options)


def test_two_sweeps_and_one_table_give_a_row_for_each_system(bench, tmp_path):
    for name in MISSED:
        write_corpus(tmp_path / name, meetings=2, name=name)
        bench("run", "-s", "random", "-s", "everyone", "-d", name, "--sweep", "seed=1,2,3", "-j", 1)
    options = "--mean-over", "seed", "--columns", "der,f", "--format", "markdown"
    text = bench("table", "-d", "talks", "-d", "other", *options).stdout
    header, _, *body = (line for line in text.splitlines() if line.startswith("|"))
    assert header == "| System | talks DER | talks F | other DER | other F |"
    assert [(line.split()[1], line.count("±")) for line in body] == [("everyone", 0), ("random", 4)]
