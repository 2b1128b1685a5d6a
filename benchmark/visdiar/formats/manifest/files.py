"""The files that a `dataset.toml` names."""

import unicodedata
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np

from ...arrays import Regions
from ...errors import InputError, unknown
from ...turns import Turns
from ..turn_files import read_contents
from .schema import MANIFEST, DatasetKeys

NOWHERE: Regions = np.empty((0, 2))


def locate(folder: Path, relative: str) -> Path:
    """A path under `folder`, in another letter case if only that exists, as on Windows."""
    for part in Path(relative).parts:
        alike = []
        if folder.is_dir() and not (folder / part).exists():
            alike = [each for each in folder.iterdir() if _folded(each.name) == _folded(part)]
        folder = alike[0] if len(alike) == 1 else folder / part
    return folder


def _folded(name: str) -> str:
    # macOS also ignores whether an accent is part of its letter or follows it.
    return unicodedata.normalize("NFC", name).lower()


class TurnFiles:
    """References and gaze labels. One file may serve many recordings, and is read once."""

    def __init__(self, keys: DatasetKeys, folder: Path) -> None:
        self.folder = folder
        self._ids = {entry.id for entry in keys.recording}
        self._uses = Counter(
            file
            for entry in keys.recording
            for file in (entry.reference, *(each.gaze for each in entry.person))
        )
        self._contents = cache(read_contents)

    def path(self, file: str) -> Path:
        if not (path := locate(self.folder, file)).is_file():
            raise InputError(f"There is no file {path}. Paths are relative to {MANIFEST}.")
        return path

    def read(self, file: str, id: str) -> tuple[Turns, Regions]:
        """One recording's turns, and its `NOSCORE` stretches."""
        contents = self._contents(self.path(file))
        found, own = contents.turns, self._uses[file] == 1
        if own and len(found) == 1 and self._ids.isdisjoint(found):
            (id,) = found
        # A silent recording may have no line, but a mistyped id must not pass for silence.
        if found and id not in found and (own or not self._ids.issuperset(found)):
            raise unknown(f"recording in {file} named", id, found)
        return found.get(id, Turns()), contents.unscored.get(id, NOWHERE)
