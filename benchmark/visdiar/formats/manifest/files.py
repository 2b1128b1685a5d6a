"""The files that a `dataset.toml` names."""

from collections import Counter, defaultdict
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from ...arrays import Regions
from ...errors import InputError, VisdiarError, unknown
from ...turns import Turns
from ..names import folded
from ..rows import Contents
from ..tiered.tiers import TierMap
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
        self._ids = {folded(entry.id): entry.id for entry in keys.recording}
        self._uses = Counter(
            file
            for entry in keys.recording
            for file in (entry.reference, *(each.gaze for each in entry.person))
        )
        self._contents = cache(self._read)

    def _read(self, path: Path, tiers: TierMap | None = None) -> tuple[Contents, bool]:
        """With whether it holds an id that no recording has."""
        contents = read_contents(path, tiers)
        if tiers and not contents.tiered:
            raise InputError(f"`tiers` is given, but {path.name} is no ELAN or TextGrid file.")
        known = {self._ids[key] for key in map(folded, contents.turns) if key in self._ids}
        contents = replace(contents, anonymous=False).with_ids(known)
        return contents, not known.issuperset(contents.turns)

    def turns(self, file: str, id: str, tiers: TierMap | None = None) -> tuple[Turns, Regions]:
        """One recording's turns, and its `NOSCORE` stretches."""
        path = self.file(file)
        contents, strays = self._read(path, tiers) if tiers else self._contents(path)
        found, own = contents.turns, self._uses[file] == 1
        if own and len(found) == 1 and strays:
            (id,) = found
        # A silent recording may have no line, but a mistyped id must not pass for silence.
        if found and id not in found and (own or strays):
            raise unknown(f"recording in {file} named", id, found)
        return found.get(id, Turns()), contents.unscored.get(id, NOWHERE)


def has_sound(video: Path) -> bool | None:
    """None for a missing or broken file, which is reported when it is needed."""
    from ... import media

    try:
        return media.has_sound(video)
    except VisdiarError:
        return None


def _listing(folder: Path) -> defaultdict[str, list[Path]]:
    found = defaultdict(list)
    for each in folder.iterdir() if folder.is_dir() else ():
        found[folded(each.name)].append(each)
    return found
