"""The folder of a site. It replaces and deletes only the files that it has written itself."""

import shutil
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeAlias

from filelock import FileLock
from pydantic import BaseModel, ValidationError

from ...display.escape import write_text
from ...errors import InputError, some
from ...locations import replacing

LEDGER, LOCK = ".visdiar-site.json", ".visdiar-site.lock"


Files: TypeAlias = dict[str, str | Path | None]
"""By its path, each file's text, the file to copy, or None to keep it as it is."""


class Card(BaseModel):
    """What the front page shows of a part, so that it needs to read no result."""

    title: str
    signature: str = ""
    place: tuple[bool, ...] = ()
    html: str = ""
    of: str = ""
    """The leaderboard to which the part belongs, if it is none itself."""


class _Part(BaseModel):
    stamp: str = ""
    """A digest of what the files were made from; empty while they are being written."""
    files: set[str] = set()
    card: Card | None = None


class _Ledger(BaseModel):
    parts: dict[str, _Part] = {}


class SiteFolder:
    """Files in parts, such as one leaderboard's, each of which is renewed as a whole."""

    def __init__(self, root: Path) -> None:
        self.root = root
        try:
            self.ledger = _Ledger.model_validate_json((root / LEDGER).read_bytes())
        except (FileNotFoundError, ValidationError):
            self.ledger = _Ledger()

    def is_current(self, name: str, stamp: str) -> bool:
        part = self.ledger.parts.get(name, _Part())
        return part.stamp == stamp and (self.root / name / "index.html").exists()

    def files_of(self, name: str) -> set[str]:
        """The files that a part has in the folder of its name, by their paths there."""
        files = self.ledger.parts.get(name, _Part()).files
        return {file.removeprefix(f"{name}/") for file in files if (self.root / file).exists()}

    def cards(self) -> dict[str, Card]:
        return {name: part.card for name, part in self.ledger.parts.items() if part.card}

    def require_free(self, name: str, files: Collection[str]) -> None:
        """Refuse if someone else's file lies where one of this part's belongs."""
        own = self.ledger.parts.get(name, _Part()).files
        if foreign := [file for file in files if file not in own and (self.root / file).exists()]:
            raise InputError(
                f"{self.root} holds {some(foreign)}, which the site would replace but did not "
                "write. Choose another folder, or move what is there."
            )

    def write(
        self,
        name: str,
        files: Mapping[str, str | Path | None],
        stamp: str = "",
        card: Card | None = None,
    ) -> None:
        """Make a part of exactly these `Files`."""
        self.require_free(name, files)
        old = self.ledger.parts.get(name, _Part()).files
        # Entered first, so that the files of an interrupted build still count as the site's own.
        self._enter(name, _Part(files=old | set(files)))
        for file, content in files.items():
            if isinstance(content, Path):
                with replacing(self.root / file) as scratch:
                    shutil.copyfile(content, scratch)
            elif content is not None:
                write_text(self.root / file, content)
        for file in old - set(files):
            self._delete(file)
        self._enter(name, _Part(stamp=stamp, files=set(files), card=card))

    def keep_only(self, names: Collection[str]) -> None:
        """Remove every other part."""
        for name in self.ledger.parts.keys() - set(names):
            self.write(name, {})

    def _enter(self, name: str, part: _Part) -> None:
        parts = {**self.ledger.parts, name: part}
        self.ledger = _Ledger(parts={name: each for name, each in parts.items() if each.files})
        write_text(self.root / LEDGER, self.ledger.model_dump_json())

    def _delete(self, file: str) -> None:
        path, root = self.root / file, self.root.resolve()
        folder = path.parent.resolve()
        if folder.is_relative_to(root):
            path.unlink(missing_ok=True)
            with suppress(OSError):  # The folder still holds something.
                while folder != root:
                    folder.rmdir()
                    folder = folder.parent


@contextmanager
def locked(root: Path) -> Iterator[SiteFolder]:
    """The site's folder, for one process at a time."""
    root.mkdir(parents=True, exist_ok=True)
    with FileLock(root / LOCK):
        yield SiteFolder(root)
