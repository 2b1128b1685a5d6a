"""Tables as spreadsheets save them: any separator, titles above the header, empty rows."""

import csv
import io
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import compress, islice
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..errors import InputError
from .text import MOST_SECONDS, bad_line, decimal, number, read_text

_HEADER_WITHIN = 50
_NO_NUMBER = ("", "nan", "na", "n/a", "#n/a", "null")
_NO_TIME = ("frame", "frames", "sample", "samples", "min", "minutes")
_AFFIX = re.compile(
    r"^(?:seg|segment|turn|utt|utterance|speech|event|interval|annotation|time|t) "
    r"(?=start|begin|onset|end|stop|offset|dur)|(?<=\w) ?(?:time|id|name|label)$"
)
_FORMULA = re.compile(r"'*\s*[=+\-@]")
_UNIT = re.compile(
    r"(.+?)(?: in)? (s|secs?|seconds|ss msec|(?:h?h )?mm ss(?: \w+)?|ms|msec|millis\w*|"
    r"frames?|samples?|min|minutes)"
)
_CLOCK = re.compile(r"(?:(\d+):(?=[0-5]?\d:))?(\d+):([0-5]?\d(?:[.,]\d+)?)")
_STRAY_QUOTE = re.compile(r'(?<![^\t\n])(?! *"(?:[^"\t\n]|"")*"(?![^\t\n])) *"[^\t\n]*')
_GROUPED = {mark: re.compile(rf"[1-9]\d{{0,2}}([{mark}' \xa0\u202f]\d{{3}})+") for mark in ".,"}

RECORDING = (
    *("recording", "uri", "rec", "file", "file path", "clip", "video", "video file", "audio file"),
    *("session", "meeting", "conversation", "interview", "episode"),
)
SPEAKER = ("person", "speaker", "signer", "spk", "spkr", "talker", "who")
NAMING = ("participant", "name", "tier", "label")
"""Headings under which may stand people, but also recordings, seats or words."""
PERSON = (*SPEAKER, *NAMING)


@dataclass(frozen=True)
class Sheet:
    """The rows under a header, each as long as the header, with their line numbers."""

    path: Path
    separator: str
    header: list[str]
    rows: list[list[str]]
    lines: list[int]

    def column(self, column: int) -> list[str]:
        return [row[column] for row in self.rows]

    def texts(self, column: int) -> list[str]:
        """A column of ids or names, none of which may be empty."""
        texts = self.column(column)
        if "" in texts:
            raise self.error(texts.index(""), f"{self.header[column]!r} is empty. Fill it in.")
        if broken := [i for i, text in enumerate(texts) if "\n" in text]:
            raise self.error(broken[0], "an id or name spans lines. Close every quote.")
        return [text[1:] if text[0] == "'" and _FORMULA.match(text) else text for text in texts]

    def seconds(self, column: int, mark: str) -> list[Decimal]:
        """A column of seconds, of h:mm:ss or, if its heading says so, of milliseconds."""
        unit = heading(self.header[column])[1]
        if unit in _NO_TIME:
            raise InputError(f"{self.path}: {self.header[column]!r} is not in seconds. Convert it.")
        shift = -3 if unit.startswith(("ms", "milli")) else 0
        marked = [i for i, row in enumerate(self.rows) if shift and mark in row[column]]
        if marked and all(_GROUPED[mark].fullmatch(self.rows[i][column]) for i in marked):
            raise self.error(marked[0], f"{mark!r} may mark decimals or thousands. Leave it out.")
        times = []
        for i, row in enumerate(self.rows):
            if clock := _CLOCK.fullmatch(row[column]):
                hours, minutes, seconds = (Decimal(p.replace(",", ".")) for p in clock.groups("0"))
                time = 3600 * hours + 60 * minutes + seconds
            else:
                text = plain_number(row[column], mark)
                time = decimal(text).scaleb(shift) if abs(number(text)) < 1e99 else Decimal("inf")
            if abs(time) > MOST_SECONDS:
                problem = f"{row[column]!r} under {self.header[column]!r} is not a time."
                raise self.error(i, f"{problem} Write seconds (12{mark}5) or h:mm:ss (0:00:12).")
            times.append(time)
        return times

    def numbers(self, column: int, mark: str) -> Floats:
        """A column of numbers, with NaN where a cell is empty or says so."""
        values = np.array([number(plain_number(row[column], mark)) for row in self.rows], float)
        for i in np.flatnonzero(np.isnan(values)).tolist():
            if (text := self.rows[i][column]).lower() not in _NO_NUMBER:
                problem = f"{text!r} under {self.header[column]!r} is not a number."
                raise self.error(i, f"{problem} Write a number or nothing, or remove the column.")
        return values

    def only(self, kept: Iterable[bool]) -> "Sheet":
        """Without the other rows."""
        kept = list(kept)
        rows, lines = list(compress(self.rows, kept)), list(compress(self.lines, kept))
        return replace(self, rows=rows, lines=lines)

    def refuse(self, bad: ArrayLike, problem: str) -> None:
        """Raise the error for the first of these rows, if there is any."""
        if np.any(bad):
            raise self.error(int(np.argmax(bad)), problem)

    def decimal_mark(self, columns: Iterable[int]) -> str:
        """The point or the comma, whichever these columns show; "1,234" alone shows neither."""
        cells = [(i, row[column]) for column in columns for i, row in enumerate(self.rows)]
        unclear, pointed = [], False
        for i, text in cells:
            last = max(text.rfind("."), text.rfind(","))
            if last < 0 or ":" in text or math.isnan(number(plain_number(text, text[last]))):
                continue
            if not _GROUPED[text[last]].fullmatch(text):
                return text[last]
            if text[last] == ",":
                unclear.append((i, text))
            pointed |= text[last] == "."
        if unclear and (pointed or self.separator != ";"):
            i, text = unclear[0]
            raise self.error(
                i, f"the comma in {text!r} may mark decimals or thousands. Use 1234.5."
            )
        return "," if unclear else "."

    def error(self, row: int, problem: str) -> InputError:
        return bad_line(self.path, self.lines[row], self.separator.join(self.rows[row]), problem)


