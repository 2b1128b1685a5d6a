"""One stored result: a folder with the result, its output and its scores."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ValidationError

from .. import formats, registry, scoring
from ..degradation import reapply
from ..errors import InputError, VisdiarError, some
from ..locations import data_roots
from ..protocol import Protocol
from ..scores import Scores
from ..turns import Turns
from .result import Result
from .score_archive import read_archive

RESULT, OUTPUT, SCORES, LOCAL = "result.json", "output.rttm", "scores.npz", "local.json"


class Whereabouts(BaseModel):
    """Where a result's dataset lies on this computer. Kept apart, so that it is never published."""

    folder: Path | None = None
    data: tuple[Path, ...] = ()
    sources: tuple[Path, ...] = ()
    """The system's file and the training folder, which the result's command only names."""

    @classmethod
    def of(cls, folder: Path) -> Self:
        """Those of the result in a folder, as far as they are known."""
        try:
            return cls.model_validate_json((folder / LOCAL).read_bytes())
        except (FileNotFoundError, ValidationError):
            return cls()


@dataclass(frozen=True)
class Entry:
    """A stored result."""

    result: Result
    folder: Path

    @property
    def rescorable(self) -> bool:
        """Whether its outputs were kept, and not only their figures."""
        return (self.folder / OUTPUT).exists()

    def outputs(self) -> dict[str, Turns] | None:
        """The system's turns by recording, or None if only its figures were kept."""
        return formats.read_rttm(self.folder / OUTPUT).turns if self.rescorable else None

    def scores(self) -> dict[str, Scores] | None:
        """The scores behind its turns by recording, if it has any and they were kept."""
        return read_archive(self.folder / SCORES) if (self.folder / SCORES).exists() else None

    def whereabouts(self) -> Whereabouts:
        return Whereabouts.of(self.folder)

    def is_on(self, dataset: str | Path | None) -> bool:
        """Whether a protocol's name, a dataset's folder or a signature fits; None always does."""
        return is_on(dataset, self.result.task.signature, self.folder)

    def protocol(self, data: Iterable[Path | str] = ()) -> Protocol | None:
        """The protocol as it was scored, or None if it is not here or has changed since."""
        local, name = self.whereabouts(), self.result.task.name
        if local.folder is None and name not in registry.names("dataset"):
            return None
        try:
            whole = registry.load_protocol(local.folder or name, [*data_roots(data), *local.data])
        except (VisdiarError, OSError):
            return None
        return self.restore(whole)

    def restore(self, whole: Protocol) -> Protocol | None:
        """`whole` with this result's recordings and degradation, if that gives its signature."""
        task, old = self.result.task, self.result.format == 1
        protocol = scoring.former_protocol(whole, task.metric) if old else whole
        protocol = protocol.testing(self.result.recordings)
        protocol = reapply(protocol, task.variant) if task.variant else protocol
        signatures = {task.signature, scoring.protocol_signature(protocol)}
        agree = len({scoring.without_layout(each) for each in signatures} if old else signatures)
        return protocol if agree == 1 else None


def read_entry(folder: Path) -> Entry:
    """The result in one folder."""
    file = folder / RESULT
    try:
        return Entry(Result.model_validate_json(file.read_bytes()), folder)
    except ValidationError as error:
        faults = {".".join(map(str, each["loc"])): each["msg"] for each in error.errors()}
        if "format" in faults:
            raise InputError(f"{file} has a newer format. Upgrade visdiar to read it.") from error
        listed = some((f"{key}: {fault}".lstrip(": ") for key, fault in faults.items()), 2)
        raise InputError(f"{file} is no valid result ({listed}). Restore or delete it.") from error


def is_on(dataset: str | Path | None, signature: str, folder: Path) -> bool:
    """`Entry.is_on`, for a result of which no more than the signature has been read."""
    if dataset is None or str(dataset) == signature or signature.startswith(f"{dataset}@"):
        return True
    if "|" in str(dataset):  # Another signature, which can be too long to look up as a path.
        return False
    place = registry.dataset_folder(dataset)
    return place is not None and place == Whereabouts.of(folder).folder
