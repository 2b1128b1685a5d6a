"""One trial of a system against its contract, inside a worker."""

import os
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from ...arrays import Floats
from ...errors import VisdiarError, some
from ...feature import Series
from ...protocol import Example
from ...recording import Recording
from ...scores import Scores
from ...system import System
from ...turns import Turns
from ..cache.features import use_weights
from ..cache.keys import weight_files
from ..fit_predict import valid_output
from .media_copies import cut_points, cut_short, relocated

VALID, REPEATABLE, DECLARED, ONLINE = (
    "valid turns and known people",
    "the same output twice",
    "declared inputs only",
    "no look-ahead",
)
ANNOTATIONS = {".rttm", ".uem", ".eaf", ".textgrid", ".tsv", ".csv", ".xml", ".toml"}
EARLY_CHANGES = 24
"""Cuts fall among the first changes of the output, so that the cut copies stay short."""
TOLERANCE = 1.5e-3
"""Seconds by which two outputs may differ, since video containers round times to milliseconds."""


def trial(
    system: System,
    train: Sequence[Example],
    recordings: Sequence[Recording],
    folders: set[Path],
    cuts: int,
    seed: list[int],
) -> tuple[Turns | Scores, dict[str, str]]:
    """The output on the first recording, and the breaches found, by clause."""
    opened: set[str] = set()
    sys.addaudithook(lambda event, args: opened.add(str(args[0])) if event == "open" else None)
    use_weights(weights := weight_files(system))
    system.load()
    if train:
        system.fit(train)

    def predict(recording: Recording) -> Turns | Scores:
        return valid_output(system, recording, system.predict(recording))

    recording, breaches = recordings[0], {}
    output, *_, again = map(predict, (*recordings, recording))
    if (time := first_difference(output, again)) is not None:
        breaches[REPEATABLE] = f"a second call of predict differs from the first at {time:.2f} s"
        return output, breaches

    paths = {
        Path(each).resolve() for each in list(opened) if Path(each).suffix.lower() in ANNOTATIONS
    }
    paths = {p for p in paths - set(map(Path.resolve, weights)) if not p.is_relative_to(sys.prefix)}
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        # An empty cache, so that features are computed again from the copies.
        os.environ["VISDIAR_CACHE"] = scratch
        if read := [p.name for p in paths if any(map(p.is_relative_to, folders))]:
            breaches[DECLARED] = f"it opens {some(sorted(read))} in the dataset's folder"
        elif not _same(output, partial(predict, relocated(recording, Path(scratch)))):
            breaches[DECLARED] = "its output changes when only its declared media is in the folder"
        if (latency := system.latency) is not None:
            for end in _cuts(recording, output, latency, cuts, np.random.default_rng(seed)):
                short = predict(cut_short(recording, end, Path(scratch)))
                if (time := first_difference(output, short, end - latency)) is not None:
                    breaches[ONLINE] = (
                        f"with the media cut at {end:.2f} s, its decision at {time:.2f} s changes, "
                        f"but it declares a latency of {latency:g} s"
                    )
                    break
    return output, breaches


def _same(output: Turns | Scores, other: Callable[[], Turns | Scores]) -> bool:
    try:
        return first_difference(output, other()) is None
    except (OSError, VisdiarError):
        return False


def _cuts(
    recording: Recording,
    output: Turns | Scores,
    latency: float,
    count: int,
    rng: np.random.Generator,
) -> list[float]:
    """Random cuts, most of them just after a decision changes, where a peek at one frame shows."""
    points = cut_points(recording)
    changes = np.unique([output.starts, output.ends]) if isinstance(output, Turns) else np.empty(0)
    changes = changes[(changes > recording.start) & (changes + latency < points[-1])]
    wanted = rng.permutation(changes[:EARLY_CHANGES])[: max(1, count - 1)]
    last = max(recording.start, recording.end - latency)
    anywhere = rng.uniform(recording.start, last, max(0, count - len(wanted)))
    after = points.searchsorted(np.concatenate([wanted, anywhere]) + latency + TOLERANCE)
    return sorted(set(points[after[after < len(points)]].tolist()))


def first_difference(a: Turns | Scores, b: Turns | Scores, until: float = np.inf) -> float | None:
    """The first time before `until` at which two outputs disagree, if there is one."""
    people = sorted({*a.people, *b.people})
    edges = np.unique(np.concatenate([_changes(a), _changes(b), [min(until, 1e9)]]))
    edges = edges[edges <= until]
    starts = edges[:-1][np.diff(edges) > TOLERANCE]
    one, two = (_values(each, starts + TOLERANCE / 2, people) for each in (a, b))
    differs = ~np.isclose(one, two, rtol=1e-5, atol=1e-7, equal_nan=True).all(axis=1)
    return float(starts[differs][0]) if differs.any() else None


def _changes(output: Turns | Scores) -> Floats:
    return (
        np.concatenate([output.starts, output.ends]) if isinstance(output, Turns) else output.times
    )


def _values(output: Turns | Scores, times: Floats, people: Sequence[str]) -> Floats:
    if isinstance(output, Turns):
        return output.mask(times, people).astype(float)
    held = Series(output.times, output.values).at(times, hold=np.inf)
    columns = dict(zip(output.people, held.T, strict=True))
    return np.array([columns.get(name, np.full(len(times), np.nan)) for name in people]).T
