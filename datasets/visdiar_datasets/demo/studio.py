"""Where the demo's media is kept, and how a missing file is made."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from visdiar import Source, cache_folder, replacing

from .script import Script

ROOM, HEADSET = "Room", "Headset-"


def media_file(script: Script, name: str) -> Path:
    """In the cache, under a key that changes with any of the demo's code."""
    return cache_folder() / "demo" / _key() / script.id / name


@cache
def _key() -> str:
    code = b"".join(file.read_bytes() for file in sorted(Path(__file__).parent.glob("*.py")))
    return hashlib.sha256(code).hexdigest()[:16]


@dataclass(frozen=True)
class Studio(Source):
    """Renders the files of these scripts, each on its own."""

    scripts: tuple[Script, ...]

    def makers(self, files: Iterable[Path]) -> Sequence[Callable[[], None]]:
        scripts = {script.id: script for script in self.scripts}
        return [
            partial(_render, scripts[file.parent.name], file)
            for file in files
            if file.parent.name in scripts
        ]

    def advice(self, missing: Sequence[Path]) -> str:
        return "The demo needs no download: `bench run` renders the files that it needs."


def _render(script: Script, file: Path) -> None:
    from filelock import FileLock

    file.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{file}.lock"):
        if file.exists():  # another run made it while this one waited
            return
        if file.suffix == ".wav":
            from .voices import record

            wearer = None if file.stem == ROOM else file.stem.removeprefix(HEADSET)
            with replacing(file) as scratch:
                record(script, wearer, scratch)
        else:
            from .filming import film

            film(script, file.stem, file)
