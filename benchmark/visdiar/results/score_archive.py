"""The scores behind a result, in one compressed file of plain arrays."""

import json
import math
import zipfile
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from ..errors import InputError
from ..scores import Scores

_MOST_BYTES = 2**30
"""Unpacked. All of AVA's validation set takes under 100 MB."""
_MOST_CELLS = 2**28


def as_stored(scores: Scores) -> Scores:
    """In single precision, unless that would make a tenth of the distinct scores equal.

    It rounds down, so that a score which equals a threshold does not come to exceed it.
    """
    with np.errstate(over="ignore"):
        single = scores.values.astype(np.float32)
    if np.array_equal(single, scores.values, equal_nan=True):
        return scores
    np.nextafter(single, np.float32(-np.inf), out=single, where=single > scores.values)
    if len(np.unique(single)) < 0.9 * len(np.unique(scores.values)):
        return scores
    return Scores(scores.times, single, scores.people)


def closed(scores: Scores, end: float = math.inf) -> Scores:
    """With a last row of no opinion at `end`, or else after a usual step.

    They then mean the same to someone who does not know how long the recording is.
    """
    edges = scores.edges(end)
    if not len(scores.times) or edges[-1] <= edges[-2] or np.isnan(scores.values[-1]).all():
        return scores
    return Scores(edges, np.vstack((scores.values, scores.values[-1] * np.nan)), scores.people)


def write_archive(path: Path, scores: Mapping[str, Scores]) -> None:
    """Write the scores of each recording, `as_stored`."""
    index = [(id, len(each.times), each.people) for id, each in scores.items()]
    known, values = [], []
    for each in scores.values():
        cells = as_stored(each).values.T
        known.append(~np.isnan(cells).ravel())
        with np.errstate(over="ignore"):
            single = (double := cells.ravel()[known[-1]]).astype(np.float32)
        values.append(single if np.array_equal(single, double) else double)
    # The bits of evenly spaced times differ by almost equal amounts, which compress to nothing.
    bits = np.concatenate([each.times for each in scores.values()]).view(np.int64)
    np.savez_compressed(
        path,
        index=np.frombuffer(json.dumps(index).encode(), np.uint8),
        steps=np.diff(bits, prepend=0),
        known=np.packbits(np.concatenate(known)),
        values=np.concatenate(values),
    )


def read_archive(path: Path) -> dict[str, Scores]:
    """What `write_archive` wrote."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(each.file_size for each in archive.infolist()) > _MOST_BYTES:
                raise ValueError(f"it unpacks to more than {_MOST_BYTES >> 20} MB")
        with np.load(path, allow_pickle=False) as arrays:
            index = json.loads(arrays["index"].tobytes())
            times = arrays["steps"].cumsum().view(np.float64)
            known, values = arrays["known"], arrays["values"]
        if 8 * known.size > _MOST_CELLS:
            raise ValueError(f"it has room for more than {_MOST_CELLS:,} scores")
        cells = np.full(8 * known.size, np.nan)
        cells[np.unpackbits(known).view(bool)] = values
        scores = {}
        for id, rows, people in index:
            size = rows * len(people)
            scores[id] = Scores(times[:rows], cells[:size].reshape(len(people), rows).T, people)
            times, cells = times[rows:], cells[size:]
    except Exception as error:  # zipfile and NumPy have no one type of error for a damaged file.
        raise InputError(f"{path} holds no stored scores ({error}). Restore it.") from error
    return scores
