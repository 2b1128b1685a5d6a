"""Charts as SVG, to stand in a page or alone in a file."""

import math
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from textwrap import wrap
from typing import Any

from markupsafe import Markup

from .escape import public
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
        title, caveat = wrap(public(self.title), letters - 8), wrap(public(self.caveat), letters)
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
    label = public(label)
    return label if len(label) <= letters else label[: letters - 1] + "…"


def line_chart(
    title: str,
    lines: Mapping[str, Iterable[tuple[float, float | None]]],
    *,
    x_label: str,
    y_label: str,
    caveat: str = "",
) -> Chart:
    """One line per label through its (x, y) points. Undefined points are left out."""
    known = {
        label: sorted((x, y) for x, y in points if y is not None and math.isfinite(x + y))
        for label, points in lines.items()
    }
    every = [point for points in known.values() for point in points]
    x = axis(x_label, (x for x, _ in every), LEFT, RIGHT)
    y = axis(y_label, (y for _, y in every), BOTTOM, TOP)
    series = [(_short(label, 56), points) for label, points in known.items()]
    return _chart(title, "lines", BOTTOM + 50 + 18 * len(series), caveat, x=x, y=y, series=series)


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
    labels = _placed([(_short(label, 26), x(across), y(up)) for label, across, up in every])
    series = [(_short(name, 56), points) for name, points in sets.items()]
    height = BOTTOM + 50 + 18 * len(series)
    return _chart(title, "points", height, caveat, x=x, y=y, series=series, labels=labels)


def _placed(points: Sequence[tuple[str, float, float]]) -> list[tuple[str, float, float, str]]:
    """(label, x, y, anchor) beside each point, or no label where it would cover something."""
    taken = [(x - 4, x + 4, y) for _, x, y in points]
    placed = []
    for label, x, y in points:
        width = len(label) * LETTER
        for anchor, at, left, middle in (
            ("start", x + 7, x + 7, y),
            ("end", x - 7, x - 7 - width, y),
            ("middle", x, x - width / 2, y - 12),
            ("middle", x, x - width / 2, y + 12),
            ("start", x + 5, x + 5, y - 11),
            ("end", x - 5, x - 5 - width, y - 11),
            ("start", x + 5, x + 5, y + 11),
            ("end", x - 5, x - 5 - width, y + 11),
        ):
            right = left + width
            free = not any(left < b and a < right and abs(middle - row) < 10 for a, b, row in taken)
            if free and left > LEFT and right < WIDTH and 5 < middle < BOTTOM:
                taken.append((left, right, middle))
                placed.append((label, round(at, 1), round(middle + 4, 1), anchor))
                break
    return placed


def error_chart(
    title: str, sections: Mapping[str, Sequence[tuple[str, Sequence[float]]]], caveat: str = ""
) -> Chart:
    """Stacked miss, false alarm and confusion, in percent, for labelled rows under headings."""
    rows = [row for rows in sections.values() for row in rows]
    x = axis("Share of reference time (%)", (sum(parts) for _, parts in rows), 220, 600)
    shown = [
        (_short(heading, 90), [(_short(label, 34), parts) for label, parts in rows])
        for heading, rows in sections.items()
    ]
    bottom = 26 + 20 * (len(rows) + sum(map(bool, sections)))
    return _chart(title, "bars", bottom + 42, caveat, x=x, sections=shown, bottom=bottom, width=640)
