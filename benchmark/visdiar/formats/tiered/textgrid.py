"""Praat's TextGrid files, through pympi. An interval is a turn if it has text."""

import io
import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pympi.Praat import TextGrid

from ...errors import InputError
from ...locations import replacing
from ...turns import Turns
from ..text import require_small
from .tiers import Tier, new_tiers, require_copy

# Text in quotes, which is passed over, or a line's last number.
NUMBER = re.compile(r'"[^"]*"|(?<![^\s=])([-+]?[\d.,]+(?:[eE][-+]?\d+)?)[ \t]*$', re.MULTILINE)
QUOTED = re.compile(r'(?:"[^"]*")+')


def textgrid_tiers(path: Path) -> list[Tier]:
    return [
        Tier(tier.name, ()).holding(each for each in tier.intervals if each[2].strip())
        for tier in _parse(path).tiers
        if tier.tier_type == "IntervalTier"
    ]


def write_textgrid(
    path: Path | str,
    turns: Turns,
    *,
    people: Sequence[str] = (),
    end: float | None = None,
    base: Path | None = None,
) -> None:
    """Write a tier per person, up to `end` or the last turn, to the microsecond.

    `people` come first, and get a tier even without a turn. With `base`, the result is a copy of
    that file with these tiers added.
    """
    require_copy(Path(path), base)
    grid = _parse(base) if base else TextGrid(xmax=0.0)
    # Praat wants every tier to span the whole grid, and the grid not to be empty.
    grid.xmin = min(grid.xmin, round(turns.starts.min(initial=grid.xmin), 6))
    grid.xmax = max(grid.xmax, round(turns.ends.max(initial=end or 0.0), 6)) or 1.0
    for person, name in new_tiers(turns, people, [tier.name for tier in grid.tiers]).items():
        spans = zip(*(times.round(6).tolist() for times in turns.of(person)), strict=True)
        grid.add_tier(name).intervals = [(start, stop, person) for start, stop in spans]
    for tier in grid.tiers:
        tier.xmin, tier.xmax = grid.xmin, grid.xmax
        tier.name = tier.name.replace('"', '""')  # pympi escapes only the text of intervals.
    with replacing(Path(path)) as scratch:
        grid.to_file(scratch)


def _parse(path: Path) -> Any:
    require_small(path, path.stat().st_size)
    content = path.read_bytes()
    grid, text = TextGrid(xmax=0.0), ""
    try:
        if not content.startswith(b"ooBinaryFile"):
            # Praat saves UTF-16 with a byte order mark as soon as a label is not ASCII.
            text = content.decode(json.detect_encoding(content)).replace("\r\n", "\n")
            if "TextGrid" not in text[:100]:
                raise ValueError("it does not start with Praat's header")
            content = NUMBER.sub(_plain_number, text).encode()
        grid.from_file(io.BytesIO(content), "utf-8")
        # The header and each tier have two texts in quotes, and each interval has one.
        if len(QUOTED.findall(text)) > 2 + sum(2 + len(tier.intervals) for tier in grid.tiers):
            raise ValueError("it holds more tiers or intervals than its `size` lines say")
    except Exception as error:  # pympi raises whatever its line-by-line reading runs into.
        cause = error if isinstance(error, ValueError) else "it is cut short, or a line is amiss"
        raise InputError(
            f"{path} cannot be read as a TextGrid: {cause}. If Praat opens it, save it from there "
            "as a text file in UTF-8 or UTF-16."
        ) from error
    return grid


def _plain_number(match: re.Match[str]) -> str:
    """pympi reads only a line's last digits: it would take 5e-05 for 5, and -1 for 1."""
    if match[1] is None or match[1].isdecimal():
        return match[0]
    if (number := float(match[1])) < 0:
        raise ValueError(f"it has the time {number}; shift its times so that they start at 0")
    return f"{number:.17f}"
