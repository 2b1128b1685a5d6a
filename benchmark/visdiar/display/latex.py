"""A table as LaTeX that needs only booktabs, and fits the text of `article`.

Widths are reckoned from those of Computer Modern's letters, erring on the wide side. To fit, a
table first wraps its text, then takes a smaller font, and at last continues in further blocks of
columns, each of which repeats the names.
"""

import math
import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from .escape import one_line

if TYPE_CHECKING:
    from .table import Shown, Table

LINE = 344.0
"""Points, as are all widths here."""
NARROWEST_TEXT = 6.5
"""In ems."""
WIDEST = 1.05
"""Ems of a letter whose width is not listed."""


class Size(NamedTuple):
    font: str
    em: float
    gap: float
    """Between columns."""
    lines: int
    """That one float can hold."""


SIZES = Size("small", 9.3, 10, 44), *(Size("footnotesize", 8.55, gap, 51) for gap in (6, 4))
SMALLEST = Size("scriptsize", 8.0, 3, 56)
_EMS = {
    letter: ems
    for letters, ems in {
        "il.,:;'![] ": 0.28,
        " fj": 0.34,
        "-()rstI": 0.4,
        "0123456789–/acegoz†": 0.5,
        "bdhknpquvxyJS": 0.56,
        "wABCEFLPRTZ": 0.75,
        "+−<>=DGHKNOQUVXY": 0.79,
        "m%&": 0.84,
    }.items()
    for letter in letters
}
_SPECIAL = str.maketrans(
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
        "±": r"$\pm$",
        "≤": r"$\leq$",
        "†": r"$^\dagger$",
        "‡": r"$^\ddagger$",
        "…": r"\ldots{}",
    }
)


