"""Digests of values and of files."""

import dataclasses
import hashlib
import os
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import cloudpickle
import numpy as np

from .locations import cache_folder, replacing
from .turns import Turns

SETTLED_SECONDS = 2
"""File times are this coarse on some file systems, so a newer file can change unnoticed."""


def digest(*values: object) -> str:
    """A digest of nested plain values, dataclasses, arrays and turns. A file counts by content."""
    return hashlib.sha256(repr(_plain(values)).encode()).hexdigest()[:32]


def _plain(value: object) -> object:
    if isinstance(value, Path):
        return file_digest(value) if value.is_file() else str(value)
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Turns):
        return _plain((value.starts, value.ends, value.who, value.people))
    if isinstance(value, np.ndarray):
        return value.shape, value.dtype.str, hashlib.sha256(value.tobytes()).hexdigest()
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        fields = [getattr(value, each.name) for each in dataclasses.fields(value)]
        if "__dataclass_fields__" not in vars(type(value)):  # A subclass with its own __init__.
            fields.append(vars(value))
        return type(value).__qualname__, _plain(fields)
    if isinstance(value, Mapping):
        return _plain(list(value.items()))
    if isinstance(value, set | frozenset):
        return sorted(repr(_plain(each)) for each in value)
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    return hashlib.sha256(cloudpickle.dumps(value)).hexdigest()


def file_digest(path: Path) -> str:
    """The SHA-256 of a file, remembered on disk for as long as its size and times stay."""
    stat = path.stat()
    stamp = repr((str(path), stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns, stat.st_ino))
    if time.time() - max(stat.st_mtime, stat.st_ctime) < SETTLED_SECONDS:
        return sha256(path)
    return _remembered(path, stamp)


@lru_cache(maxsize=10_000)
def _remembered(path: Path, stamp: str) -> str:
    note = cache_folder() / "digests" / hashlib.sha256(os.fsencode(stamp)).hexdigest()[:32]
    if note.exists() and re.fullmatch(b"[0-9a-f]{64}", known := note.read_bytes()):
        return known.decode()
    found = sha256(path)
    with suppress(OSError), replacing(note) as scratch:  # A full disk only costs time here.
        scratch.write_text(found)
    return found


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
