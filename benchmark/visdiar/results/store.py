"""Folders of results: `PROTOCOL/NAME-HASH/result.json`, with the output beside it as RTTM."""

import hashlib
import json
import os
import re
import shutil
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock
from pydantic import BaseModel, ValidationError

from .. import formats, registry, scoring
from ..degradation import reapply
from ..errors import InputError, VisdiarError, some, unknown
from ..locations import data_roots, replacing
from ..protocol import Protocol
from ..turns import Turns
from .result import Result

RUNS, PUBLISHED, SITE = Path("reports/runs"), Path("reports/results"), Path("reports/site")
RESULT, OUTPUT, LOCAL = "result.json", "output.rttm", "local.json"


class Whereabouts(BaseModel):
    """Where a result's dataset lies on this computer. Kept apart, so that it is never published."""

    folder: Path | None = None
    data: tuple[Path, ...] = ()
    sources: tuple[Path, ...] = ()
    """The system's file and the training folder, which the result's command only names."""


@dataclass(frozen=True)
class Entry:
    """A stored result."""

    result: Result
    folder: Path

    @property
    def rescorable(self) -> bool:
        """Whether its outputs were kept, and not only their scores."""
        return (self.folder / OUTPUT).exists()

    def outputs(self) -> dict[str, Turns] | None:
        """The system's turns by recording, or None if only its scores were kept."""
        return formats.read_turns(self.folder / OUTPUT) if self.rescorable else None

    def whereabouts(self) -> Whereabouts:
        try:
            return Whereabouts.model_validate_json((self.folder / LOCAL).read_bytes())
        except (FileNotFoundError, ValidationError):
            return Whereabouts()

    def is_on(self, dataset: str | Path | None) -> bool:
        """Whether a protocol's name, a dataset's folder or a signature fits; None always does."""
        if dataset is None or str(dataset) in (self.result.task.name, self.result.task.signature):
            return True
        folder = registry.dataset_folder(dataset)
        return folder is not None and folder == self.whereabouts().folder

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
        task = self.result.task
        protocol = whole.testing(self.result.recordings)
        protocol = reapply(protocol, task.variant) if task.variant else protocol
        return protocol if scoring.protocol_signature(protocol) == task.signature else None


class Store:
    """Reads all its folders and writes to the first. Default: reports/runs, reports/results."""

    def __init__(self, *folders: Path | str | None) -> None:
        self.folders = tuple(Path(each) for each in folders if each) or (RUNS, PUBLISHED)
        self.problems: dict[Path, str] = {}
        """The files that the last call of `entries` could not read, and why."""

    def entries(self) -> list[Entry]:
        """Every result. Of two folders' results with one name and signature, the newer."""
        self.problems = {}
        newest: dict[object, Entry] = {}
        for folder in self.folders:
            for file in sorted(folder.rglob(RESULT)):
                try:
                    entry = read_entry(file.parent)
                except InputError as error:
                    self.problems[file] = str(error)
                except FileNotFoundError:
                    continue  # Another run has just completed this incomplete result.
                else:
                    result = entry.result
                    key = (result.task.signature, result.name, bool(result.failures))
                    if key not in newest or newest[key].result.created <= result.created:
                        newest[key] = entry
        return list(newest.values())

    def find(self, name: str, dataset: str | Path | None = None) -> Entry:
        """The one result of this name or, failing that, of this system.

        `dataset` narrows the search: a protocol's name, a dataset's folder or a signature.
        """
        if len(found := self.matching(name, dataset)) > 1:
            listed = (f"{each.result.name!r} on {each.result.task.signature!r}" for each in found)
            raise InputError(
                f"{name!r} fits {len(found)} results: {some(listed)}. "
                "Give the full name, and with --dataset the protocol or its signature."
            )
        return found[0]

    def matching(self, name: str, dataset: str | Path | None = None) -> list[Entry]:
        """As `find`, but all that fit; at least one."""
        entries = [each for each in self.entries() if each.is_on(dataset)]
        found = [each for each in entries if name in (each.result.name, each.result.label)]
        found = found or [each for each in entries if each.result.method.system == name]
        if not found:
            where = f" on {dataset}" if dataset else ""
            kind = f"result{where} in {' or '.join(map(str, self.folders))} named"
            raise unknown(kind, name, sorted({each.result.name for each in entries}))
        return [each for each in found if not each.result.failures] or found

    def save(
        self,
        result: Result,
        outputs: Mapping[str, Turns] | None,
        *,
        whereabouts: Whereabouts | None = None,
        replace: bool = False,
    ) -> Entry:
        """Store a result. An incomplete one never displaces a complete one of its name."""
        complete = self.folder_of(result)
        incomplete = complete.with_name(f"{complete.name}-incomplete")
        folder = incomplete if result.failures else complete
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.parent / ".lock"):
            if (folder / RESULT).exists() and not (replace or result.failures):
                raise InputError(
                    f"{folder} already holds a result named {result.name!r}. "
                    "Choose another with --name, or pass --replace."
                )
            # Every file is written in full before the first takes its place.
            with ExitStack() as files:
                scratch = files.enter_context(replacing(folder / RESULT))
                _write(scratch, result.model_dump_json(indent=1))
                if whereabouts:
                    scratch = files.enter_context(replacing(folder / LOCAL))
                    _write(scratch, whereabouts.model_dump_json(indent=1))
                if outputs is not None:
                    formats.write_turns(files.enter_context(replacing(folder / OUTPUT)), outputs)
            if outputs is None:
                (folder / OUTPUT).unlink(missing_ok=True)
            if not result.failures:
                shutil.rmtree(incomplete, ignore_errors=True)
        return Entry(result, folder)

    def folder_of(self, result: Result) -> Path:
        """Where a complete result of this name and signature is kept."""
        key = hashlib.sha256(json.dumps([result.task.signature, result.name]).encode()).hexdigest()
        return self.folders[0] / slug(result.task.name) / f"{slug(result.name)}-{key[:8]}"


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


def slug(text: str) -> str:
    """A short file name, safe on every system, that resembles the text."""
    name = re.sub(r"[^a-z0-9]+", "-", text.lower())[:48].strip("-")
    return f"x-{name}" if re.fullmatch(r"|con|prn|aux|nul|(com|lpt)\d", name) else name


def _write(path: Path, text: str) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write(text + "\n")
        file.flush()
        os.fsync(file.fileno())
