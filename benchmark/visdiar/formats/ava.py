"""The CSV files of AVA-ActiveSpeaker: one row for each face in each frame.

    video_id, frame_timestamp, entity_box_x1, _y1, _x2, _y2, label, entity_id[, score]

A header is optional. With one, the columns may come in any order, and others are ignored.
"""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..errors import InputError
from .text import MOST_SECONDS, Paths, find_files

if TYPE_CHECKING:
    from pandas import DataFrame

SPEAKING = "SPEAKING_AUDIBLE"
_LABELS = (SPEAKING, "SPEAKING_NOT_AUDIBLE", "NOT_SPEAKING")
_BOX = tuple(f"entity_box_{side}" for side in ("x1", "y1", "x2", "y2"))
_COLUMNS = ("video_id", "frame_timestamp", *_BOX, "label", "entity_id", "score")
_TEXTS = ("video_id", "label", "entity_id")


class AvaFace(NamedTuple):
    """The rows of one `entity_id`, in order of time."""

    film: str
    id: str
    times: Floats
    values: Floats
    boxes: Floats


@dataclass(frozen=True, eq=False)
class AvaRows:
    """The rows of labels or of predictions, in the order of the files."""

    faces: Sequence[str]
    """The distinct values of `entity_id`."""
    films: Sequence[str]
    """The `video_id` of each of `faces`."""
    face: Ints
    """Each row's index in `faces`."""
    times: Floats
    values: Floats
    """A prediction's score. For a label, 1 where it is `SPEAKING_AUDIBLE` and otherwise 0."""
    boxes: Floats
    """x1, y1, x2 and y2 from 0 to 1, shape (n, 4); or (n, 0) if they were not asked for."""

    def by_face(self) -> Iterator[AvaFace]:
        order = np.lexsort((self.times, self.face))
        groups = np.split(order, np.bincount(self.face).cumsum()[:-1])
        for film, id, rows in zip(self.films, self.faces, groups, strict=True):
            yield AvaFace(film, id, self.times[rows], self.values[rows], self.boxes[rows])


def holds_ava(paths: Paths) -> bool:
    """Whether any of these files, folders or globs is a CSV file of AVA's."""
    try:
        files = find_files(paths, [".csv"])
    except InputError:
        return False
    return any(_layout(path) for path in files if path.suffix.lower() in (".csv", ".txt"))


def read_ava_labels(paths: Paths, *, boxes: bool = False) -> AvaRows:
    """A folder of films, one film, or the merged file."""
    table = _read(paths, _BOX if boxes else ())
    if len(unknown := table["label"].cat.categories.difference(_LABELS)):
        raise InputError(f"{unknown[0]!r} is no label of AVA's, which are {', '.join(_LABELS)}.")
    return _rows(table, table["label"] == SPEAKING)


def read_ava_predictions(paths: Paths) -> AvaRows:
    """The standard file of predictions, or a folder of them."""
    table = _read(paths, ["score"])
    if others := int((table["label"] != SPEAKING).sum()):
        raise InputError(
            f"The label is not {SPEAKING} in {others:,} of the predictions. Give it to every "
            "row, with a score that is higher the more likely it is."
        )
    return _rows(table, table["score"])


def ava_scores(labels: AvaRows, predictions: AvaRows) -> Floats:
    """The predicted score of each row of the labels. Every row needs exactly one."""
    faces = {id: i for i, id in enumerate(dict.fromkeys((*labels.faces, *predictions.faces)))}
    renumbered = np.array([faces[id] for id in predictions.faces], np.intp)[predictions.face]
    wanted, given = _keys(labels.face, labels.times), _keys(renumbered, predictions.times)
    rows, order = wanted.argsort(), given.argsort()
    wanted, given = wanted[rows], given[order]
    if np.array_equal(wanted, given) and np.diff(wanted).all():
        scores = np.empty(len(rows))
        scores[rows] = predictions.values[order]
        return scores
    faults = {
        "repeated in the labels": wanted[1:][np.diff(wanted) == 0],
        "missing": np.setdiff1d(wanted, given),
        "extra": np.setdiff1d(given, wanted),
        "repeated": given[1:][np.diff(given) == 0],
    }
    found = [
        f"{len(keys):,} row{'s are' if len(keys) > 1 else ' is'} {fault}, such as "
        f"{list(faces)[keys[0] >> 34]} at {(keys[0] & 2**34 - 1) / 1000} s"
        for fault, keys in faults.items()
        if len(keys)
    ]
    raise InputError(
        f"The predictions do not match the labels: {'; '.join(found)}. "
        f"Give one prediction for each of the {len(wanted):,} labelled rows."
    )


