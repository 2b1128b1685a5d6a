"""A table that prints in a terminal, stands in a page, and exports to Markdown, CSV and LaTeX."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeAlias

from .. import formats
from ..errors import InputError, unknown
from .escape import one_line, public, write_text

if TYPE_CHECKING:
    from rich.console import Console, ConsoleOptions, RenderResult

Cell: TypeAlias = str | float | tuple[float, float] | None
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

    def show(self, cell: Cell) -> str:
        """The cell as a reader sees it. An undefined number is a dash."""
        if isinstance(cell, str):
            return one_line(cell)
        if isinstance(cell, tuple):
            return f"[{self.show(cell[0])}, {self.show(cell[1])}]"
        if cell is None or not math.isfinite(cell):
            return "" if self.digits is None else "–"
        if self.digits is None:
            return str(cell)
        if self.never_zero and cell < (least := 10.0**-self.digits):
            return f"<{least:.{self.digits}f}"
        return f"{cell:{'+' if self.signed else ''}z.{self.digits}f}".replace("-", "−")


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

    def export(self, format: Format) -> str:
        """The table as the text of a file. CSV has unrounded numbers; LaTeX needs booktabs."""
        writers = {"markdown": _markdown, "csv": _csv, "latex": _latex}
        if format not in writers:
            raise unknown("format", format, writers)
        return writers[format](self)

    def save(self, path: Path | str, format: Format | None = None) -> Path:
        """Write the table in `format`, or else in the one that the file's suffix names."""
        by_suffix = {suffix: name for name, suffix in SUFFIXES.items()}
        if not (format := format or by_suffix.get(Path(path).suffix.lower())):
            raise InputError(f"Cannot write {path}: end its name in {', '.join(by_suffix)}.")
        return write_text(path, self.export(format))

    def without_empty_columns(self) -> "Table":
        every = [row for rows in self.sections.values() for row in rows]
        kept = [any(row[i] not in (None, "") for row in every) for i in range(len(self.columns))]
        sections = {
            heading: [list(compress(row, kept)) for row in rows]
            for heading, rows in self.sections.items()
        }
        return replace(self, columns=list(compress(self.columns, kept)), sections=sections)

    def shown(self) -> Iterator[tuple[str, list[list[str]]]]:
        """Each heading with its rows, as a reader sees them."""
        for heading, rows in self.sections.items():
            cells = [[c.show(x) for c, x in zip(self.columns, row, strict=True)] for row in rows]
            yield one_line(heading), cells

    @property
    def remarks(self) -> list[str]:
        """The caveat, then the notes."""
        return [public(each) for each in (self.caveat, *self.notes) if each]

    def __rich_console__(self, console: "Console", options: "ConsoleOptions") -> "RenderResult":
        from .terminal import drawn

        return drawn(self, options.max_width)


def _markdown(table: Table) -> str:
    def inert(text: str) -> str:
        text = re.sub(r"[\\`*_|~$]|\](?=[(\[:])", r"\\\g<0>", public(text))
        return text.replace("&", "&amp;").replace("<", "&lt;")

    def line(cells: Sequence[str]) -> str:
        return f"| {' | '.join(cells)} |"

    lines = [f"**{inert(table.title)}**", "", line([inert(c.name) for c in table.columns])]
    lines.append(line([":--" if c.digits is None else "--:" for c in table.columns]))
    for heading, rows in table.shown():
        if heading:
            lines.append(line([f"**{inert(heading)}**", *[""] * (len(table.columns) - 1)]))
        lines += [line([inert(cell) for cell in row]) for row in rows]
    return "\n".join(lines) + "\n" + "".join(f"\n*{inert(each)}*\n" for each in table.remarks)


def _csv(table: Table) -> str:
    every = [row for rows in table.sections.values() for row in rows]
    pairs = [any(isinstance(row[i], tuple) for row in every) for i in range(len(table.columns))]

    def spread(row: Sequence[Cell]) -> Iterator[Cell]:
        for cell, pair in zip(row, pairs, strict=True):
            yield from cell if isinstance(cell, tuple) else [cell] * (1 + pair)

    header: list[Cell] = [
        column.name + end
        for column, pair in zip(table.columns, pairs, strict=True)
        for end in ((" low", " high") if pair else ("",))
    ]
    # A spreadsheet has no footnotes, so every row carries its heading and the caveat.
    lines = [["Section", *header, "Caveat"]] + [
        [heading, *spread(row), table.caveat]
        for heading, rows in table.sections.items()
        for row in rows
    ]
    kept = slice(0 if any(table.sections) else 1, None if table.caveat else -1)
    return formats.csv_text(
        [public(cell) if isinstance(cell, str) else cell for cell in line[kept]] for line in lines
    )


_LATEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    # After a row's end, a bracket or star would be read as an argument.
    | {character: "{" + character + "}" for character in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "−": "$-$",
        "–": "--",
        "×": r"$\times$",
        "…": r"\ldots{}",
    }
)


def _latex(table: Table) -> str:
    def inert(text: str) -> str:
        return public(text).translate(_LATEX)

    def line(cells: Sequence[str]) -> str:
        return " & ".join(map(inert, cells)) + r" \\"

    lines = [
        r"\begin{table}",
        r"\centering\small",
        rf"\caption{{{inert(' '.join([table.title + '.', *table.remarks]))}}}",
        rf"\begin{{tabular}}{{{''.join('l' if c.digits is None else 'r' for c in table.columns)}}}",
        r"\toprule",
        line([column.name for column in table.columns]),
    ]
    for heading, rows in table.shown():
        lines.append(r"\midrule")
        if heading:
            lines.append(
                rf"\multicolumn{{{len(table.columns)}}}{{l}}{{\emph{{{inert(heading)}}}}} \\"
            )
        lines += map(line, rows)
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}", r"\end{table}", ""])
