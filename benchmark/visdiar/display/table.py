"""A table that prints in a terminal, stands in a page, and exports to Markdown, CSV and LaTeX."""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeAlias

from .. import formats
from ..errors import InputError, unknown
from .escape import one_line, require_suffix, write_text
from .latex import latex

if TYPE_CHECKING:
    from rich.console import Console, ConsoleOptions, RenderResult


@dataclass(frozen=True)
class Styled:
    """A value with what a reader sees around it. CSV has the value and its deviation alone."""

    value: str | float | None
    deviation: float | None = None
    mark: str = ""
    """Points to a note."""
    bold: bool = False
    quoted: bool = False
    """Whether it is someone else's figure, which keeps the digits that they gave."""


Cell: TypeAlias = str | float | tuple[float, float] | Styled | None
"""Text, a number, an interval, or nothing."""
Format: TypeAlias = Literal["markdown", "csv", "latex"]
SUFFIXES: Mapping[Format, str] = {"markdown": ".md", "csv": ".csv", "latex": ".tex"}


@dataclass(frozen=True)
class Column:
    """A column of text, or with `digits`, of numbers or intervals."""

    name: str
    digits: int | None = None
    signed: bool = False
    never_zero: bool = False
    """Whether a number too small for the digits shows as `<0.001`, as a p-value should."""
    role: Literal["data", "name", "aside", "csv"] = "data"
    """A `name` tells the rows apart, and is the first column unless another says so. On paper, an
    `aside` becomes a note. Only CSV, which has no notes, has a `csv` column."""

    def show(self, cell: Cell) -> str:
        """The cell as a reader sees it. An undefined number is a dash."""
        if isinstance(cell, Styled):
            exact = cell.quoted and isinstance(cell.value, float | int)
            deviation = "" if cell.deviation is None else f" ± {self.show(cell.deviation)}"
            return self.show(str(cell.value) if exact else cell.value) + deviation + cell.mark
        if isinstance(cell, str):
            return one_line(cell)
        if isinstance(cell, tuple):
            low, high = map(self.show, cell)
            if self.digits == 0:
                return low if low == high else f"{low}–{high}"
            return f"[{low}, {high}]"
        if cell is None or not math.isfinite(cell):
            return "" if self.digits is None else "–"
        if self.digits is None:
            return str(cell)
        if self.never_zero and cell < (least := 10.0**-self.digits):
            return f"<{least:.{self.digits}f}"
        return f"{cell:{'+' if self.signed else ''}z.{self.digits}f}".replace("-", "−")


class Shown(str):
    """A cell's text, which knows whether it is bold."""

    bold = False


