"""Charts as SVG, to stand in a page or alone in a file."""

import math
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from operator import itemgetter
from textwrap import wrap
from typing import Any, NamedTuple

from markupsafe import Markup

from .escape import one_line
from .rendering import render

WIDTH, LEFT, RIGHT, TOP, BOTTOM = 440, 46, 424, 12, 250
LETTER = 6.2
"""The mean width of a letter, for fitting labels without a font at hand."""


@dataclass(frozen=True)
class Chart:
    """A drawing. In a page it follows the colour scheme; alone it carries its title and caveat."""

    title: str
    drawing: Markup
    height: float
    caveat: str = ""
    width: float = WIDTH

    @property
    def svg(self) -> str:
        """The text of an SVG file."""
        letters = int((self.width - 16) / LETTER)
        title, caveat = wrap(self.title, letters - 8), wrap(self.caveat, letters)
        return render("chart.svg", chart=self, title=title, caveat=caveat)


@dataclass(frozen=True)
class Axis:
    """A scale from round number to round number, laid between two pixels."""

    label: str
    ticks: Sequence[float]
    first: float
    last: float
    log: bool = False

    def __call__(self, value: float) -> float:
        ends = value, self.ticks[0], self.ticks[-1]
        value, low, high = map(math.log, ends) if self.log else ends
        return round(self.first + (value - low) / (high - low) * (self.last - self.first), 1)

    @property
    def marks(self) -> list[tuple[float, str]]:
        return [(self(tick), f"{tick:,.10g}") for tick in self.ticks]


class Label(NamedTuple):
    """A point's name, and where it stands."""

    text: str
    left: float
    right: float
    middle: float
    point: tuple[float, float]
    tip: tuple[float, float]
    leader: bool
    """Whether a line joins the point to the tip, at which the text stands."""

    def distance(self, x: float, y: float) -> float:
        return math.hypot(max(self.left - x, x - self.right, 0), max(abs(y - self.middle) - 5, 0))

    def overlaps(self, other: "Label") -> bool:
        beside = other.right + 4 < self.left or self.right + 4 < other.left
        return not beside and abs(self.middle - other.middle) < 12


def axis(label: str, values: Iterable[float], first: float, last: float, log: bool = False) -> Axis:
    """A linear axis that includes zero, or a logarithmic one for positive values."""
    values = list(values)
    if log:
        least, most = min(values), max(values)
        low, high = math.floor(math.log10(least)), math.floor(math.log10(most)) + 1
        stride = math.ceil((high - low) / 5)
        multiples = (1, 2, 5) if most < 50 * least else (1,)
        ticks = [m * 10.0**p for p in range(low, high + stride, stride) for m in multiples]
        ticks = ticks[max(0, bisect_right(ticks, least) - 1) : bisect_right(ticks, most) + 1]
        return Axis(label, ticks, first, last, log)
    least, most = min([0, *values]), max([0, *values])
    most += most == least
    decade = 10.0 ** math.floor(math.log10((most - least) / 5))
    step = next(m * decade for m in (1, 2, 5, 10) if (most - least) / (m * decade) <= 6)
    steps = range(math.floor(least / step), math.ceil(most / step) + 1)
    return Axis(label, [i * step for i in steps], first, last)


def _chart(title: str, kind: str, height: float, caveat: str, **values: Any) -> Chart:
    drawing = Markup(render("drawings.svg", kind=kind, **values))
    return Chart(title, drawing, height, caveat, values.get("width", WIDTH))


def _short(label: str, letters: int) -> str:
    """Without its middle, since variants of a name, and marks, differ at its end."""
    label, half = one_line(label), letters // 2
    return label if len(label) <= letters else f"{label[: half - 1]}…{label[-half:]}"


def line_chart(
    title: str,
    lines: Mapping[str, Iterable[tuple[float, float | None]]],
    *,
    x_label: str,
    y_label: str,
    caveat: str = "",
    marked: bool = True,
) -> Chart:
    """One line per label through its (x, y) points. Undefined points are left out."""
    known = {
        label: sorted(
            ((x, y) for x, y in points if y is not None and math.isfinite(x + y)), key=itemgetter(0)
        )
        for label, points in lines.items()
    }
    every = [point for points in known.values() for point in points]
    x = axis(x_label, (x for x, _ in every), LEFT, RIGHT)
    y = axis(y_label, (y for _, y in every), BOTTOM, TOP)
    series = [(_short(label, 56), points) for label, points in known.items()]
    height = BOTTOM + 50 + 18 * len(series)
    return _chart(title, "lines", height, caveat, x=x, y=y, series=series, marked=marked)


def scatter_chart(
    title: str,
    sets: Mapping[str, Sequence[tuple[str, float, float]]],
    *,
    x_label: str,
    y_label: str,
    caveat: str = "",
) -> Chart:
    """Sets of (label, x, y) points over a logarithmic x. Earlier points are labelled first."""
    every = [point for points in sets.values() for point in points]
    x = axis(x_label, (x for _, x, _ in every), LEFT, RIGHT, log=True)
    y = axis(y_label, (y for _, _, y in every), BOTTOM, TOP)
    names = _placed([(_short(label, 26), x(across), y(up)) for label, across, up in every])
    series = [(_short(name, 56), points) for name, points in sets.items()]
    height = BOTTOM + 50 + 18 * len(series)
    return _chart(
        title, "points", height, caveat, x=x, y=y, series=series, names=names, marked=True
    )


def _placed(points: Sequence[tuple[str, float, float]]) -> list[Label]:
    """A label for each point that has room for one. It is either far nearer to its own point than
    to any other, or stands clear of them all at the end of a leader."""
    placed: list[Label] = []
    for i, (text, x, y) in enumerate(points):
        width, others = len(text) * LETTER, [each[1:] for j, each in enumerate(points) if j != i]
        for reach, turn in product((7, 22, 40, 60, 85), (0, 6, 1, 11, 5, 7, 2, 10, 4, 8, 3, 9)):
            across, down = math.cos(turn * math.pi / 6), math.sin(turn * math.pi / 6)
            tip = round(x + reach * across, 1), round(y + reach * down, 1)
            left = tip[0] - width * (0.5 if turn % 6 == 3 else across < 0)
            label = Label(text, left, left + width, tip[1] + 6 * down, (x, y), tip, reach > 7)
            if (
                left > LEFT
                and label.right < WIDTH
                and 6 < label.middle < BOTTOM - 4
                and not any(label.overlaps(each) for each in placed)
                and not any(label.distance(*each) < (12 if label.leader else 24) for each in others)
            ):
                placed.append(label)
                break
    return placed


def error_chart(
    title: str,
    sections: Mapping[str, Sequence[tuple[str, float, str, Sequence[float]]]],
    caveat: str = "",
) -> Chart:
    """Rows of a label, a DER, its text, and as far as known its miss, false alarm and confusion."""
    rows = [row for rows in sections.values() for row in rows]
    x = axis("Share of reference time (%)", (row[1] for row in rows), 220, 590)
    shown = [
        (_short(heading, 90), [(_short(label, 34), *figures) for label, *figures in rows])
        for heading, rows in sections.items()
    ]
    bottom = 26 + 20 * (len(rows) + sum(map(bool, sections)))
    return _chart(title, "bars", bottom + 42, caveat, x=x, sections=shown, bottom=bottom, width=640)
