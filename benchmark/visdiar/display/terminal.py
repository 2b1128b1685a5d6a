"""A table in a terminal. Figures are never cut short: text folds first, then columns give way."""

from collections.abc import Iterator, Sequence
from textwrap import wrap
from typing import TYPE_CHECKING

from rich.cells import cell_len
from rich.text import Text

from .escape import one_line

if TYPE_CHECKING:
    from .table import Table

GAP = "  "
FOLDED = 18
"""The width to which a column of text may be folded."""


def drawn(table: "Table", room: int) -> Iterator[Text]:
    """The lines of the table, at most `room` characters wide."""
    sections = list(table.shown())
    header = [one_line(column.name) for column in table.columns]
    every: list[Sequence[str]] = [header, *(row for _, rows in sections for row in rows)]
    natural = [max(map(cell_len, cells)) for cells in zip(*every, strict=True)]
    is_text = [column.digits is None for column in table.columns]
    widths = [min(n, FOLDED) if text else n for n, text in zip(natural, is_text, strict=True)]

    def spare() -> int:
        return room - sum(widths) - len(GAP) * (len(widths) - 1)

    while spare() < 0 and len(widths) > 1:
        widths.pop()
    for i in range(len(widths)):
        widths[i] += max(0, min(spare(), natural[i] - widths[i]))

    def lines(row: Sequence[str], style: str = "") -> Iterator[Text]:
        folded = [wrap(cell, max(width, 1)) for cell, width in zip(row, widths, strict=False)]
        for depth in range(max(map(len, folded))):
            cells = []
            for parts, width, text in zip(folded, widths, is_text, strict=False):
                part = parts[depth] if depth < len(parts) else ""
                padding = " " * (width - cell_len(part))
                cells.append(part + padding if text else padding + part)
            yield Text(GAP.join(cells).rstrip(), style)

    rule = Text("─" * (room - spare()), "dim")
    yield Text(one_line(table.title), "bold")
    if table.caveat:
        yield Text(one_line(table.caveat), "yellow")
    yield from lines(header, "bold")
    for heading, rows in sections:
        yield rule
        if heading:
            yield Text(heading, "italic cyan")
        for row in rows:
            yield from lines(row)
    yield rule
    if hidden := header[len(widths) :]:
        yield Text(f"A wider terminal also shows: {', '.join(hidden)}.", "dim")
    for note in table.remarks[bool(table.caveat) :]:
        yield Text(note, "dim")
