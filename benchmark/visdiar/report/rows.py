"""One row of a leaderboard or a table: a result's figures, and what must be said with them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from .. import scoring
from ..display import labels
from ..display.table import Column, Styled
from ..results.result import Result, Task
from ..scoring import METRICS, Tally

Rates: TypeAlias = Mapping[str, float | None]
INTERVAL, P_VALUE = Column("95% interval", 1), Column("p", 3, never_zero=True)


@dataclass(frozen=True, eq=False)
class Row:
    """A result, or without one, figures to read the results against."""

    label: str
    rates: Rates
    result: Result | None = None
    interval: tuple[float, float] | None = None
    rank: int | None = None
    """Its place by score."""
    places: tuple[int, int] | None = None
    """The best and the worst place that paired tests leave open."""
    unranked: str = ""
    """Why a system's result takes no rank."""
    remark: str = ""
    scores_alone: bool = False
    """Whether its outputs are known not to be stored."""
    quoted: bool = False

    @property
    def source(self) -> str:
        """Where its figures come from, for a table's cell."""
        origin = labels.source(self.result)[0] if self.result else ""
        return origin + ", scores alone" * self.scores_alone

    @property
    def disclosure(self) -> str:
        return self.result.method.disclosure if self.result else ""

    @property
    def name(self) -> Styled:
        """The label with its marks, for places that have no room for their reasons."""
        mark = labels.mark(self.result) if self.result else ""
        return Styled(self.label, mark=mark + " (unranked)" * bool(self.unranked))

    @property
    def marked(self) -> str:
        return self.label + self.name.mark

    @property
    def competes(self) -> bool:
        return bool(self.result and not self.result.method.chance and not self.unranked)

    def figure(self, metric: str, rivals: Iterable["Row"] = ()) -> Styled:
        """One of its rates, in bold if it has `rivals` and none shows a better figure."""
        value, sign = self.rates.get(metric), 1 if METRICS[metric].lower_is_better else -1
        others = [row.rates.get(metric) for row in rivals if row is not self and row.competes]
        known = [sign * round(each, 1) for each in others if each is not None]
        best = value is not None and bool(known) and sign * round(value, 1) <= min(known)
        return Styled(value, bold=best and self.competes, quoted=self.quoted)

    def text(self, metric: str) -> str:
        """One of its rates as every page, table and chart shows it."""
        return Column("", 1).show(self.figure(metric))

    def rivals(self, rows: Iterable["Row"]) -> list["Row"]:
        """Those that had the same inputs and were told the same."""
        own = self.result and labels.group(self.result.method)
        return [row for row in rows if row.result and labels.group(row.result.method) == own]


def rates_of(result: Result) -> Rates:
    return result.total | {"ap": result.average_precision}


def rate_column(metric: str, task: Task) -> Column:
    return Column(labels.heading(metric, task), 1)


CSV_FACTS = [
    Column(name, role="csv")
    for name in ("Unranked", "Disclosure", "Seating", "Told", "Finder", "Pretrained", "Signature")
]


def csv_facts(row: Row, task: Task) -> list[str]:
    """The cells of `CSV_FACTS`, which other formats give as notes."""
    own = [""] * 4
    if result := row.result:
        method = result.method
        own = [result.seating_note, method.told, method.finder, "; ".join(method.pretrained)]
    return [row.unranked, row.disclosure, *own, "" if row.quoted else task.signature]


def warnings(rows: Sequence[Row]) -> list[str]:
    """Why the figures of these rows cannot be taken at face value."""
    results = [row.result for row in rows if row.result]
    said = [f"{row.label} is unranked: {row.unranked}." for row in rows if row.unranked]
    seating = labels.gathered((each.label, each.seating_note) for each in results)
    return said + labels.disclosures(results) + seating


def notes(rows: Sequence[Row]) -> list[str]:
    """What to say under a table of these rows."""
    said = warnings(rows)
    said += labels.gathered((row.label, row.remark) for row in rows)
    systems = [row.result for row in rows if row.result and not row.result.method.chance]
    had = [(each.label, fact) for each in systems for fact in labels.provisions(each)]
    counts = Counter(fact for _, fact in had)
    said += labels.gathered(
        ("Every system" if 1 < counts[fact] == len(systems) else name, fact) for name, fact in had
    )
    return said + [labels.SCORES_ALONE] * any(row.scores_alone for row in rows)


def caveat(results: Iterable[Result]) -> str:
    """What must be said wherever the figures of these results show."""
    said = []
    for task in (each.task for each in results):
        # The flag is verified and its text is not, so the mark rests on the flag.
        unmarked = task.synthetic and not task.caveat.startswith("Synthetic")
        said += ["Synthetic data." * unmarked, task.caveat]
    return " ".join(dict.fromkeys(filter(None, said)))


def tallies_by(result: Result, key: str) -> dict[str, list[Tally]]:
    """A result's tallies by `recording`, `meeting` or `group`."""
    found: dict[str, list[Tally]] = {}
    for id, each in result.recordings.items():
        found.setdefault(id if key == "recording" else getattr(each, key), []).append(each.tally)
    return found


def rates_by(result: Result, key: str) -> dict[str, Rates]:
    """The rates by `recording` or by `group`."""
    return {name: scoring.rates(each) for name, each in tallies_by(result, key).items()}


def group_names(result: Result) -> dict[str, str]:
    """What to call each group of people, so that it is not taken for one of its recordings."""
    sizes = Counter(each.group for each in result.recordings.values())
    return {
        group: f"{group}’s group" if size > 1 and group in result.recordings else group
        for group, size in sizes.items()
    }