def _keys(face: Ints, times: Floats) -> Ints:
    """A face and a millisecond in one number."""
    keys: Ints = (face.astype(np.int64) << 34) + np.rint(1000 * times).astype(np.int64)
    return keys


def _rows(table: "DataFrame", values: Any) -> AvaRows:
    face, videos = table["entity_id"].cat, table["video_id"].cat
    film = np.empty(len(face.categories), np.intp)
    film[face.codes] = videos.codes
    if (film[face.codes] != videos.codes).any():
        raise InputError("An entity_id occurs under two video_ids. Start it with its film's id.")
    return AvaRows(
        face.categories.tolist(),
        videos.categories[film].tolist(),
        face.codes.to_numpy(np.intp),
        table["frame_timestamp"].to_numpy(),
        values.to_numpy(float),
        table[[side for side in _BOX if side in table]].to_numpy(float),
    )


def _read(paths: Paths, more: Sequence[str]) -> "DataFrame":
    import pandas as pd

    numbers = ["frame_timestamp", *more]
    tables = [_table(path, numbers) for path in find_files(paths, [".csv"])]
    return pd.DataFrame(
        {name: np.concatenate([each[name] for each in tables]) for name in numbers}
        | {
            name: pd.api.types.union_categoricals([each[name] for each in tables])
            for name in _TEXTS
        }
    )


def _table(path: Path, numbers: Sequence[str]) -> "DataFrame":
    import pandas as pd

    separator, skipped, header = _layout(path) or (",", 0, [])
    if lacking := [name for name in (*_TEXTS, *numbers) if name not in header]:
        raise InputError(
            f"{path} has no column {lacking[0]}. AVA's labels have {', '.join(_COLUMNS[:-1])}, "
            "and predictions have score too. Give the labels first."
        )
    columns = {header.index(name): name for name in (*_TEXTS, *numbers)}
    kinds: Any = {i: "category" if name in _TEXTS else float for i, name in columns.items()}
    try:
        table = pd.read_csv(
            path,
            sep=separator,
            header=None,
            skiprows=skipped,
            usecols=list(columns),
            dtype=kinds,
            skipinitialspace=True,
        ).rename(columns=columns)
    except ValueError as error:
        raise InputError(
            f"{path} cannot be read: {error}. Give one header at most, and numbers like 902.5."
        ) from None
    if table.isna().to_numpy().any():
        table = table.dropna(how="all")
    bad = table.isna().any(axis=1) | ~table["frame_timestamp"].between(0, MOST_SECONDS)
    if bad.any():
        raise InputError(
            f"{path} has an empty cell, a NaN or an impossible time in {bad.sum():,} of its rows. "
            f"The first is row {bad.argmax() + 1:,} of its data. Fill them in."
        )
    return table


def _layout(path: Path) -> tuple[str, int, Sequence[str]] | None:
    """The separator, the lines above the data, and the columns; or None if it is no AVA file."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        lines = list(islice(iter(lambda: file.readline(2000), ""), 50))
    for count, line in enumerate(lines):
        for separator in ",;\t":
            cells = [cell.strip() for cell in next(csv.reader([line], delimiter=separator))]
            header = ["_".join(cell.lower().split()) for cell in cells]
            if {"frame_timestamp", "entity_id"} <= {*header}:
                return separator, count + 1, header
            if len(cells) >= 8 and cells[6] in _LABELS:
                return separator, count, _COLUMNS[: len(cells)]
    return None
