"""The folder of a site. It replaces and deletes only the files that it has written itself."""

import shutil
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock
from pydantic import BaseModel, ValidationError

from ...display.escape import write_text
from ...errors import InputError, some
from ...locations import replacing

LEDGER, LOCK = ".visdiar-site.json", ".visdiar-site.lock"


class _Part(BaseModel):
    stamp: str = ""
    """A digest of what the files were made from; empty while they are being written."""
    files: set[str] = set()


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
        return part.stamp == stamp and all((self.root / file).exists() for file in part.files)

    def require_free(self, name: str, files: Collection[str]) -> None:
        """Refuse if someone else's file lies where one of this part's belongs."""
        own = self.ledger.parts.get(name, _Part()).files
        if foreign := [file for file in files if file not in own and (self.root / file).exists()]:
            raise InputError(
                f"{self.root} holds {some(foreign)}, which the site would replace but did not "
                "write. Choose another folder, or move what is there."
            )

    def write(self, name: str, files: Mapping[str, str | Path], stamp: str = "") -> None:
        """Make a part of exactly these files, each from text or as a copy of another."""
        self.require_free(name, files)
        old = self.ledger.parts.get(name, _Part()).files
        # Entered first, so that the files of an interrupted build still count as the site's own.
        self._enter(name, _Part(files=old | set(files)))
        for file, content in files.items():
            if isinstance(content, Path):
                with replacing(self.root / file) as scratch:
                    shutil.copyfile(content, scratch)
            else:
                write_text(self.root / file, content)
        for file in old - set(files):
            self._delete(file)
        self._enter(name, _Part(stamp=stamp, files=set(files)))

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
