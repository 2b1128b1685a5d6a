"""The steps that run in a worker. Each saves what it makes, so that a later run can resume."""

import pickle
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import cloudpickle

from ..digests import digest, file_digest
from ..errors import InputError, some
from ..locations import cache_folder, replacing
from ..protocol import Example
from ..recording import Recording
from ..scores import Scores
from ..system import System
from ..turns import Turns
from .cache.features import feature_usage, recorded_requests, use_weights
from .cache.keys import changed, source_digest, source_files, weight_files
from .workers.usage import Usage, measured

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
    confidence: bool
    """Whether predictions come with the system's confidence."""
    weights: dict[Path, str]
    sources: dict[Path, str]
    """Like `weights`: each file's SHA-256 when the key was made."""

    @classmethod
    def of(cls, system: System, examples: Sequence[str], confidence: bool) -> "Model":
        """`examples` holds the digest of each training example."""
        weights = {file: file_digest(file) for file in weight_files(system)}
        # A pickled model names its module, so a copy of the file elsewhere cannot use it.
        code = (type(system).__module__, source_digest(type(system)))
        key = digest(code, vars(system), [*weights.values()], examples)
        return cls(system, key, bool(examples), confidence, weights, source_files(type(system)))

    @property
    def file(self) -> Path:
        return cache_folder() / "models" / f"{self.key}.zip"

    def output_file(self, recording: Recording) -> Path:
        key = digest(self.key, recording, self.confidence)
        return cache_folder() / "outputs" / f"{key}.zip"

    def training_usage(self) -> Usage | None:
        """What training took, or None if the cache holds no trained model."""
        usage: Usage | None = _read(self.file, "usage")
        return usage

    def confirm(self) -> None:
        """Refuse work that other code or weights did than those which the key names."""
        if files := changed(dict(self.sources.items() - _confirmed.items()) | self.weights):
            raise InputError(
                f"{some(each.name for each in files)} changed during the run. Run it again"
            )
        _confirmed.update(self.sources)

    def loaded(self) -> System:
        if self.key not in _loaded:
            _loaded.clear()
            if self.trained:
                if (system := _read(self.file, "system")) is None:
                    self.file.unlink(missing_ok=True)
                    raise InputError("its trained model is gone from the cache. Run it again")
                _loaded[self.key] = system
            else:
                self.system.load()
                _loaded[self.key] = self.system
        return _loaded[self.key]


@dataclass(frozen=True)
class Prediction:
    """One recording's output, with what it cost."""

    output: Turns | Scores
    confidence: Scores | None
    evidence: str
    usage: Usage
    training: Usage


def fit(model: Model, examples: Sequence[Example]) -> None:
    """Train a fresh copy, so that no fold inherits what another has learnt."""
    _loaded.clear()
    use_weights(model.weights)
    model.system.load()
    with measured() as usage:
        model.system.fit(examples)
    model.confirm()
    _write(model.file, usage=usage, system=model.system)


def predict(model: Model, recording: Recording) -> Prediction:
    use_weights(model.weights)
    file = model.output_file(recording)  # Now, since the media may be replaced meanwhile.
    system = model.loaded()
    with measured() as usage, recorded_requests() as requests:
        output = valid_output(system, recording, system.predict(recording))
    usage += feature_usage(requests)
    prediction = Prediction(
        output,
        system.confidence(recording) if model.confidence else None,
        system.evidence(recording) or "",
        usage,
        model.training_usage() or Usage(),
    )
    model.confirm()
    _write(file, prediction=prediction)
    return prediction


def cached_prediction(model: Model, recording: Recording) -> Prediction | None:
    prediction: Prediction | None = _read(model.output_file(recording), "prediction")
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


def _write(path: Path, **values: object) -> None:
    """A zip archive, since that shows whether the file is whole."""
    with replacing(path) as scratch, ZipFile(scratch, "w") as archive:
        for name, value in values.items():
            with archive.open(name, "w", force_zip64=True) as file:
                cloudpickle.dump(value, file)


def _read(path: Path, name: str) -> Any:
    """One value of a cache file, or None if it is absent or a power cut has spoilt it."""
    try:
        with ZipFile(path) as archive:
            return pickle.loads(archive.read(name))
    except (FileNotFoundError, BadZipFile):
        return None
