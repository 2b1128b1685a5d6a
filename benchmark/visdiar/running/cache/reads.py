"""The files that a plugin reads without declaring them, so that they count in its cache keys.

A worker notes every file that Python opens. Which step needs which file cannot be told, since a
plugin may keep what it has read, so each class has one list of all that was read while it ran. The
list's name is part of the class's cache keys, and a new list begins once a file on it has changed.
"""

import json
import os
import sys
import sysconfig
import time
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cache
from importlib.util import source_from_cache
from pathlib import Path
from types import FrameType
from typing import Any

from ... import _BUILT_IN
from ...digests import digest, file_digest
from ...locations import cache_folder, replacing
from .keys import HARNESS, INSTALLED, source_files

Read = tuple[str, str | None]
"""A path as it was opened, and a digest of its content or listing; None if it did not exist."""

_NOT_DATA = tuple(
    f"{folder}{os.sep}"
    for folder in (*INSTALLED, HARNESS, sysconfig.get_path("stdlib"), "/proc", "/sys", "/dev")
)
_STANDARD = sys.stdlib_module_names
_OURS = ("visdiar.digests", "visdiar.locations", "visdiar.media", "visdiar.running.cache")
_reads: dict[Read, None] = {}
"""In the order of reading."""
_ignored: set[str] = set()
"""What this process has written, and media, which counts in the key of its own recording."""
_noted: dict[Path, int] = {}
"""How many of `_reads` each list has been told of."""
_merged: set[Path] = set()


def watch() -> None:
    """Note what this process reads from now on."""
    sys.addaudithook(_heard)


def ignore(paths: Iterable[Path]) -> None:
    _ignored.update(map(str, paths))


def list_name(owner: Any) -> str:
    """The part of a cache key that stands for what this class or function has read."""
    return (
        ""
        if owner.__module__.startswith((*_BUILT_IN, "visdiar."))
        else _list(cache_folder(), owner).name
    )


def note(owner: Any, name: str | None = None) -> None:
    """Add this process's reads to the owner's list. Call it before caching the owner's work."""
    if not (name := list_name(owner) if name is None else name):
        return
    folder = _lists(cache_folder(), owner) / name
    # Its imports count in its source digest, and a feature must outlast an edit to its system.
    sources = set(map(str, source_files(owner)))
    code = not hasattr(owner, "predict")
    new = [
        (path, content)
        for path, content in list(_reads)[_noted.get(folder, 0) :]
        if (whole := _absolute(path)) not in _ignored
        and not (path.endswith(".py") and (code or whole in sources))
        and (content is None or Path(path).exists())  # Else it was a scratch file.
    ]
    if new:
        with replacing(folder / f"{digest(new)}.json") as scratch:
            scratch.write_text(json.dumps(new), encoding="ascii")
    _noted[folder] = len(_reads)


def inherit(owner: Any) -> None:
    """Count what a feature or step read as read here, since its work comes from the cache."""
    if list_name(owner) and (folder := _list(cache_folder(), owner)) not in _merged:
        _merged.add(folder)
        _reads.update(dict.fromkeys(_entries(folder)))


def forget() -> None:
    """Look at the files again, which may have changed while this process lived."""
    _list.cache_clear()


def _lists(root: Path, owner: Any) -> Path:
    file = getattr(sys.modules.get(owner.__module__), "__file__", None)
    return root / "reads" / digest(file, owner.__qualname__)


@cache
def _list(root: Path, owner: Any) -> Path:
    """The oldest list on which nothing has changed, so that all processes take the same."""
    lists, now = _lists(root, owner), cache(_content)
    for folder in sorted(lists.glob("*")):
        with suppress(OSError, ValueError):
            if all(now(path) == content for path, content in _entries(folder)):
                return folder
    (folder := lists / f"{time.time_ns()}-{os.urandom(4).hex()}").mkdir(parents=True)
    return folder


def _entries(folder: Path) -> Collection[Read]:
    files = folder.glob("[!.]*.json")
    return {(path, content) for file in files for path, content in json.loads(file.read_bytes())}


def _content(path: str) -> str | None:
    if Path(path).is_dir():
        return digest(sorted(each.name for each in Path(path).iterdir()))
    return file_digest(Path(path)) if Path(path).is_file() else None


def _heard(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open":
        paths, writes = arguments[:1], arguments[2] & (os.O_WRONLY | os.O_CREAT | os.O_TRUNC)
    elif event in ("os.listdir", "os.scandir", "sqlite3.connect"):
        paths, writes = arguments[:1], False
    elif event == "subprocess.Popen" and isinstance(arguments[1], list | tuple):
        paths, writes = tuple(each for each in arguments[1][1:] if _is_file(each)), False
    else:
        return
    for path in paths:
        if isinstance(path, str | bytes | os.PathLike):
            with suppress(OSError, ValueError):
                _opened(os.fsdecode(path), bool(writes), listed=event.startswith("os."))


def _opened(path: str, writes: bool, listed: bool) -> None:
    path = source_from_cache(path) if path.endswith(".pyc") else path
    whole = _absolute(path)
    if f"{whole}{os.sep}".startswith(_NOT_DATA) or "__pycache__" in whole or whole in _ignored:
        return
    frame: FrameType | None = sys._getframe(2)
    while frame and (caller := frame.f_globals.get("__name__", "")).split(".")[0] in _STANDARD:
        if caller.startswith(("importlib", "_frozen_importlib")) and not path.endswith(".py"):
            return  # It searches the whole import path.
        frame = frame.f_back
    if not frame or caller.startswith(_OURS):
        return
    if Path(whole).is_relative_to(cache_folder()):
        return
    if writes:
        _ignored.add(whole)
    elif listed or not Path(path).is_dir():
        _reads[path, _content(path)] = None


def _absolute(path: str) -> str:
    return os.path.abspath(path)  # noqa: PTH100


def _is_file(word: object) -> bool:
    return isinstance(word, str | Path) and os.path.isfile(word)  # noqa: PTH113
