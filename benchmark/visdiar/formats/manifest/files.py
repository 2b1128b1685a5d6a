"""The files that a `dataset.toml` names."""

from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

import numpy as np

from ...arrays import Regions
from ...errors import InputError, VisdiarError, unknown
from ...turns import Turns
from ..names import composed, folded
from ..turn_files import read_contents
from .schema import MANIFEST, DatasetKeys

NOWHERE: Regions = np.empty((0, 2))


class Folder:
    """Finds paths in another letter case or accent form if only that exists, as macOS does."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._listing = cache(_listing)

    def locate(self, relative: str) -> Path:
        path = self.path
        for part in Path(relative).parts:
            alike = [] if (path / part).exists() else self._listing(path)[folded(part)]
            path = alike[0] if len(alike) == 1 else path / part
        return path

    def file(self, relative: str) -> Path:
        if not (path := self.locate(relative)).is_file():
            raise InputError(f"There is no file {path}. Paths are relative to {MANIFEST}.")
        return path


class Files(Folder):
    """With references and gaze labels. One file may serve many recordings, and is read once."""

    def __init__(self, path: Path, keys: DatasetKeys) -> None:
        super().__init__(path)
        self._ids = {composed(entry.id) for entry in keys.recording}
        self._uses = Counter(
            file
            for entry in keys.recording
            for file in (entry.reference, *(each.gaze for each in entry.person))
        )
        self._contents = cache(read_contents)
        self._strays = cache(lambda path: self._contents(path).turns.keys() - self._ids)

    def turns(self, file: str, id: str) -> tuple[Turns, Regions]:
        """One recording's turns, and its `NOSCORE` stretches."""
        contents = self._contents(path := self.file(file))
        found, own, id = contents.turns, self._uses[file] == 1, composed(id)
        if own and len(found) == 1 and self._strays(path):
            (id,) = found
        # A silent recording may have no line, but a mistyped id must not pass for silence.
        if found and id not in found and (own or self._strays(path)):
            raise unknown(f"recording in {file} named", id, found)
        return found.get(id, Turns()), contents.unscored.get(id, NOWHERE)


def has_sound(video: Path) -> bool | None:
    """None for a missing or broken file, which is reported when it is needed."""
    from ...media.container import opened

    try:
        with opened(video) as container:
            return bool(container.streams.audio)
    except VisdiarError:
        return None


def _listing(folder: Path) -> defaultdict[str, list[Path]]:
    found = defaultdict(list)
    for each in folder.iterdir() if folder.is_dir() else ():
        found[folded(each.name)].append(each)
    return found