def latex(table: "Table") -> str:
    notes = [*_asides(table), *table.remarks]
    table = table.with_columns([each.role != "aside" for each in table.columns])
    needs, count = _needs(table), len(table.columns)

    def fits(columns: Sequence[int], size: Size) -> bool:
        least = sum(needs[i][0] for i in columns)
        return least * size.em + size.gap * (len(columns) - 1) <= LINE

    def is_roomy(size: Size) -> bool:
        return sum(most for _, most in needs) * size.em + size.gap * (count - 1) <= LINE

    size = next(filter(is_roomy, SIZES), SIZES[-1])
    if not fits(range(count), size) and fits(range(count), SMALLEST):
        size = SMALLEST
    name = table.name_column
    blocks = [list(range(min(count, name + 1)))]
    for i in range(name + 1, count):
        if fits([*blocks[-1], i], size):
            blocks[-1].append(i)
        else:
            blocks.append([name, i])

    floats: list[list[str]] = [[]]
    height = 0
    for block in blocks:
        part = table.with_columns([i in block for i in range(count)])
        for lines, tabular in _tabulars(part, _widths([needs[i] for i in block], size), size):
            if height and height + lines > size.lines:
                floats.append([])
                height = 0
            floats[-1] += [r"\par\medskip"] * bool(height) + tabular
            height += lines
    if notes:
        if height + sum(len(note) // 75 + 1 for note in notes) > size.lines:
            floats.append([])
        floats[-1].append(r"\par\smallskip\raggedright\footnotesize")
        floats[-1] += [_breakable(note) + r"\par" for note in notes]
    return "\\clearpage\n".join(
        "\n".join(
            [
                r"\begin{table}",
                rf"\caption{{{_breakable(table.title)}{' (continued)' * bool(i)}.}}",
                rf"\centering\{size.font}\setlength{{\tabcolsep}}{{{size.gap / 2:g}pt}}",
                *lines,
                "\\end{table}\n",
            ]
        )
        for i, lines in enumerate(floats)
    )


def _asides(table: "Table") -> Iterator[str]:
    """Each value of a column that becomes a note, after the rows that have it."""
    rows = [row for _, rows in table.shown() for row in rows]
    for i in (i for i, column in enumerate(table.columns) if column.role == "aside"):
        for value in (values := dict.fromkeys(row[i] for row in rows if row[i])):
            names = ", ".join(row[table.name_column] for row in rows if row[i] == value)
            yield f"{table.columns[i].name}{f' of {names}' * (len(values) > 1)}: {value}."


def _ems(text: str, bold: bool = False) -> float:
    return sum(_EMS.get(letter, WIDEST) for letter in text) * (1.17 if bold else 1)


def _needs(table: "Table") -> list[tuple[float, float]]:
    """Each column's least width, with its text wrapped, and its natural width, in ems."""
    rows = [row for _, rows in table.shown() for row in rows]
    needs = []
    for i, column in enumerate(table.columns):
        cells = max((_ems(row[i], row[i].bold) for row in rows), default=0)
        words = map(_ems, column.name.split())
        natural = max(cells, _ems(column.name))
        least = NARROWEST_TEXT
        if column.digits is not None:
            least = max(cells, min(max(words, default=0), NARROWEST_TEXT))
        needs.append((min(least, natural), natural))
    return needs


def _widths(needs: Sequence[tuple[float, float]], size: Size) -> list[float]:
    """In ems. The room beyond each column's least width is shared by how much more each wants."""
    spare = (LINE - size.gap * (len(needs) - 1)) / size.em - sum(least for least, _ in needs)
    share = min(1, max(0, spare) / (sum(most - least for least, most in needs) or 1))
    return [most if share == 1 else least + share * (most - least) for least, most in needs]


def _tabulars(
    table: "Table", widths: Sequence[float], size: Size
) -> Iterator[tuple[int, list[str]]]:
    """The table in pieces that fit a page, each with the number of lines that it prints as."""

    def boxed(text: str, ems: float, where: str, side: str) -> str:
        box = rf"\parbox[{where}]{{{ems * size.em:.1f}pt}}"
        return rf"{box}{{\ragged{side}\strut {_breakable(text, ems)}\strut}}"

    def line(row: Sequence["Shown | str"], header: bool = False) -> tuple[int, str]:
        cells, depth = [], 1
        for text, column, ems in zip(row, table.columns, widths, strict=True):
            if _ems(text) > ems + 1e-9:
                side = "right" if column.digits is None else "left"
                cells.append(boxed(text, ems, "b" if header else "t", side))
                depth = max(depth, math.ceil(1.2 * _ems(text) / ems))
            else:
                bold = getattr(text, "bold", False)
                cells.append(rf"\textbf{{{_inert(text)}}}" if bold else _inert(text))
        return depth, " & ".join(cells) + r" \\"

    whole = sum(widths) + size.gap / size.em * (len(widths) - 1)
    kinds = "".join("l" if each.digits is None else "r" for each in table.columns)
    top, header = line([one_line(each.name) for each in table.columns], header=True)
    start = [rf"\begin{{tabular}}{{@{{}}{kinds}@{{}}}}", r"\toprule", header]
    end = [r"\bottomrule", r"\end{tabular}"]
    height, lines = top + 2, list[str]()
    for heading, rows in table.shown():
        lines.append(r"\midrule")
        if heading:
            room = max(whole, 20)
            text = (
                _inert(heading)
                if _ems(heading) < 0.9 * room
                else boxed(heading, room, "t", "right")
            )
            lines.append(rf"\multicolumn{{{len(widths)}}}{{@{{}}l@{{}}}}{{\emph{{{text}}}}} \\")
            height += 1 + math.ceil(_ems(heading) / room)
        for depth, text in map(line, rows):
            if height + depth > size.lines:
                yield height, start + lines + end
                height, lines = top + 2, [r"\midrule"]
            lines.append(text)
            height += depth
    yield height, start + lines + end


def _inert(text: str) -> str:
    return one_line(text).translate(_SPECIAL)


def _breakable(text: str, ems: float = 25) -> str:
    """Text in which a word that is wider than `ems` may break, after a sign where it has one."""

    def broken(word: str) -> str:
        if _ems(word) <= ems:
            return _inert(word)
        parts = re.findall(rf"[^\[(|/=,_]{{0,{max(1, int(ems / WIDEST) - 1)}}}[\[(|/=,_]?", word)
        return r"\allowbreak{}".join(map(_inert, filter(None, parts)))

    return " ".join(map(broken, one_line(text).split()))
