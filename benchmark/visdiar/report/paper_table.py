"""Chosen results against a baseline, as a table for a paper."""

from collections.abc import Sequence
from pathlib import Path

from .. import scoring
from ..display import labels
from ..display.table import Cell, Column, Table
from ..results.result import Result
from ..results.store import Store
from .board_tables import INTERVAL, P_VALUE, main_table, rate_column
from .lookup import entries_named
from .standings import Row, leaderboard, tallies_by


def results_table(
    store: Store,
    names: Sequence[str],
    *,
    baseline: str | None = None,
    dataset: str | Path | None = None,
) -> Table:
    """The named results, each tested against `baseline` or else against the first.

    A system's name alone brings all its results. Parameters in which results of one system differ
    get a column each. With no names and no baseline, the table is the whole leaderboard.
    """
    entries = entries_named(store, names, baseline, dataset)
    board, results = leaderboard(entries), [each.result for each in entries]
    if not (names or baseline):
        return main_table(board)
    rows = [next(row for row in board.rows if row.result is result) for result in results]
    metric, parameters = board.task.metric, _differing(results)
    shown = [key for key in board.columns[1:] if key not in ("jer", "ier")][:3]
    mixed = len({labels.group(each.method.inputs) for each in results}) > 1
    alone = any(row.scores_alone for row in rows)

    def cells(result: Result, row: Row, test: list[Cell]) -> list[Cell]:
        own = result.method.parameters
        return [
            row.marked,
            labels.inputs(result) if mixed else "",
            *(labels.value(own[name]) if name in own else "" for name in parameters),
            *(row.rates[metric], row.interval, *test),
            *(row.rates[key] for key in shown),
            row.source if alone else "",
        ]

    tests = _tests(results, metric)
    columns = [Column("System"), Column("Inputs"), *map(Column, parameters)]
    columns += [rate_column(metric), INTERVAL, Column("Diff.", 1, signed=True)]
    columns += [Column("Its interval", 1, signed=True), P_VALUE, *map(rate_column, shown)]
    columns.append(Column("Source"))
    notes = [row.note for row in rows if row.note] + [labels.SCORES_ALONE] * alone
    if len(results) > 1:
        tested = tests[1][-1] is not None
        notes.append(
            f"Differences are from {results[0].label}"
            + (
                "; p is from paired permutation tests over meetings, Holm-corrected."
                if tested
                else ", and untested: there are too few meetings."
            )
        )
    return Table(
        labels.caption(board.task),
        columns,
        {"": list(map(cells, results, rows, tests))},
        [*notes, f"Signature: {board.task.signature}"],
        board.caveat,
    ).without_empty_columns()


def _differing(results: Sequence[Result]) -> list[str]:
    """The parameters in which two results of one system differ."""
    values: dict[tuple[str, str], set[str]] = {}
    for result in results:
        for name, value in result.method.parameters.items():
            values.setdefault((result.method.system, name), set()).add(labels.value(value))
    return list(dict.fromkeys(name for (_, name), seen in values.items() if len(seen) > 1))


def _tests(results: Sequence[Result], metric: str) -> list[list[Cell]]:
    """Each result's difference from the first, its interval and its corrected p-value."""
    baseline, *others = (tallies_by(each, "meeting") for each in results)
    tests = [scoring.paired_test(each, baseline, metric) for each in others]
    corrected = iter(scoring.holm([t.p_value for t in tests if t.p_value is not None]).tolist())
    return [[None] * 3, *([t.difference, t.interval, next(corrected, None)] for t in tests)]
