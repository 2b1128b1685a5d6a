"""A leaderboard as tables and charts."""

from collections.abc import Iterable, Iterator, Sequence

from ..display import labels
from ..display.charts import Chart, error_chart, line_chart, scatter_chart
from ..display.table import Cell, Column, Table
from ..results.entry import Entry
from ..results.result import Cost, Result
from .rows import CSV_FACTS, INTERVAL, Row, csv_facts, group_names, notes, rate_column, rates_by
from .standings import Leaderboard, Section, leaderboard

MOST_GROUPS = 24
"""With more, scores by group show on each result's page only."""
MOST_CURVES = 8
RANGE = Column("Range", 0)


def leaderboard_table(results: Iterable[Result | Entry]) -> Table:
    """The leaderboard of results with one signature, to print with Rich or to export."""
    return main_table(leaderboard(results))


def main_table(board: Leaderboard, metrics: Sequence[str] = ()) -> Table:
    task, metrics = board.task, metrics or board.columns
    columns = [Column("Rank", 0), RANGE, Column("System", role="name")]
    for metric in metrics:
        columns += [rate_column(metric, task), *[INTERVAL] * (metric == task.metric)]

    def cells(row: Row, section: Section) -> Iterator[Cell]:
        yield from (row.rank or "", row.places or "", row.name)
        for metric in metrics:
            yield row.figure(metric, section.rows)
            if metric == task.metric:
                yield row.interval or ""
        yield from (row.source, *csv_facts(row, task))

    said = [*notes(board.rows), *board.notes, task.paper.note if task.paper else ""]
    return Table(
        labels.caption(task),
        [*columns, Column("Source", role="aside"), *CSV_FACTS],
        {each.heading: [list(cells(row, each)) for row in each.rows] for each in board.sections},
        [*said, f"Signature: {task.signature}"],
        board.caveat,
    ).without_empty_columns()


def group_table(board: Leaderboard) -> Table | None:
    """The ranking metric for each group of people, if there are several and not too many."""
    metric = board.task.metric
    groups = dict(sorted(group_names(board.results[0]).items()))
    if not 1 < len(groups) <= MOST_GROUPS:
        return None

    def cells(row: Row, result: Result) -> list[Cell]:
        rates = rates_by(result, "group")
        return [row.name, *(rates[each][metric] if each in rates else None for each in groups)]

    sections = {s.title: [cells(r, r.result) for r in s.rows if r.result] for s in board.sections}
    return Table(
        f"{labels.heading(metric, board.task)} by group of people",
        [Column("System"), *(Column(name, 1) for name in groups.values())],
        {title: rows for title, rows in sections.items() if rows},
        ["Intervals and tests speak for these groups only. Other people may give another order."],
        board.caveat,
    )


def _small_print(caveat: str, rows: Iterable[Row]) -> str:
    """What a chart of these rows must say when it stands alone."""
    disclosures = labels.disclosures(row.result for row in rows if row.result)
    return " ".join(filter(None, (caveat, *disclosures)))


def errors_chart(board: Leaderboard) -> Chart:
    """Each row's DER, in its parts."""
    parts = "miss", "false_alarm", "confusion"
    sections = {
        section.heading: [
            (row.marked, der, row.text("der"), [row.rates.get(part) or 0.0 for part in parts])
            for row in section.rows
            if (der := row.rates.get("der")) is not None
        ]
        for section in board.sections
    }
    return error_chart(
        f"{board.title}: {labels.heading('der', board.task)} and its parts",
        {title: rows for title, rows in sections.items() if rows},
        _small_print(board.caveat, board.rows),
    )


def precision_chart(rows: Iterable[Row], caveat: str) -> Chart | None:
    """Precision against recall, for the first few rows that have scores."""
    drawn = [(row, row.result) for row in rows if row.result and row.result.curve][:MOST_CURVES]
    if not drawn:
        return None
    return line_chart(
        f"Precision against recall on {labels.title(drawn[0][1].task)}",
        {f"{row.marked}: AP {row.text('ap')}": result.curve for row, result in drawn},
        x_label="Recall (%)",
        y_label="Precision (%)",
        caveat=_small_print(caveat, (row for row, _ in drawn)),
        marked=False,
    )


def cpu_per_hour(cost: Cost) -> float:
    """CPU seconds for an hour of recording; 0 where that is unknown."""
    return 3600 * cost.cpu_seconds / cost.media_seconds if cost.media_seconds > 0 else 0.0


def cost_charts(board: Leaderboard) -> Iterator[tuple[str, Chart]]:
    """The ranked results' scores against time and against memory, with names for files."""
    metric = board.task.metric
    for what, label, measure in (
        ("time", "CPU seconds per hour of recording", cpu_per_hour),
        ("memory", "Peak memory (MB)", lambda cost: cost.peak_memory_mb),
    ):
        sets = {
            section.title: [
                (row.marked, measure(row.result.cost), row.rates[metric] or 0.0)
                for row in section.rows
                if row.rank and row.result and row.result.cost and measure(row.result.cost) > 0
            ]
            for section in board.groups
        }
        if sets := {title: points for title, points in sets.items() if points}:
            name = labels.heading(metric, board.task)
            chart = scatter_chart(
                f"{name} against {what} on {board.title}",
                sets,
                x_label=label,
                y_label=f"{name} (%), {labels.direction(metric)}",
                caveat=_small_print(board.caveat, board.ranked),
            )
            yield f"{what}.svg", chart
