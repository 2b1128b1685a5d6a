"""Finding and opening users' text files, and pointing at a line in one."""

import glob
import math
from collections.abc import Collection, Iterable
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import TypeAlias

from ..errors import InputError

Paths: TypeAlias = Path | str | Iterable[Path | str]
"""Files, folders or glob patterns."""

MOST_BYTES = 256 * 2**20
MOST_SECONDS = 1e7
"""About 116 days. Later times are refused: they are no media times, and would cost precision."""


def find_files(
    paths: Paths, suffixes: Collection[str], otherwise: Iterable[str] = ()
) -> list[Path]:
    """The files meant. A folder stands for all files below it that have one of the suffixes.

    If there is none, it stands for those with the first suffix of `otherwise` that any has.
    """
    found: dict[Path, Path] = {}
    for given in [paths] if isinstance(paths, Path | str) else paths:
        matches = [given] if Path(given).exists() else glob.glob(str(given), recursive=True)  # noqa: PTH207
        if not matches:
            raise InputError(f"There is no file or folder {given}. Check the path.")
        for match in sorted(map(Path, matches)):
            files = _below(match, suffixes, otherwise) if match.is_dir() else [match]
            found |= {file.absolute(): file for file in files}
        if not found:
            raise InputError(f"{given} holds no {', '.join(suffixes)} file. Check the path.")
    return list(found.values())


def read_text(path: Path) -> str:
    """A UTF-8 file, with any line ends as newlines."""
    require_small(path, path.stat().st_size)
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{path}, line {line}: this is not UTF-8 text. Save the file as UTF-8 "
            '(in a spreadsheet, as "CSV UTF-8").'
        ) from None


def require_small(path: Path, size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(
            f"{path} holds {size / 2**20:,.0f} MB, and the limit is {MOST_BYTES >> 20} MB a file. "
            "Split it by recording, and give the folder."
        )


def bad_line(path: Path, number: int, text: str, problem: str) -> InputError:
    """The error for one line; `problem` gives the cause and the remedy."""
    shown = "".join(c if c.isprintable() else " " for c in text.strip()[:200])
    return InputError(f"{path}, line {number}: {problem}\n    {shown}")


def number(text: str) -> float:
    """The number that the text spells, else NaN."""
    try:
        return float(text)
    except ValueError:
        return math.nan


def decimal(text: str) -> Decimal:
    """The exact value of a text that `number` reads, unless its exponent is beyond a Decimal's."""
    try:
        return Decimal(text)
    except InvalidOperation:
        return Decimal(float(text))


def _below(folder: Path, suffixes: Collection[str], otherwise: Iterable[str]) -> list[Path]:
    files = sorted(
        file
        for file in folder.rglob("*")
        if not any(part.startswith(".") for part in file.parts[len(folder.parts) :])
    )
    for wanted in (suffixes, *([suffix] for suffix in otherwise)):
        if found := [file for file in files if file.suffix.lower() in wanted and file.is_file()]:
            return found
    return []
