"""Tables of turns that have no header: Audacity's labels, `.lab`, and ELAN's tab export."""

import re
from itertools import dropwhile
from pathlib import Path

import numpy as np

from ..arrays import Floats
from .spreadsheet import Sheet
from .text import bad_line, number
from .turn_table import looks_like_milliseconds

_TIME = re.compile(r"-?\d[\d:.,]*(?:[eE][-+]?\d+)?")
_REMARK = re.compile(r'\s*$|\\|"?#(file:| |$)')
"""Audacity gives a label's frequencies after a backslash, and ELAN its media after a hash."""
_LABEL = re.compile(rf"\s*({_TIME.pattern})\s+({_TIME.pattern})(?:\s+(.*))?")


def label_sheet(path: Path, text: str) -> Sheet | None:
    """The rows under the header that they would have; None if the text is no such table."""
    lines = {
        count: line.replace('"', "")
        for count, line in enumerate(text.split("\n"), 1)
        if not _REMARK.match(line)
    }
    lines = dict(dropwhile(lambda each: not re.search(r"\d", each[1]), lines.items()))  # A title.
    rows = [[cell.strip() for cell in line.split("\t")] for line in lines.values()]
    if rows and len(rows[0]) > 2 and (sheet := _elan_export(path, rows, list(lines))):
        return sheet
    found = {count: _LABEL.fullmatch(line) for count, line in lines.items()}
    if not found or not next(iter(found.values())):
        return None
    sheet = Sheet(path, "\t", ["start", "end", "label"], [], [])
    for count, label in found.items():
        if not label:
            raise bad_line(path, count, lines[count], "write a start, an end and a name.")
        if label[3] or label[1] != label[2]:
            sheet.rows.append([label[1], label[2], (label[3] or "").split("\t")[0].strip()])
            sheet.lines.append(count)
    return sheet


def _elan_export(path: Path, rows: list[list[str]], lines: list[int]) -> Sheet | None:
    """Tier, perhaps participant, then begin, end and duration in up to four notations each."""
    width = max(map(len, rows))
    rows = [row + [""] * (width - len(row)) for row in rows]
    columns = list(zip(*rows, strict=True))
    timed = [2 * sum(bool(_TIME.fullmatch(cell)) for cell in each) > len(rows) for each in columns]
    # A participant may be a number too, but is the same throughout a tier.
    named = len(rows) > len({*columns[0]}) == len({*zip(*columns[:2], strict=True)})
    first = 2 if named or not timed[1] else 1
    stop = next((i for i in range(first, width) if not timed[i]), width)
    if stop - first < 2 or (timed[0] and first == 1):
        return None
    times = [i for i in range(first, stop) if rows[0][i].count(":") == 2]
    if len(times) < 2:
        times = [i for i in range(first, stop) if ":" not in rows[0][i]]
    values = {i: np.array([number(cell.replace(",", ".")) for cell in columns[i]]) for i in times}
    times = [i for i in times if not _in_milliseconds(values[i], values.get(i - 1))]
    if len(times) < 2:
        return None
    begin, end = times[:2]
    # ELAN's only notation in whole numbers is milliseconds.
    unit = "ms" if looks_like_milliseconds(columns[begin], values[end] - values[begin]) else "s"
    roles = {0: "tier", begin: f"begin ({unit})", end: f"end ({unit})", stop: "annotation"}
    roles |= {1: "participant"} if first == 2 else {}
    roles |= {i: "file" for i in range(stop + 1, width) if rows[0][i].endswith(".eaf")}
    return Sheet(path, "\t", [roles.get(i, "") for i in range(width)], rows, lines)


def _in_milliseconds(times: Floats, seconds: Floats | None) -> bool:
    return seconds is not None and bool(times.any()) and np.allclose(times, 1000 * seconds, atol=1)
