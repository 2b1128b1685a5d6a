"""A leaderboard's timelines: one page, and the data that it loads, some recordings at a time."""

import json
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from ... import registry
from ...display.rendering import render
from ...errors import VisdiarError
from ...protocol import Protocol
from ...results.entry import Entry
from .. import timelines
from ..rows import Row
from ..standings import Leaderboard
from .file_names import key, result_key
from .folder import Files
from .videos import films_of

LAYOUT = 2
"""Of the data. It rises when the page can no longer read files that were written earlier."""


@dataclass(frozen=True)
class Choices:
    """Where datasets are sought, what a site may show of them, and whom to tell."""

    data: tuple[Path, ...]
    video: bool
    show_restricted: bool
    quick: bool
    warn: Callable[[str], None]
    progress: Callable[[str], None]


@dataclass
class Timelines:
    files: Files = field(default_factory=dict)
    systems: dict[str, tuple[str, str]] = field(default_factory=dict)
    """By the key of each result that is drawn, its label and the start of its files' names."""
    lacking: str = ""
    """Why there are none."""


def timeline_files(
    board: Leaderboard, entries: Mapping[Row, Entry], choices: Choices, existing: Collection[str]
) -> Timelines:
    """The timelines of the rows whose outputs were kept.

    A file's name stands for its contents. So `existing` ones stay while a registered corpus is out
    of reach, and a quick refresh does not work them out again.
    """
    stored = list(entries.values())
    if not any(each.rescorable for each in stored):
        return Timelines()
    protocol = timelines.open_protocol(stored, choices.data)
    restricted = timelines.is_restricted(board.results, protocol)
    if restricted and not choices.show_restricted:
        return Timelines(lacking=timelines.RESTRICTED)
    registered = board.task.name in registry.names("dataset")
    if not protocol and (not registered or any(each.whereabouts().folder for each in stored)):
        return Timelines(lacking=timelines.NO_DATASET)  # Its owner may have withdrawn it.

    drawn, ids = Timelines(), recording_order(board)
    folder = "restricted" if restricted else "turns"

    def add(source: str, make: Callable[[Protocol], Iterable[dict[str, Any]]]) -> bool:
        names = timelines.file_names(source, len(ids))
        if all(f"{name}.js" in existing for name in names) and (choices.quick or not protocol):
            drawn.files |= dict.fromkeys(f"{name}.js" for name in names)
        elif protocol:
            for name, part in timelines.in_files(source, list(make(protocol))).items():
                drawn.files[f"{name}.js"] = f'timelines["{name}"] = {json.dumps(part)};\n'
        return f"{names[0]}.js" in drawn.files

    reference = f"{folder}/{key('reference', f'{LAYOUT} {ids}')}"
    if not add(reference, lambda protocol: timelines.reference_data(protocol, ids)):
        return Timelines(lacking=timelines.NO_DATASET)
    for row, entry in entries.items():
        if row.result and entry.rescorable:
            made = f"{LAYOUT} {entry.result.name} {entry.result.created} {dict(row.rates)}"
            source = f"{folder}/{key(row.result.name, made)}"
            try:
                if add(source, partial(_system_data, entry, ids)):
                    drawn.systems[result_key(row.result)] = row.marked, source
            except (VisdiarError, OSError) as error:
                choices.warn(f"{row.label} has no timeline: {error}")
    if not drawn.systems:
        return Timelines(lacking="" if protocol else timelines.NO_DATASET)

    films = films_of(protocol, choices.warn, choices.progress) if protocol and choices.video else {}
    names = {id: f"video/{key(id, id)}.mp4" for id in films}
    drawn.files |= {names[id]: path for id, path in films.items()}
    drawn.files["timeline.html"] = render(
        "timeline.html",
        board=board,
        recordings=ids,
        reference=reference,
        systems=drawn.systems,
        films=names,
        per_file=timelines.PER_FILE,
    )
    return drawn


def recording_order(board: Leaderboard) -> list[str]:
    """A link names a recording by its place here."""
    return sorted(max(board.results, key=lambda each: len(each.recordings)).recordings)


def _system_data(entry: Entry, ids: Sequence[str], protocol: Protocol) -> list[dict[str, Any]]:
    return timelines.system_data(timelines.judged(entry, protocol), ids)
