"""The files of one leaderboard: its page and exports, a page per result, and the timelines."""

from collections.abc import Collection, Sequence

from ...display.rendering import render
from ...display.table import SUFFIXES
from ...inputs.kinds import inputs_of
from ...results.entry import Entry
from .. import board_tables, first_format
from ..rows import rates_by
from ..standings import Leaderboard, leaderboard
from . import result_tables
from .file_names import board_key, result_key
from .folder import Card, Files
from .timeline_files import Choices, recording_order, timeline_files


def board_files(
    entries: Sequence[Entry], choices: Choices, existing: Collection[str]
) -> tuple[Leaderboard, Files]:
    """The leaderboard and its files, by their paths in its folder, which holds `existing` now."""
    board = leaderboard(entries)
    by_key = {result_key(first_format.shown(entry.result)): entry for entry in entries}
    stored = {row: by_key[result_key(row.result)] for row in board.rows if row.result}
    drawn = timeline_files(board, stored, choices, existing)
    if drawn.lacking and not choices.quick:
        choices.warn(f"{board.title} has no timelines. {drawn.lacking}")
    files, shared = drawn.files, {"key": result_key, "board": board, "drawn": drawn}

    places = {id: i for i, id in enumerate(recording_order(board))}
    for section in board.sections:
        for row in section.rows:
            if row.result:
                by_recording = rates_by(row.result, "recording")
                table = result_tables.recordings_table(row.result, by_recording, board)
                files[f"{result_key(row.result)}.csv"] = table.export("csv")
                files[f"{result_key(row.result)}.html"] = render(
                    "result.html",
                    section=section,
                    row=row,
                    result=row.result,
                    curve=board_tables.precision_chart([row], board.caveat),
                    by_recording=by_recording,
                    places=places,
                    tables=result_tables,
                    **shared,
                )

    table, charts = board_tables.main_table(board), dict(board_tables.cost_charts(board))
    curves = board_tables.precision_chart(board.ranked, board.caveat)
    charts = {"precision.svg": curves, **charts} if curves else charts
    files |= {f"leaderboard{suffix}": table.export(kind) for kind, suffix in SUFFIXES.items()}
    files |= {name: chart.svg for name, chart in charts.items()}
    files["errors.svg"] = board_tables.errors_chart(board).svg
    timed = [each.cost for each in board.results if each.cost and not each.method.chance]
    files["index.html"] = render(
        "board.html",
        charts=charts,
        by_group=board_tables.group_table(board),
        hardware=list(dict.fromkeys(each.hardware for each in timed)),
        **shared,
    )
    return board, files


def card(board: Leaderboard) -> Card:
    """What the front page shows of a leaderboard. Those with systems on real video come first."""
    read = {kind for row in board.ranked if row.result for kind in row.result.method.inputs}
    video = not read.isdisjoint(inputs_of("picture"))
    return Card(
        title=board.title,
        signature=board.task.signature,
        place=(not board.ranked, board.task.synthetic, not video),
        html=render(
            "card.html", board=board, folder=board_key(board.task.signature), key=result_key
        ),
    )
