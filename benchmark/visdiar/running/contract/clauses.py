"""The trials of a system against its contract, inside a worker."""

import os
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from ... import _BUILT_IN
from ...arrays import Floats
from ...errors import InputError, VisdiarError, some
from ...feature import Series
from ...protocol import Example
from ...recording import Recording
from ...scores import Scores
from ...turns import Turns
from ..cache.features import Request
from ..fit_predict import Model, valid_output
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


Outcome = tuple[Turns | Scores, dict[str, str]]
"""The output on the trial's recording, and the breaches found, by clause."""


@dataclass(frozen=True)
class Trial:
    """A system that is loaded and trained from scratch, and then tried on a recording."""

    model: Model
    train: Sequence[Example]
    recording: Recording

    def brief(self, cuts: int, seed: list[int]) -> Outcome:
        output = self._first()
        return output, self._look_ahead(output, cuts, seed)

    def thorough(
        self, others: Sequence[Recording], folders: set[Path], cuts: int, seed: list[int]
    ) -> Outcome:
        """Also tries whether it remembers other recordings, or reads in the dataset's `folders`."""
        opened: set[str] = set()
        sys.addaudithook(lambda event, args: opened.add(str(args[0])) if event == "open" else None)
        output = self._first()
        *_, again = map(self._predict, (*others, self.recording))
        if (time := first_difference(output, again)) is not None:
            breach = f"a second call of predict differs from the first at {time:.2f} s"
            return output, {REPEATABLE: breach}
        return output, self._undeclared(output, opened, folders) | self._look_ahead(
            output, cuts, seed
        )

    def _first(self) -> Turns | Scores:
        system, recording = self.model.system, self.recording
        self.model.begin([])
        system.load()
        if self.train:
            system.fit(self.train)
        output = self._predict(recording)
        scores = system.confidence(recording) if isinstance(output, Turns) else None
        if scores is not None and not isinstance(valid_output(system, recording, scores), Scores):
            raise InputError(f"confidence returned {type(scores).__name__}, not Scores")
        return output

    def _predict(self, recording: Recording) -> Turns | Scores:
        return valid_output(self.model.system, recording, self.model.system.predict(recording))

    def _undeclared(
        self, output: Turns | Scores, opened: set[str], folders: set[Path]
    ) -> dict[str, str]:
        paths = {Path(p).resolve() for p in list(opened) if Path(p).suffix.lower() in ANNOTATIONS}
        paths -= set(map(Path.resolve, self.model.weights))
        outside = (path for path in paths if not path.is_relative_to(sys.prefix))
        if read := [path.name for path in outside if any(map(path.is_relative_to, folders))]:
            return {DECLARED: f"it opens {some(sorted(read))} in the dataset's folder"}
        # A built-in feature sees only frames, so where the file lies cannot matter to it.
        kept = [
            Request.of(self.recording, view, feature, "").file()
            for view, feature in self.model.system.features(self.recording)
            if type(feature).__module__.startswith(_BUILT_IN)
        ]
        with _empty_cache() as scratch:
            for file in filter(Path.exists, kept):
                (folder := scratch / file.parent.name).mkdir(exist_ok=True)
                shutil.copy(file, folder)
            if _same(output, partial(self._predict, relocated(self.recording, scratch))):
                return {}
        return {DECLARED: "its output changes when only its declared media is in the folder"}

    def _look_ahead(self, output: Turns | Scores, cuts: int, seed: list[int]) -> dict[str, str]:
        if (latency := self.model.system.latency) is None:
            return {}
        for end in _cuts(self.recording, output, latency, cuts, np.random.default_rng(seed)):
            with _empty_cache() as scratch:
                short = self._predict(cut_short(self.recording, end, scratch))
            if (time := first_difference(output, short, end - latency)) is not None:
                return {
                    ONLINE: f"with the media cut at {end:.2f} s, its decision at {time:.2f} s "
                    f"changes, but it declares a latency of {latency:g} s"
                }
        return {}


@contextmanager
def _empty_cache() -> Iterator[Path]:
    """A scratch folder that serves as the cache, so that all is computed again from the copies."""
    usual = os.environ["VISDIAR_CACHE"]
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        os.environ["VISDIAR_CACHE"] = scratch
        try:
            yield Path(scratch)
        finally:
            os.environ["VISDIAR_CACHE"] = usual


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
