"""A leaderboard as tables and charts."""

from collections.abc import Iterable, Iterator

from .. import scoring
from ..display import labels
from ..display.charts import Chart, error_chart, scatter_chart
from ..display.table import Cell, Column, Table
from ..results.result import Cost, Result
from ..results.store import Entry
from .standings import Leaderboard, Rates, Row, Section, leaderboard, tallies_by

INTERVAL, P_VALUE = Column("95% interval", 1), Column("p", 3, never_zero=True)
MOST_GROUPS = 24
"""With more, scores by group show on each result's page only."""


def leaderboard_table(results: Iterable[Result | Entry]) -> Table:
    """The leaderboard of results with one signature, to print with Rich or to export."""
    return main_table(leaderboard(results))


def main_table(board: Leaderboard) -> Table:
    metric, *others = board.columns
    columns = [Column("Rank", 0), Column("System"), rate_column(metric), INTERVAL]
    columns += [*map(rate_column, others), Column("Source")]

    def cells(row: Row, section: Section) -> list[Cell]:
        source = "quoted" if section is board.published else row.source
        figures = [row.rates.get(metric), row.interval, *map(row.rates.get, others)]
        return [row.rank or "", row.marked, *figures, source]

    notes = [row.note for row in board.rows if row.note]
    notes += [labels.SCORES_ALONE] * any(row.scores_alone for row in board.rows)
    notes += [*board.notes, board.task.paper.note if board.task.paper else ""]
    table = Table(
        labels.caption(board.task),
        columns,
        {_heading(each): [cells(row, each) for row in each.rows] for each in board.sections},
        [*notes, f"Signature: {board.task.signature}"],
        board.caveat,
    )
    return table.without_empty_columns()


def rate_column(metric: str) -> Column:
    return Column(labels.METRICS[metric][0], 1)


def _heading(section: Section) -> str:
    remarks = "; ".join(filter(None, (section.remark, "order untested" * section.untested)))
    return f"{section.title} ({remarks})" if remarks else section.title


def group_table(board: Leaderboard) -> Table | None:
    """The ranking metric for each group of people, if there are several and not too many."""
    metric = board.task.metric
    groups = sorted(tallies_by(board.results[0], "group"))
    if not 1 < len(groups) <= MOST_GROUPS:
        return None

    def cells(label: str, result: Result) -> list[Cell]:
        tallies = tallies_by(result, "group")
        return [label, *(scoring.rates(tallies.get(g, ()))[metric] for g in groups)]

    sections = {
        s.title: [cells(row.marked, row.result) for row in s.rows if row.result]
        for s in board.sections
    }
    return Table(
        f"{labels.METRICS[metric][0]} by group of people",
        [Column("System"), *(Column(group, 1) for group in groups)],
        {title: rows for title, rows in sections.items() if rows},
        ["Intervals and tests speak for these groups only. Other people may give another order."],
        board.caveat,
    )


def error_parts(rates: Rates) -> list[float]:
    return [rates.get(part) or 0.0 for part in ("miss", "false_alarm", "confusion")]


def errors_chart(board: Leaderboard) -> Chart:
    """Each row's DER, in its parts."""
    sections = {
        _heading(section): [
            (row.marked, error_parts(row.rates))
            for row in section.rows
            if row.rates.get("der") is not None
        ]
        for section in board.sections
    }
    shown = {title: rows for title, rows in sections.items() if rows}
    return error_chart(f"{board.title}: DER and its parts", shown, board.caveat)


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
                (row.label, measure(row.result.cost), row.rates[metric] or 0.0)
                for row in section.rows
                if row.rank and row.result and row.result.cost and measure(row.result.cost) > 0
            ]
            for section in board.groups
        }
        if sets := {title: points for title, points in sets.items() if points}:
            name = labels.METRICS[metric][0]
            chart = scatter_chart(
                f"{name} against {what} on {board.title}",
                sets,
                x_label=label,
                y_label=f"{name} (%), {labels.direction(metric)}",
                caveat=board.caveat,
            )
            yield f"{what}.svg", chart
