"""The steps that run in a worker. Each saves what it makes, so that a later run can resume."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from ..digests import digest, file_digest
from ..errors import InputError, some
from ..locations import cache_folder
from ..protocol import Example
from ..recording import Recording
from ..results.score_archive import as_stored, closed
from ..scores import Scores
from ..system import System
from ..turns import Turns
from .cache import archives, reads
from .cache.costs import counted
from .cache.keys import (
    changed,
    files_digest,
    source_digest,
    source_files,
    use_files,
    weight_files,
)
from .workers.usage import Usage

_loaded: dict[str, System] = {}
"""The model that this worker used last."""
_confirmed: dict[Path, str] = {}
"""The source files that this worker has run, which a later edit no longer affects."""


@dataclass(frozen=True)
class Model:
    """A system as one fold trains it, named by all that decides its output."""

    system: System
    key: str
    trained: bool
    files: str
    """A digest of the files that it declares, or that its parameters name."""
    reads: str
    """The name of the list of what it reads undeclared."""
    weights: dict[Path, str]
    sources: dict[Path, str]
    """Like `weights`: each file's SHA-256 when the key was made."""

    @classmethod
    def of(cls, system: System) -> "Model":
        """The untrained system."""
        kind, files = type(system), files_digest(system)
        weights = {file: file_digest(file) for file in weight_files(system)}
        # A pickled model names its module, so a copy of the file elsewhere cannot use it.
        key = digest(
            kind.__module__, source_digest(kind), vars(system), files, reads.list_name(kind)
        )
        return cls(system, key, False, files, reads.list_name(kind), weights, source_files(kind))

    def trained_on(self, examples: Sequence[str]) -> "Model":
        """`examples` holds the digest of each training example."""
        return replace(self, key=digest(self.key, examples), trained=bool(examples))

    def begin(self, recordings: Iterable[Recording]) -> None:
        use_files(self.files)
        reads.ignore(path for each in recordings for path in each.files())

    @property
    def file(self) -> Path:
        return cache_folder() / "models" / f"{self.key}.zip"

    def output_file(self, recording: Recording) -> Path:
        key = digest(self.key, recording)
        return cache_folder() / "outputs" / f"{key}.zip"

    def training_usage(self) -> Usage | None:
        """What training took, or None if the cache holds no trained model."""
        usage: Usage | None = archives.read(self.file, "usage")
        return usage

    def confirm(self) -> None:
        """Refuse work that other code or weights did than those which the key names."""
        if files := changed(dict(self.sources.items() - _confirmed.items()) | self.weights):
            raise InputError(
                f"{some(each.name for each in files)} changed during the run. Run it again"
            )
        _confirmed.update(self.sources)
        reads.note(type(self.system), self.reads)

    def loaded(self) -> System:
        if self.key not in _loaded:
            _loaded.clear()
            if self.trained:
                if (system := archives.read(self.file, "system")) is None:
                    self.file.unlink(missing_ok=True)
                    raise InputError("its trained model is gone from the cache. Run it again")
                _loaded[self.key] = system
            else:
                self.system.load()
                _loaded[self.key] = self.system
        return _loaded[self.key]


@dataclass(frozen=True)
class Prediction:
    """One recording's turns, scores or both, with what they cost."""

    turns: Turns | None
    scores: Scores | None
    evidence: str
    usage: Usage
    training: Usage


def fit(model: Model, examples: Sequence[Example]) -> None:
    """Train a fresh copy, so that no fold inherits what another has learnt."""
    _loaded.clear()
    model.begin(each.recording for each in examples)
    model.system.load()
    with counted() as costs:
        model.system.fit(examples)
    model.confirm()
    archives.write(model.file, usage=costs.own, system=model.system)


def predict(model: Model, recording: Recording, anyone: bool) -> Prediction:
    """Without `anyone`, the finder has found nobody, and the system is not asked."""
    model.begin([recording])
    file = model.output_file(recording)  # Now, since the media may be replaced meanwhile.
    if not anyone:
        nobody = Scores([], np.empty((0, 0)), [])
        return Prediction(Turns(), nobody, "nobody found", Usage(), Usage())
    system = model.loaded()
    with counted() as costs:
        output = valid_output(system, recording, system.predict(recording))
        turns = output if isinstance(output, Turns) else None
        scores = output if isinstance(output, Scores) else system.confidence(recording)
    if scores is not None and not isinstance(valid_output(system, recording, scores), Scores):
        raise InputError(f"confidence returned {type(scores).__name__}, not Scores")
    # As they will be stored, so that a threshold on the stored scores gives the same turns.
    scores = scores and closed(as_stored(scores), recording.end)
    evidence, training = system.evidence(recording) or "", model.training_usage() or Usage()
    model.confirm()
    archives.write(
        file, prediction=(made := Prediction(turns, scores, evidence, costs.total, training))
    )
    return made


def cached_prediction(model: Model, recording: Recording) -> Prediction | None:
    prediction: Prediction | None = archives.read(model.output_file(recording), "prediction")
    return prediction


def valid_output(system: System, recording: Recording, output: Any) -> Turns | Scores:
    """What `predict` returned, as turns inside the window or as scores."""
    if (core := sys.modules.get("pyannote.core")) and isinstance(output, core.Annotation):
        output = Turns.from_annotation(output)
    if not isinstance(output, Turns | Scores):
        raise InputError(
            f"predict returned {type(output).__name__}, not Turns, Scores or a pyannote Annotation"
        )
    if system.named and (strangers := sorted(set(output.people) - set(recording.names))):
        raise InputError(
            f"predict names {some(strangers)}, but the people are {some(recording.names, 10)}. "
            "Use `recording.names`, or declare `named = False`"
        )
    if isinstance(output, Scores):
        return output
    inside = output.crop(recording.start, recording.end)
    if len(output) and not len(inside):
        raise InputError(
            f"every turn lies outside the window from {recording.start:g} to {recording.end:g} s. "
            "Times are seconds on the media's clock, not from the window's start"
        )
    return inside