def read_sheet(path: Path, is_header: Callable[[list[str]], bool], wanted: str) -> Sheet:
    """The table under the first row that `is_header`; `wanted` describes such a row."""
    text = read_text(path)
    if sheet := find_sheet(path, text, is_header):
        return sheet
    raise no_header(path, text, wanted)


def no_header(path: Path, text: str, wanted: str) -> InputError:
    return bad_line(
        path, 1, text[:200].split("\n")[0], f"found no header. Add a row with {wanted}."
    )


def find_sheet(path: Path, text: str, is_header: Callable[[list[str]], bool]) -> Sheet | None:
    for separator in ",;\t|":
        stream = io.StringIO(text)
        for line, header in islice(_rows(path, stream, separator, None), _HEADER_WITHIN):
            if is_header(header):
                if separator == "\t":
                    stream = io.StringIO(_quoted_plainly(stream.read(), len(header)))
                return _under(path, separator, header, _rows(path, stream, separator, line))
    return None


def heading(text: str) -> tuple[str, str]:
    """A heading's words in one spelling, and its unit: "StartTime (ms)" is "start time", "ms"."""
    words = " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower()))
    found = _UNIT.fullmatch(words)
    return (found[1], found[2]) if found else (words, "")


def find_columns(header: Sequence[str], roles: Mapping[str, Sequence[str]]) -> dict[str, int]:
    """The column of each role that the header has, given each role's headings, best first."""
    headings = sorted(enumerate(map(heading, header)), key=lambda each: each[1][1] in _NO_TIME)
    columns = {_AFFIX.sub("", words): i for i, (words, _) in reversed(headings)}
    columns |= {words: i for i, (words, unit) in reversed(headings) if unit not in _NO_TIME}
    return {
        role: columns[present[0]]
        for role, names in roles.items()
        if (present := [each for each in names if each in columns])
    }


def plain_number(text: str, mark: str) -> str:
    """A number with this decimal mark, and perhaps grouped thousands, as Python spells it."""
    whole, point, fraction = text.replace("−", "-").partition(mark)
    other = "," if mark == "." else "."
    if _GROUPED[other].fullmatch(whole):
        whole = re.sub(r"\D", "", whole)
    return "?" if other in whole else whole + "." * len(point) + fraction


def inert(text: str) -> str:
    """A cell that a spreadsheet shows as text and never runs as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def csv_text(rows: Iterable[Iterable[object]], separator: str = ",") -> str:
    """Rows as CSV. Text is made inert, numbers stay numbers, and None is an empty cell."""
    written = io.StringIO()
    cells = ((inert(cell) if isinstance(cell, str) else cell for cell in row) for row in rows)
    csv.writer(written, delimiter=separator, lineterminator="\n").writerows(cells)
    return written.getvalue()


def _quoted_plainly(text: str, width: int) -> str:
    """Tab-separated text in which a quote that only starts a cell is part of that cell.

    Transcripts are often written with no quoting at all, which shows in every line being one row.
    """
    if any(line.count("\t") != width - 1 for line in text.split("\n") if line.strip()):
        return text
    return _STRAY_QUOTE.sub(lambda cell: '"{}"'.format(cell[0].replace('"', '""')), text)


def _rows(
    path: Path, lines: Iterable[str], separator: str, header_line: int | None
) -> Iterator[tuple[int, list[str]]]:
    """Rows that are not empty. Under the header, an open quote must not swallow the rest."""
    strict, done = header_line is not None, 0
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    try:
        for row in reader:
            line, done = (header_line or 0) + done + 1, reader.line_num
            if any(cells := [cell.strip() for cell in row]):
                yield line, cells
    except csv.Error as error:
        line = (header_line or 0) + done + 1
        raise InputError(f"{path}, line {line}: {error}. Close every quote.") from None


def _under(
    path: Path, separator: str, header: list[str], rows: Iterable[tuple[int, list[str]]]
) -> Sheet:
    sheet = Sheet(path, separator, header, [], [])
    width = max(i for i, text in enumerate(header, 1) if text)
    for line, row in rows:
        if any(row[width:]):
            problem = f"this row is longer than the header. Quote cells that hold {separator!r}."
            raise bad_line(path, line, separator.join(row), problem)
        if row != header:
            sheet.rows.append(row + [""] * (len(header) - len(row)))
            sheet.lines.append(line)
    return sheet
