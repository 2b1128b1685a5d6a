"""Folders of results: `PROTOCOL/NAME-HASH/result.json`, with the output beside it as RTTM."""

import hashlib
import json
import os
import re
import shutil
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from filelock import FileLock
from pydantic_core import from_json

from .. import formats, registry
from ..errors import InputError, some, unknown
from ..locations import replacing
from ..scores import Scores
from ..scoring.signature import without_layout
from ..turns import Turns
from .entry import LOCAL, OUTPUT, RESULT, SCORES, Entry, Whereabouts, is_on, read_entry
from .namesakes import LOCAL_RUN, PUBLISHED_RESULT, told_apart
from .result import Result
from .score_archive import write_archive

RUNS, PUBLISHED, SITE = Path("reports/runs"), Path("reports/results"), Path("reports/site")


class Store:
    """Reads all its folders and writes to the first. Default: reports/runs, reports/results."""

    def __init__(self, *folders: Path | str | None) -> None:
        self.folders = tuple(Path(each) for each in folders if each) or (RUNS, PUBLISHED)
        self.problems: dict[Path, str] = {}
        """The files that the last call of `entries` or `stamps` could not read, and why."""

    def entries(self, dataset: str | Path | None = None) -> list[Entry]:
        """Every result, or those on a protocol's name, a dataset's folder or a signature.

        If a result in the first folder has the name and signature of one in another, they are
        called "NAME (local)" and "NAME (published)".
        """
        return [entry for _, entry in self._named(dataset)]

    def stamps(self) -> dict[str, str]:
        """For each signature, a digest that changes with its results' files. None is read whole."""
        files = defaultdict(list)
        for _, folder, signature in self._located():
            for file in (folder / name for name in (RESULT, OUTPUT, SCORES)):
                with suppress(FileNotFoundError):
                    stat = file.stat()
                    files[signature].append((str(file), stat.st_size, stat.st_mtime_ns))
        return {
            key: hashlib.sha256(ascii(each).encode()).hexdigest() for key, each in files.items()
        }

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
        named = list(self._named(dataset))
        entries = [entry for _, entry in named]
        found = [each for each in entries if name in (each.result.name, each.result.label)]
        # Of a local run and its published namesake, the name alone means the newer.
        same = (entry for plain, entry in named if plain == name)
        newer = {(each.result.task.signature, bool(each.result.failures)): each for each in same}
        found = [*newer.values()] or found
        found = found or [each for each in entries if each.result.method.is_called(name)]
        if not found:
            where = f" on {dataset}" if dataset else ""
            kind = f"result{where} in {' or '.join(map(str, self.folders))} named"
            raise unknown(kind, name, sorted({each.result.name for each in entries}))
        return [each for each in found if not each.result.failures] or found

    def save(
        self,
        result: Result,
        outputs: Mapping[str, Turns] | None,
        scores: Mapping[str, Scores] | None = None,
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
                if scores:
                    write_archive(files.enter_context(replacing(folder / SCORES)), scores)
            if not scores:
                (folder / SCORES).unlink(missing_ok=True)
            if outputs is None:
                (folder / OUTPUT).unlink(missing_ok=True)
            if not result.failures:
                shutil.rmtree(incomplete, ignore_errors=True)
        return Entry(result, folder)

    def folder_of(self, result: Result) -> Path:
        """Where a complete result of this name and signature is kept."""
        key = hashlib.sha256(json.dumps([result.task.signature, result.name]).encode()).hexdigest()
        return self.folders[0] / slug(result.task.name) / f"{slug(result.name)}-{key[:8]}"

    def _named(self, dataset: str | Path | None) -> Iterator[tuple[str, Entry]]:
        """Each entry, and the name that it would have if no other folder held a namesake."""
        namesakes = defaultdict(list)
        for place, folder, signature in self._located(dataset):
            if entry := self._read(folder):
                task = entry.result.task.model_copy(update={"signature": signature})
                result = entry.result.model_copy(update={"task": task})
                key = result.name, signature, bool(result.failures)
                namesakes[key].append((place, Entry(result, folder)))
        return ((key[0], entry) for key, same in namesakes.items() for entry in told_apart(same))

    def _located(self, dataset: str | Path | None = None) -> list[tuple[str, Path, str]]:
        """Of each result: "local" or "published", its folder and its board's signature.

        A signature of format 1 does not say who is where. A registered protocol has always had
        everyone in the same place, so there such a result joins the newer ones.
        """
        self.problems, found = {}, []
        for root in self.folders:
            place = LOCAL_RUN if root == self.folders[0] else PUBLISHED_RESULT
            for file in sorted(root.rglob(RESULT)):
                if signature := _signature(file):
                    found.append((place, file.parent, signature))
                elif entry := self._read(file.parent):
                    found.append((place, file.parent, entry.result.task.signature))
        registered = tuple(f"{name}@" for name in registry.names("dataset"))
        newer = {
            old: signature
            for _, _, signature in found
            if signature.startswith(registered) and (old := without_layout(signature)) != signature
        }
        wanted = newer.get(str(dataset), dataset)
        found = [(place, folder, newer.get(own, own)) for place, folder, own in found]
        return [(place, folder, own) for place, folder, own in found if is_on(wanted, own, folder)]

    def _read(self, folder: Path) -> Entry | None:
        try:
            return read_entry(folder)
        except InputError as error:
            self.problems[folder / RESULT] = str(error)
        except FileNotFoundError:
            pass  # Another run has just completed this incomplete result.
        return None


def _signature(file: Path) -> str | None:
    """A result's signature from the first lines of its file, where `save` puts it."""
    with suppress(OSError, ValueError, LookupError, TypeError), file.open("rb") as opened:
        return str(from_json(opened.read(1024), allow_partial=True)["task"]["signature"])
    return None


def slug(text: str) -> str:
    """A short file name, safe on every system, that resembles the text."""
    name = re.sub(r"[^a-z0-9]+", "-", text.lower())[:48].strip("-")
    return f"x-{name}" if re.fullmatch(r"|con|prn|aux|nul|(com|lpt)\d", name) else name


def _write(path: Path, text: str) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write(text + "\n")
        file.flush()
        os.fsync(file.fileno())
