"""Downloading files. Each appears under its name only once it is whole and checked."""

import os
import shutil
import tempfile
import time
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote, urlsplit

import pooch
import requests

from ..errors import InputError, MissingData, VisdiarError
from ..locations import replacing
from ..protocol import Download
from .integrity import fault
from .progress import Meter, meters

PAUSES = (0.5, 2.0, 5.0)
"""Seconds before each further try."""
TIMEOUT = 30.0
"""Seconds of silence after which a connection counts as dropped."""
PASSING = (408, 425, 429, 500, 502, 503, 504)
"""The HTTP statuses that another try may mend."""
PATIENCE = 3
"""After this many files in a row that fail through all their tries, the rest are not asked for."""


class _Failed(VisdiarError):
    def __init__(self, cause: str, passing: bool) -> None:
        super().__init__(cause)
        self.passing = passing


def download(
    downloads: Sequence[Download], mirror: str | None = None, progress: bool = False
) -> list[Path]:
    """Download those files that are not there yet, and return their paths.

    A file that fails costs no other: `MissingData` lists the failures at the end.
    """
    wanted = [from_mirror(each, mirror) for each in downloads if not is_there(each)]
    failures: list[str] = []
    in_a_row = 0
    with meters(len(wanted), progress) as meter:
        for index, each in enumerate(wanted, 1):
            try:
                _persist(each, meter(each))
                in_a_row = 0
            except _Failed as error:
                failures.append(f"{each.url}: {error}")
                in_a_row = in_a_row + 1 if error.passing else 0
            if in_a_row == PATIENCE and index < len(wanted):
                failures.append(f"The other {len(wanted) - index} files were not asked for.")
                break
    if failures:
        shown = failures if len(failures) <= 20 else [*failures[:18], "...", failures[-1]]
        raise MissingData(
            "Not everything could be downloaded:\n  "
            + "\n  ".join(shown)
            + "\nFinished files are kept. Run the command again for the rest, or name a mirror "
            "with --mirror or VISDIAR_MIRROR."
        )
    return [each.path for each in wanted]


def is_there(wanted: Download) -> bool:
    """Whether a good copy is in place. Whoever asks for an archive lacks something in it."""
    return wanted.path.is_file() and not fault(wanted.path, wanted)


def from_mirror(wanted: Download, mirror: str | None) -> Download:
    """The download from `mirror`, else from `VISDIAR_MIRROR`, else as it is."""
    if not (mirror := mirror or os.environ.get("VISDIAR_MIRROR")):
        return wanted
    if not mirror.lower().startswith(("http://", "https://")):
        raise InputError(
            f"The mirror {mirror!r} is no http:// or https:// address. "
            "A copy on disk needs no download: name it with --data."
        )
    place = wanted.mirrored or urlsplit(wanted.url).path.rpartition("/")[2]
    return replace(wanted, url=f"{mirror.rstrip('/')}/{quote(place)}")


def sizes(downloads: Sequence[Download]) -> list[int | None]:
    """The bytes of each file, as pinned or as its server says; None where it does not say."""
    silent: set[str] = set()

    def size(wanted: Download) -> int | None:
        if wanted.size is not None or (host := urlsplit(wanted.url).netloc) in silent:
            return wanted.size
        try:
            answer = requests.head(wanted.url, timeout=TIMEOUT / 3, allow_redirects=True)
        except requests.RequestException:
            silent.add(host)
            return None
        length = answer.headers.get("Content-Length", "")
        return int(length) if answer.ok and length.isdecimal() else None

    with ThreadPoolExecutor(4) as threads:
        return list(threads.map(size, downloads))


def _persist(wanted: Download, meter: Meter) -> None:
    for pause in PAUSES:
        try:
            return _try_once(wanted, meter)
        except _Failed as error:
            if not error.passing:
                raise
            time.sleep(pause)
    return _try_once(wanted, meter)


def _try_once(wanted: Download, meter: Meter) -> None:
    meter.reset()
    with (_unzipping if wanted.unzip else replacing)(wanted.path) as scratch:
        try:
            pooch.HTTPDownloader(meter, 1 << 16, timeout=TIMEOUT)(wanted.url, scratch, None)
        except requests.HTTPError as error:
            status = error.response.status_code if error.response is not None else 0
            raise _Failed(f"the server answered {status}", status in PASSING) from error
        except requests.RequestException as error:
            raise _Failed(f"the connection failed ({type(error).__name__})", True) from error
        if why := fault(scratch, wanted):
            raise _Failed(why, passing=True)


@contextmanager
def _unzipping(folder: Path) -> Iterator[Path]:
    """Yield a scratch path for an archive, whose content then becomes `folder`."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(".part", ".", folder.parent) as scratch:
        archive, content = Path(scratch, "archive.zip"), Path(scratch, "content")
        yield archive
        try:
            content.mkdir()
            with zipfile.ZipFile(archive) as members:
                members.extractall(content)
        except (zipfile.BadZipFile, zlib.error, EOFError) as error:
            raise _Failed(f"it is no whole zip archive ({error})", passing=True) from error
        # GitHub wraps an archive's content in one folder.
        if len(top := list(content.iterdir())) == 1 and top[0].is_dir():
            content = top[0]
        if folder.exists():
            shutil.copytree(content, folder, dirs_exist_ok=True)
        else:
            content.rename(folder)
