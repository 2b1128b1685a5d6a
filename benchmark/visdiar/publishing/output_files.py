"""Reading outputs that were made elsewhere, under the ids of a protocol's recordings."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from .. import formats
from ..errors import InputError
from ..protocol import Protocol
from ..scores import Scores
from ..turns import Turns


def read_outputs(
    paths: Path | str, protocol: Protocol, tiers: Mapping[str, Sequence[str]] | None
) -> tuple[Mapping[str, Turns] | Mapping[str, Scores], Sequence[str]]:
    """The turns or the scores, and notes on what was left out."""
    ids = {id for each in protocol.examples for id in (each.id, each.meeting)}
    if formats.holds_ava(paths):
        return _ava_predictions(paths, protocol), ()
    if formats.holds_scores(paths):
        scores = formats.read_scores(paths)
        spelt = formats.respelling(scores, ids)
        return {spelt[id]: each for id, each in scores.items()}, ()
    contents = formats.read_contents(paths, tiers).with_ids(ids)
    return contents.turns, contents.notes


def _ava_predictions(paths: Path | str, protocol: Protocol) -> dict[str, Scores]:
    """Refuses rows that are missing, extra or repeated. A row is a turn of `Example.covered`."""
    covered = {each.id: each.covered for each in protocol.tests if each.covered is not None}
    if not covered:
        raise InputError(
            f"{paths} holds AVA's predictions, and {protocol.name} has no such labels. "
            "Give --dataset ava/val."
        )
    faces = [face for rows in covered.values() for face in rows.people]
    firsts = np.cumsum([0, *(len(rows.people) for rows in covered.values())])
    face = np.concatenate([rows.who + n for rows, n in zip(covered.values(), firsts, strict=False)])
    times = np.concatenate([rows.starts for rows in covered.values()])
    labels = formats.AvaRows(faces, (), face, times, np.empty(0), np.empty((0, 0)))
    values = formats.ava_scores(labels, formats.read_ava_predictions(paths))

    scores = {}
    for id, rows in covered.items():
        own, values = values[: len(rows)], values[len(rows) :]
        edges = np.union1d(rows.starts, rows.ends)
        table = np.full((len(edges), len(rows.people)), np.nan)
        for column, name in enumerate(rows.people):
            latest = rows.of(name)[0].searchsorted(edges, "right") - 1
            table[:, column] = own[rows.who == column][latest]
        scores[id] = Scores(
            edges, np.where(rows.mask(edges, rows.people), table, np.nan), rows.people
        )
    return scores
