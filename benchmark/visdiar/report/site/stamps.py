"""Whether a leaderboard's pages are still current, judged without reading its results."""

import hashlib
import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from ... import registry
from ...display.escape import write_text
from ...errors import VisdiarError
from ...locations import cache_folder
from ...results.entry import Entry
from .timeline_files import Choices


def stamp(key: str, results: str, choices: Choices) -> str:
    """A digest of a leaderboard's results, of the options, of the code that lays it out, and of
    the files that say whether its reference may be published."""
    terms = None
    with suppress(OSError, ValueError):
        terms = list(_states(map(Path, json.loads(_terms_file(key).read_bytes()))))
    made_of = results, choices.video, choices.show_restricted, _code(), terms
    return hashlib.sha256(ascii(made_of).encode()).hexdigest()


def remember_terms(key: str, entries: Sequence[Entry]) -> None:
    """Note where a leaderboard's dataset is defined. The site itself must name no local path."""
    folders = {each.whereabouts().folder for each in entries}
    files = [file for each in folders if each for file in _manifests(each)]
    if (name := entries[0].result.task.name) in registry.names("dataset"):
        with suppress(VisdiarError):
            module = sys.modules[registry.load("dataset", name).__module__]
            files += [Path(module.__file__)] if module.__file__ else []
    write_text(_terms_file(key), json.dumps(sorted(str(each) for each in files if each.is_file())))


def _manifests(place: Path) -> Iterable[Path]:
    return place.glob("*.[tT][oO][mM][lL]") if place.is_dir() else [place]


def _terms_file(key: str) -> Path:
    return cache_folder() / "boards" / f"{key}.json"


def _states(files: Iterable[Path]) -> Iterator[tuple[str, int, int]]:
    for file in files:
        status = file.stat()
        yield str(file), status.st_size, status.st_mtime_ns


@cache
def _code() -> list[tuple[str, int, int]]:
    harness = Path(__file__).parents[2]
    patterns = "report/**/*.py", "display/*.py", "display/templates/*", "scoring/statistics.py"
    return list(_states(sorted(file for pattern in patterns for file in harness.glob(pattern))))
