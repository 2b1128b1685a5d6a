"""Pickled values in a zip archive, since that shows whether the file is whole."""

import pickle
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import cloudpickle

from ...locations import replacing


def write(path: Path, **values: object) -> None:
    with replacing(path) as scratch, ZipFile(scratch, "w") as archive:
        for name, value in values.items():
            with archive.open(name, "w", force_zip64=True) as file:
                cloudpickle.dump(value, file)


def read(path: Path, name: str) -> Any:
    """One value of a cache file, or None if it is absent or a power cut has spoilt it."""
    try:
        with ZipFile(path) as archive:
            return pickle.loads(archive.read(name))
    except (FileNotFoundError, BadZipFile):
        return None
