"""The files of one leaderboard: its page and exports, a page per result, and the timelines."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...display import labels
from ...display.escape import public
from ...display.rendering import render
from ...display.table import SUFFIXES
from ...errors import VisdiarError
from ...protocol import Protocol
from ...results.result import Result
from ...results.store import Entry, slug
from .. import board_tables, timelines
from ..standings import Leaderboard
from . import result_tables
from .videos import films_of


@dataclass(frozen=True)
class Choices:
    """Where datasets are sought, and what a site may show of them."""

    data: tuple[Path, ...]
    video: bool
    show_restricted: bool


def board_key(signature: str) -> str:
    return _key(signature.partition("@")[0], signature)


def result_key(result: Result) -> str:
    return _key(result.name, f"{bool(result.failures)} {result.name}")


def _key(name: str, identity: str) -> str:
    """A file name that is safe everywhere, reads like `name` and is unique to `identity`."""
    return f"{slug(public(name))}-{hashlib.sha256(identity.encode()).hexdigest()[:12]}"


def board_files(
    board: Leaderboard,
    entries: Sequence[Entry],
    choices: Choices,
    warn: Callable[[str], None],
    *,
    explain: bool,
) -> dict[str, str | Path]:
    """Each file's text or source, by its path in the leaderboard's folder."""
    by_key = {result_key(entry.result): entry for entry in entries}
    kept = {key: by_key[key] for key in map(result_key, board.results) if by_key[key].rescorable}
    files: dict[str, str | Path] = {}
    protocol = _protocol_to_draw(entries, choices) if kept else ""
    if isinstance(protocol, Protocol):
        files = _timeline_files(board, protocol, kept, choices.video, warn)
    elif protocol and explain:
        warn(f"{board.title} has no timelines. {protocol}")
    shared = {
        "board": board,
        "labels": labels,
        "key": result_key,
        "drawn": {key for key in kept if f"turns/{key}.js" in files},
        "no_timelines": "" if isinstance(protocol, Protocol) else protocol,
        "recordings": {} if isinstance(protocol, str) else timelines.places(protocol),
    }

    for section in board.sections:
        for row in section.rows:
            if row.result:
                files[f"{result_key(row.result)}.html"] = render(
                    "result.html",
                    section=section,
                    row=row,
                    result=row.result,
                    tables=result_tables,
                    **shared,
                )

    table, charts = board_tables.main_table(board), dict(board_tables.cost_charts(board))
    files |= {f"leaderboard{suffix}": table.export(kind) for kind, suffix in SUFFIXES.items()}
    files |= {name: chart.svg for name, chart in charts.items()}
    files["errors.svg"] = board_tables.errors_chart(board).svg
    files["index.html"] = render(
        "board.html",
        charts=charts,
        by_group=board_tables.group_table(board),
        hardware=list(dict.fromkeys(each.cost.hardware for each in board.results if each.cost)),
        **shared,
    )
    return files


def _protocol_to_draw(entries: Sequence[Entry], choices: Choices) -> Protocol | str:
    """The protocol of these results if its reference may be drawn, or else why not."""
    protocol = timelines.open_protocol(entries, choices.data)
    results = [entry.result for entry in entries]
    if timelines.is_restricted(results, protocol) and not choices.show_restricted:
        return timelines.RESTRICTED
    return protocol or timelines.NO_DATASET


def _timeline_files(
    board: Leaderboard,
    protocol: Protocol,
    entries: dict[str, Entry],
    video: bool,
    warn: Callable[[str], None],
) -> dict[str, str | Path]:
    files: dict[str, str | Path] = {}
    marks = {result_key(row.result): row.marked for row in board.rows if row.result}
    systems = {}
    for key, entry in entries.items():
        try:
            data = timelines.system_data(protocol, timelines.stretches(entry, protocol))
        except (VisdiarError, OSError) as error:
            warn(f"{entry.result.name} has no timeline: {error}")
            continue
        files[f"turns/{key}.js"] = f'timelines["{key}"] = {json.dumps(data)};\n'
        systems[key] = marks[key]
    if not systems:
        return files

    films = films_of(protocol, warn) if video else {}
    names = {id: f"video/{_key(id, id)}.mp4" for id in films}
    files |= {names[id]: path for id, path in films.items()}
    recordings = [
        timelines.reference_data(each, protocol.settings, names.get(each.id, ""))
        for each in protocol.tests
    ]
    files["timeline.html"] = render(
        "timeline.html", board=board, recordings=recordings, systems=systems
    )
    return files