@dataclass(frozen=True)
class Table:
    """Rows under headings. Whatever its text holds, it stays text in every format."""

    title: str
    columns: Sequence[Column]
    sections: Mapping[str, Sequence[Sequence[Cell]]]
    """Rows by heading. The heading may be empty."""
    notes: Sequence[str] = ()
    caveat: str = ""
    """What must be said wherever these figures show."""
    facts: Mapping[str, str] = field(default_factory=dict)
    """What title and notes say of all rows, as columns for CSV."""

    def export(self, format: Format) -> str:
        """The table as the text of a file. CSV has unrounded numbers; LaTeX needs booktabs."""
        writers: dict[str, Callable[[Table], str]]
        writers = {"markdown": _markdown, "csv": _csv, "latex": latex}
        if format not in writers:
            raise unknown("format", format, writers)
        return writers[format](self if format == "csv" else self.visible())

    def save(self, path: Path | str, format: Format | None = None) -> Path:
        """Write the table in `format`, or else in the one that the file's suffix names."""
        by_suffix = {suffix: name for name, suffix in SUFFIXES.items()}
        if not (format := format or by_suffix.get(Path(path).suffix.lower())):
            raise InputError(f"Cannot write {path}: end its name in {', '.join(by_suffix)}.")
        text = self.export(format)
        require_suffix(path, format, SUFFIXES[format], f".{format}", ".txt", "")
        return write_text(path, text)

    @property
    def rows(self) -> list[Sequence[Cell]]:
        return [row for rows in self.sections.values() for row in rows]

    @property
    def name_column(self) -> int:
        return next((i for i, each in enumerate(self.columns) if each.role == "name"), 0)

    def with_columns(self, kept: Sequence[bool]) -> "Table":
        sections = {
            heading: [list(compress(row, kept)) for row in rows]
            for heading, rows in self.sections.items()
        }
        return replace(self, columns=list(compress(self.columns, kept)), sections=sections)

    def without_empty_columns(self) -> "Table":
        columns = zip(*self.rows, strict=True)
        return self.with_columns([any(_plain(x) not in (None, "") for x in c) for c in columns])

    def visible(self) -> "Table":
        """Without the columns that only CSV has."""
        return self.with_columns([each.role != "csv" for each in self.columns])

    def shown(self) -> Iterator[tuple[str, list[list[Shown]]]]:
        """Each heading with its rows, as a reader sees them."""

        def shown(column: Column, cell: Cell) -> Shown:
            text = Shown(column.show(cell))
            text.bold = isinstance(cell, Styled) and cell.bold
            return text

        for heading, rows in self.sections.items():
            yield one_line(heading), [list(map(shown, self.columns, row)) for row in rows]

    @property
    def remarks(self) -> list[str]:
        """The caveat, then the notes."""
        return [one_line(each) for each in dict.fromkeys((self.caveat, *self.notes)) if each]

    def __rich_console__(self, console: "Console", options: "ConsoleOptions") -> "RenderResult":
        from .terminal import drawn

        return drawn(self.visible(), options.max_width)


def _plain(cell: Cell) -> Cell:
    return cell.value if isinstance(cell, Styled) else cell


def _markdown(table: Table) -> str:
    def inert(text: str) -> str:
        text = re.sub(r"[\\`*_|~$]|\](?=[(\[:])", r"\\\g<0>", one_line(text))
        return text.replace("&", "&amp;").replace("<", "&lt;")

    def line(cells: Sequence[str]) -> str:
        return f"| {' | '.join(cells)} |"

    lines = [f"**{inert(table.title)}**", "", line([inert(c.name) for c in table.columns])]
    lines.append(line([":--" if c.digits is None else "--:" for c in table.columns]))
    for heading, rows in table.shown():
        if heading:
            lines.append(line([f"**{inert(heading)}**", *[""] * (len(table.columns) - 1)]))
        lines += [line([f"**{inert(x)}**" if x.bold else inert(x) for x in row]) for row in rows]
    return "\n".join(lines) + "\n" + "".join(f"\n*{inert(each)}*\n" for each in table.remarks)


def _csv(table: Table) -> str:
    # A spreadsheet has no footnotes, so every row carries its heading, facts and caveat.
    columns: list[list[Cell]] = []
    if any(table.sections):
        columns.append(["Section", *(name for name, own in table.sections.items() for _ in own)])
    rows = table.rows
    for i, name in enumerate(each.name for each in table.columns):
        cells = [row[i] for row in rows]
        if any(isinstance(each, tuple) for each in cells):
            pairs = [each if isinstance(each, tuple) else (None, None) for each in cells]
            columns += [[f"{name} low", *(p[0] for p in pairs)]]
            columns += [[f"{name} high", *(p[1] for p in pairs)]]
        else:
            columns.append([name, *map(_plain, cells)])
        deviations = [each.deviation if isinstance(each, Styled) else None for each in cells]
        if any(each is not None for each in deviations):
            columns.append([f"{name} SD", *deviations])
    facts = {**table.facts, "Caveat": table.caveat}
    columns += [[name, *[text] * len(rows)] for name, text in facts.items() if text]
    return formats.csv_text(
        [one_line(cell) if isinstance(cell, str) else cell for cell in line]
        for line in zip(*columns, strict=True)
    )
