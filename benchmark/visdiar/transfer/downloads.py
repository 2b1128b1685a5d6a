"""Downloading files. Each appears under its name only once it is whole and checked."""

import os
import re
import shutil
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote, urlsplit

import pooch
import requests
from filelock import FileLock

from ..errors import InputError, MissingData, VisdiarError
from ..protocol import Download
from .archives import unpack
from .integrity import fault, is_there
from .progress import Meter, meters

PAUSES = (0.5, 2.0, 5.0)
"""Seconds before each further try."""
TIMEOUT = 5.0, 30.0
"""Seconds to wait for a connection, and of silence after which it counts as dropped."""
FORGET = 60.0
"""Seconds for which a server that cannot be reached is not asked for another model."""
PASSING = (408, 425, 429, 500, 502, 503, 504)
"""The HTTP statuses that another try may mend."""
PATIENCE = 3
"""After this many files in a row that fail through all their tries, the rest are not asked for."""

_unreached: dict[str, float] = {}
"""When each server last could not be reached."""


class Failed(VisdiarError):
    """One file could not be had. If the cause is `passing`, another try may mend it."""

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
                obtain(each, meter(each))
                in_a_row = 0
            except Failed as error:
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
            answer = requests.head(wanted.url, timeout=TIMEOUT[0], allow_redirects=True)
        except requests.RequestException:
            silent.add(host)
            return None
        length = answer.headers.get("Content-Length", "")
        return int(length) if answer.ok and length.isdecimal() else None

    with ThreadPoolExecutor(4) as threads:
        return list(threads.map(size, downloads))


def obtain(wanted: Download, meter: Meter, patient: bool = True) -> None:
    """Download one file, or raise `Failed`. Unless `patient`, being offline is final."""
    with _workplace(wanted.path) as scratch:
        for pause in (*PAUSES, None):
            try:
                if not is_there(wanted):  # Another process may have been first.
                    _try_once(wanted, scratch, meter, patient)
                return
            except Failed as error:
                if pause is None or not error.passing:
                    raise
                time.sleep(pause)


@contextmanager
def _workplace(path: Path) -> Iterator[Path]:
    """A scratch folder for one process at a time. What a killed download left in it goes."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch, lock = (path.with_name(f".{path.name}.{end}") for end in ("part", "lock"))
    try:
        with FileLock(lock):
            try:
                yield scratch
            finally:
                shutil.rmtree(scratch, ignore_errors=True)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        with suppress(OSError):
            lock.unlink()


def _try_once(wanted: Download, scratch: Path, meter: Meter, patient: bool) -> None:
    address = urlsplit(wanted.url)
    offline = Failed(f"the connection failed, since {address.netloc} cannot be reached", patient)
    if not patient and time.monotonic() - _unreached.get(address.netloc, -FORGET) < FORGET:
        raise offline
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir()
    file = scratch / "download"
    meter.reset()
    try:
        pooch.HTTPDownloader(meter, 1 << 16, timeout=TIMEOUT)(wanted.url, file, None)
    except requests.HTTPError as error:
        status = error.response.status_code if error.response is not None else 0
        raise Failed(f"the server answered {status}", status in PASSING) from error
    except requests.RequestException as error:
        if isinstance(error, requests.ConnectionError | requests.Timeout) and not meter.total:
            _unreached[address.netloc] = time.monotonic()
            raise offline from error
        raise Failed(f"the connection failed ({type(error).__name__})", True) from error
    if why := fault(file, wanted):
        raise Failed(why, passing=True)
    if not wanted.unzip:
        file.replace(wanted.path)
        return
    try:
        unpack(file, wanted.path, tar=bool(re.search(r"\.(tar(\.\w+)?|tgz)$", address.path)))
    except InputError as error:
        raise Failed(str(error), passing=True) from error
