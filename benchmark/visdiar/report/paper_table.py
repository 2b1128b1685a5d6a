"""Chosen results against a baseline, as a table for a paper."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from .. import scoring
from ..display import labels
from ..display.table import Cell, Column, Table
from ..errors import InputError, unknown
from ..results.result import Result
from ..results.store import Store
from .board_tables import main_table
from .grid import grid_table
from .lookup import entries_named
from .rows import (
    CSV_FACTS,
    INTERVAL,
    P_VALUE,
    Row,
    caveat,
    csv_facts,
    notes,
    rate_column,
    tallies_by,
)
from .standings import leaderboard, rows_of

TESTS = [
    Column("Diff.", 1, signed=True),
    Column("Its interval", 1, signed=True),
    P_VALUE,
    Column("Holm p", 3, never_zero=True),
]


def results_table(
    store: Store,
    names: Sequence[str] = (),
    *,
    baseline: str | None = None,
    dataset: str | Path | Sequence[str | Path] | None = None,
    columns: Iterable[str] = (),
    mean_over: str | None = None,
) -> Table:
    """The named results, each tested against `baseline` or else against the first.

    A system's name alone brings all its results. Parameters in which results of one system differ
    get a column each. With no names and no baseline, the table is the whole leaderboard. `columns`
    are keys of rates, of which the first is tested.

    With several datasets, or with the mean over a parameter, it is a table of systems by datasets,
    which has no tests.
    """
    metrics = list(dict.fromkeys(each.lower() for each in columns))
    for metric in metrics:
        if metric not in scoring.METRICS:
            raise unknown("column", metric, scoring.METRICS)
    datasets = [dataset] if isinstance(dataset, str | Path) else list(dict.fromkeys(dataset or ()))
    if len(datasets) > 1 or mean_over:
        if baseline:
            raise InputError(
                "A table of several datasets or of means has no tests, so it takes no --baseline. "
                "Leave that out, or test single results on one dataset."
            )
        return grid_table(store, names, datasets, metrics, mean_over)
    entries = entries_named(store, names, baseline, datasets[0] if datasets else None)
    if not (names or baseline):
        return main_table(leaderboard(entries), metrics)
    return _against_first(rows_of(entries), metrics)


def _against_first(rows: Sequence[Row], metrics: Sequence[str]) -> Table:
    results = [row.result for row in rows if row.result]
    task, parameters = results[0].task, _differing(results)
    usual = [key for key in labels.columns(task.metric) if key != "ier"][:4]
    metric, *others = metrics or dict.fromkeys([*usual, "ap"])
    mixed = len({labels.group(each.method)[:-1] for each in results}) > 1
    alone = any(row.scores_alone for row in rows)

    def cells(row: Row, result: Result, test: list[Cell]) -> list[Cell]:
        own, rivals = result.method.parameters, row.rivals(rows)
        known = row.rates.get(metric) is not None
        return [
            row.name,
            labels.inputs(result) if mixed else "",
            *(labels.value(own[name]) if name in own else "" for name in parameters),
            row.figure(metric, rivals),
            scoring.interval(tallies_by(result, "meeting"), metric) if known else None,
            *test,
            *(row.figure(key, rivals) for key in others),
            row.source if alone else "",
            *csv_facts(row, task),
        ]

    tests = _tests(results, metric)
    columns = [Column("System"), Column("Inputs"), *map(Column, parameters)]
    columns += [rate_column(metric, task), INTERVAL, *TESTS]
    columns += [*(rate_column(key, task) for key in others), Column("Source", role="aside")]
    said = notes(rows)
    if len(rows) > 1:
        said.append(f"Differences in {labels.heading(metric, task)} are from {rows[0].label}.")
        said[-1] += (
            " Interval and p are from a paired permutation test over meetings, uncorrected."
            if any(test[2] for test in tests)
            else " They are untested: there are too few meetings."
        )
        said[-1] += " Holm p is corrected for all tests here." * any(test[3] for test in tests)
    return Table(
        labels.caption(task, metric),
        [*columns, *CSV_FACTS],
        {"": list(map(cells, rows, results, tests))},
        [*said, f"Signature: {task.signature}"],
        caveat(results),
    ).without_empty_columns()


def _differing(results: Sequence[Result]) -> list[str]:
    """The parameters in which two results of one system differ."""
    values: dict[tuple[str, str], set[str]] = {}
    for result in results:
        for name, value in result.method.parameters.items():
            values.setdefault((result.method.system, name), set()).add(labels.value(value))
    return list(dict.fromkeys(name for (_, name), seen in values.items() if len(seen) > 1))


def _tests(results: Sequence[Result], metric: str) -> list[list[Cell]]:
    """Each result's cells of `TESTS`, where it and the first have the rate."""
    meetings = [tallies_by(each, "meeting") for each in results]
    known = [i for i, each in enumerate(results) if each.total.get(metric) is not None]
    tests = {
        i: scoring.paired_test(meetings[i], meetings[0], metric) for i in known[1:] if not known[0]
    }
    p_values = {i: test.p_value for i, test in tests.items() if test.p_value is not None}
    holm = dict(zip(p_values, scoring.holm(list(p_values.values())).tolist(), strict=True))
    cells: list[list[Cell]] = [[None] * len(TESTS) for _ in results]
    for i, test in tests.items():
        cells[i] = [
            test.difference,
            test.interval,
            test.p_value,
            holm.get(i) if len(holm) > 1 else None,
        ]
    return cells
