"""RTTM, NIST's format of one turn a line.

    SPEAKER id channel start duration <NA> <NA> name confidence <NA>

Written files read back exactly. For that, times are added and subtracted as decimals; a recording
without turns gets a SPKR-INFO line; and where an id or name holds a space, all of them are
percent-encoded and each recording gets a SPKR-INFO line that says so, which other scorers skip.
"""

import math
import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import chain
from operator import add
from pathlib import Path
from urllib.parse import quote, unquote

import numpy as np

from ..arrays import Floats
from ..regions import union
from ..turns import Turns
from .rows import Contents, by_recording
from .text import MOST_SECONDS, bad_line, decimal, number, read_text

_ENCODED = "percent-encoded"
"""The name in that line. In a file of 0.1.0 it is a comment, which holds for all recordings."""
_BLANK = frozenset({"<NA>", "NA", "N/A", "<N/A>", "-"})
_OTHER_TYPES = frozenset(
    "SPKR-INFO SEGMENT NO_RT_METADATA LEXEME NON-LEX NON-SPEECH FILLER EDIT IP SU CB A/P".split()  # noqa: SIM905
)
_SHIFTED = "a space in the {} has shifted the columns. Replace it with _, or use CSV."


def is_rttm(path: Path) -> bool:
    """Whether it starts as RTTM does, whatever its suffix."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        lines = (line.split() for line in file.read(2**16).split("\n"))
    fields = next((each for each in lines if each and each[0][0] not in ";#"), [""])
    return fields[0].upper() in {"SPEAKER", "NOSCORE", *_OTHER_TYPES} and (
        "<NA>" in fields or (not math.isnan(number("".join(fields[3:4]))) and fields[0].isupper())
    )


def read_rttm(path: Path) -> Contents:
    """The turns and the `NOSCORE` stretches of one file, with every id and name as it stands."""
    text = read_text(path)
    contents = _read_regular(text) or _read_lines(path, text)
    if list(contents.turns) != ["<NA>"]:
        return contents
    # pyannote writes this for an annotation that has no uri.
    unscored = {path.stem: contents.unscored["<NA>"]} if "<NA>" in contents.unscored else {}
    return Contents({path.stem: contents.turns["<NA>"]}, unscored, anonymous=True)


def write_rttm(path: Path, outputs: Mapping[str, Turns]) -> None:
    words = {*outputs, *(name for turns in outputs.values() for name in turns.people)}
    encode = any(word.split() != [word] for word in words)
    spelt = {word: _encoded(word) if encode else word for word in words}
    lines, info = [], _ENCODED if encode else "<NA>"
    for id, turns in outputs.items():
        if encode or not turns:
            lines.append(f"SPKR-INFO {spelt[id]} 1 <NA> <NA> <NA> unknown {info} <NA> <NA>")
        for start, end, name in turns:
            onset = Decimal(repr(start))
            times = f"{onset:f} {Decimal(repr(end)) - onset:f}"
            lines.append(f"SPEAKER {spelt[id]} 1 {times} <NA> <NA> {spelt[name]} <NA> <NA>")
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8", newline="\n")


def _encoded(word: str) -> str:
    return re.sub(r"[\s%]", lambda found: quote(found[0]), word) or "%"


def _decoded(word: str) -> str:
    return "" if word == "%" else unquote(word)


def _read_regular(text: str) -> Contents | None:
    """A file of nothing but sound turns in the usual spelling, without a loop over lines.

    Anything else gives None, and is left to `_read_lines`, which alone refuses.
    """
    ids: list[str] = []
    names: list[str] = []
    times = []
    for piece in _pieces(text.rstrip()):
        # Dropping the fixed fields halves the strings to make; a mark keeps the place of each run.
        marked = f" <NA> <NA>\n{piece}\nSPEAKER ".replace(" <NA> <NA>\nSPEAKER ", " \0 ")
        fields, count = marked.replace(" <NA> <NA> ", " \1 ").split(), piece.count("\n") + 1
        if fields[::7] != ["\0"] * (count + 1) or fields[5::7] != ["\1"] * count:
            return None
        try:
            times.append(_times(fields[3::7], fields[4::7]))
        except (ValueError, ArithmeticError):
            return None
        ids += map(sys.intern, fields[1::7])
        names += map(sys.intern, fields[6::7])
    starts, ends = np.concatenate(times, axis=1)
    sound = starts.min() >= 0 and ends.max() <= MOST_SECONDS
    return Contents(by_recording(ids, starts, ends, names)) if sound else None


def _pieces(text: str) -> Iterator[str]:
    """Whole lines, about as many at a time as stay in the processor's cache."""
    start = 0
    while (stop := text.find("\n", start + 2**16)) > 0:
        yield text[start:stop]
        start = stop + 1
    yield text[start:]


