"""Timestamped scores per person, as NPZ or as a table."""

import re
import zipfile
from collections import defaultdict
from pathlib import Path

import numpy as np

from ..errors import InputError, some
from ..scores import Scores
from .rows import joined
from .spreadsheet import PERSON, RECORDING, find_columns, find_sheet, heading, read_sheet
from .text import Paths, find_files, read_text, require_small
from .turn_columns import is_turn_header
from .turn_files import OTHERWISE, SUFFIXES, TABLES

_TIME = ("time", "timestamp", "t", "seconds", "frame time", "frame timestamp")
_NOBODY = re.compile(
    r"(unnamed|level)( \d+)*|index|idx|row|step|(\w+ )?frames?( \w+)?|(fps|rate)( \w+)?|"
    r"samples?( \w+)?|time(stamp)?( \w+)*|seconds|pts|start|end|duration|width|height|"
    r"threshold|notes?|comments?|remarks"
)
"""Headings of columns that are no person's."""
_ROLES = {
    "time": _TIME,
    "recording": (*RECORDING, "id"),
    "person": (*PERSON, "face", "track"),
    "score": ("score", "probability", "prob", "logit", "confidence", "value"),
}


def read_scores(paths: Paths) -> dict[str, Scores]:
    """The scores of each recording in files, folders or globs of NPZ, CSV or TSV.

    Where a file names no recording, its stem is the id.
    """
    files = find_files(paths, (".npz", *TABLES))
    return joined({path: _table(path) if _is_table(path) else _npz(path) for path in files})


def holds_scores(paths: Paths) -> bool:
    """Whether these files hold scores, and not turns. A mixture is refused."""
    kinds = {_has_scores(path): path for path in find_files(paths, (".npz", *SUFFIXES), OTHERWISE)}
    if len(kinds) > 1:
        raise InputError(f"{kinds[True]} holds scores and {kinds[False]} turns. Give one kind.")
    return True in kinds


def _is_table(path: Path) -> bool:
    return path.suffix.lower() in TABLES


def _is_header(row: list[str]) -> bool:
    return len(row) > 1 and "time" in find_columns(row, _ROLES)


def _has_scores(path: Path) -> bool:
    if not _is_table(path):
        return path.suffix.lower() == ".npz"
    sheet = find_sheet(path, read_text(path), lambda row: is_turn_header(row) or _is_header(row))
    return sheet is not None and not is_turn_header(sheet.header)


def _npz(path: Path) -> dict[str, Scores]:
    try:
        with zipfile.ZipFile(path) as archive:
            require_small(path, sum(each.file_size for each in archive.infolist()))
        with np.load(path, allow_pickle=False) as arrays:
            values = arrays["values" if "values" in arrays else "scores"]
            people = arrays["people"].astype(str).tolist()
            return {path.stem: Scores(arrays["times"], values, people)}
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except Exception as error:  # zipfile, zlib and NumPy raise a dozen kinds for a damaged file.
        raise InputError(
            f"{path} holds no scores ({error}). Write it with numpy.savez(path, times=..., "
            "values=..., people=[...]): n seconds, n rows of a score per person, and the names."
        ) from None


def _table(path: Path) -> dict[str, Scores]:
    sheet = read_sheet(path, _is_header, "time, and a column per person or person and score")
    columns = find_columns(sheet.header, _ROLES)
    if long := "person" in columns and "score" in columns:
        scored = [columns["score"]]
    else:
        taken = {columns.get(role) for role in ("time", "recording")}
        scored = [
            i
            for i, text in enumerate(sheet.header)
            if text and i not in taken and not _NOBODY.fullmatch(" ".join(heading(text)).strip())
        ]
    mark = sheet.decimal_mark([columns["time"], *scored])
    times = np.array(sheet.seconds(columns["time"], mark), float)
    values = np.array([sheet.numbers(column, mark) for column in scored]).T
    names = np.array(sheet.texts(columns["person"]) if long else [sheet.header[i] for i in scored])
    ids = sheet.texts(columns["recording"]) if "recording" in columns else [path.stem] * len(times)
    if not long and len(set(names)) < max(len(names), 1):
        raise InputError(f"{path} needs one column for each person, and has: {some(names)}.")
    counting = (values == values.round()).all(axis=0) & (values[1:] > values[:-1]).all(axis=0)
    if not long and len(times) > 4 and counting.any():
        name = names[counting.argmax()]
        raise InputError(f"In {path}, '{name}' counts rows and is no person's score. Remove it.")
    groups = defaultdict(list)
    for row, id in enumerate(ids):
        groups[id].append(row)

    found = {}
    for id, rows in groups.items():
        own, step = np.unique(times[rows], return_inverse=True)
        people, who = np.unique(names[rows] if long else names, return_inverse=True)
        cells = step[:, None] * len(people) + (who[:, None] if long else who)
        if len(firsts := np.unique(cells[:, 0], return_index=True)[1]) < len(rows):
            again = rows[np.setdiff1d(np.arange(len(rows)), firsts)[0]]
            raise sheet.error(again, "this time has a score already. Give each recording an id.")
        table = np.full((len(own), len(people)), np.nan)
        table.flat[cells] = values[rows]
        found[id] = Scores(own, table, people.tolist())
    return found