def _read_lines(path: Path, text: str) -> Contents:
    turns: list[list[str]] = []
    listed: dict[str, Turns] = {}
    unscored = defaultdict(list)
    numerals: dict[str, str] = {}
    # Joining files with `cat` leaves byte-order marks at the start of lines.
    lines = text.replace("\n\ufeff", "\n").split("\n")
    encoded = {line.split()[1] for line in lines if f" unknown {_ENCODED} " in line}
    everywhere = f";;{_ENCODED}" in lines

    def decode(fields: list[str], place: int = 1) -> str:
        return _decoded(fields[place]) if everywhere or fields[1] in encoded else fields[place]

    for count, line in enumerate(lines, 1):
        fields = line.split()
        if not fields or fields[0][0] in ";#":
            continue
        kind, problem = fields[0].upper(), None
        if kind == "SPEAKER":
            problem = _turn_problem(fields, numerals)
            turns.append(fields)
        elif kind == "NOSCORE":
            if not (problem := _time_problem(fields)):
                unscored[decode(fields)].append(fields[3:5])
        elif kind not in _OTHER_TYPES:
            problem = (
                "this is no RTTM line. A turn reads SPEAKER id 1 start duration <NA> <NA> name, "
                "and a comment starts with ;;. A file in another format needs that format's suffix."
            )
        elif kind == "SPKR-INFO" and len(fields) > 1:
            listed[decode(fields)] = Turns()
        if problem:
            raise bad_line(path, count, line, problem)

    ids, names = ([decode(fields, i) for fields in turns] for i in (1, 7))
    times = _times([fields[3] for fields in turns], [fields[4] for fields in turns])
    return Contents(
        listed | by_recording(ids, *times, names),
        {
            id: union(np.column_stack(_times(*zip(*rows, strict=True))))
            for id, rows in unscored.items()
        },
    )


def _turn_problem(fields: list[str], numerals: dict[str, str]) -> str | None:
    """What is wrong with a SPEAKER line. `numerals` gathers whole numbers that follow names."""
    if len(fields) < 8:
        return (
            f"a turn needs eight fields and has {len(fields)}. "
            "Write SPEAKER id 1 start duration <NA> <NA> name."
        )
    if fields[5] != "<NA>" and not math.isnan(number(fields[5])):
        return _SHIFTED.format("id")
    if problem := _time_problem(fields):
        return problem
    if len(fields) > 14 and any(field.endswith("SPEAKER") for field in fields[7:]):
        return "two turns share one line. Start each on a line of its own."
    if len(fields) > 8 and (after := fields[8]).upper() not in _BLANK:
        # The ninth field is a confidence, unless it is the second word of a name.
        counts_people = after.isdigit() and numerals.setdefault(fields[7], after) != after
        if math.isnan(number(after)) or counts_people or fields[10:11] == ["<NA>"]:
            return _SHIFTED.format("name")
    return None


def _time_problem(fields: list[str]) -> str | None:
    if len(fields) < 5:
        return "the start or the duration is missing. They are the fourth and fifth field."
    for what, text in ("start", fields[3]), ("duration", fields[4]):
        if not abs(number(text)) <= MOST_SECONDS:
            return (
                f"the {what} {text!r} is not a number of seconds up to {MOST_SECONDS:,.0f}. "
                "Write it like 12.5, and keep spaces out of the id."
            )
    if float(fields[4]) < 0:
        return f"the duration {fields[4]} is negative. Correct or remove the line."
    return None


def _times(starts: Sequence[str], durations: Sequence[str]) -> tuple[Floats, Floats]:
    """Starts and ends. An end is the float nearest to the decimal sum."""
    first, lengths = np.array(starts, float), np.array(durations, float)
    if max(map(len, chain(starts, durations)), default=0) <= len("0.123456789"):
        with np.errstate(all="ignore"):
            ends = (first + lengths).round(9)
    else:
        ends = np.array(list(map(add, map(decimal, starts), map(decimal, durations))), float)
    return first, np.where(lengths < 0, np.nan, np.maximum(first, ends))
