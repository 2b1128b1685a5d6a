"""The rows of a leaderboard: grouped by inputs, ranked within each group, and set apart."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby
from typing import TypeAlias

from .. import scoring
from ..display import labels
from ..errors import InputError, some
from ..results.result import Result, Task
from ..results.store import Entry
from ..scoring import Tally

Rates: TypeAlias = Mapping[str, float | None]


@dataclass(frozen=True)
class Row:
    """A result, or without one, figures to read the results against."""

    label: str
    rates: Rates
    result: Result | None = None
    interval: tuple[float, float] | None = None
    rank: int | None = None
    unranked: str = ""
    """Why a system's result takes no rank."""
    remark: str = ""
    scores_alone: bool = False
    """Whether its outputs are known not to be stored."""

    @property
    def source(self) -> str:
        """Where a result comes from, for a table's cell."""
        origin = labels.source(self.result)[0] if self.result else ""
        return origin + ", scores alone" * self.scores_alone

    @property
    def marked(self) -> str:
        """The label, for places that have no room for the reason why it is unranked."""
        return f"{self.label} (unranked)" if self.unranked else self.label

    @property
    def note(self) -> str:
        """What to say of it under a table, if anything."""
        if self.unranked:
            return f"{self.label} is unranked: {self.unranked}."
        return self.remark and f"{self.label}: {self.remark}"


@dataclass(frozen=True)
class Section:
    """Rows that belong together, best first."""

    title: str
    rows: Sequence[Row]
    remark: str = ""
    ranking: scoring.Ranking = field(default_factory=lambda: scoring.Ranking((), False, ""))

    @property
    def untested(self) -> bool:
        """Whether its order rests on scores alone."""
        return len(self.ranking.ranks) > 1 and not self.ranking.tested


@dataclass(frozen=True)
class Leaderboard:
    """The results of one signature."""

    task: Task
    caveat: str
    groups: Sequence[Section]
    """Systems by the inputs that they used."""
    chance: Section
    floor: Section
    published: Section

    @property
    def title(self) -> str:
        return labels.title(self.task)

    @property
    def sections(self) -> list[Section]:
        every = (*self.groups, self.chance, self.floor, self.published)
        return [section for section in every if section.rows]

    @property
    def rows(self) -> list[Row]:
        return [row for section in self.sections for row in section.rows]

    @property
    def results(self) -> list[Result]:
        return [row.result for row in self.rows if row.result]

    @property
    def ranked(self) -> list[Row]:
        return [row for row in self.rows if row.rank]

    @cached_property
    def columns(self) -> list[str]:
        """The rates that some result or quoted row has; the one that ranks comes first."""
        first, *others = labels.columns(self.task.metric)
        rows = [*(row for row in self.rows if row.result), *self.published.rows]
        return [first, *(k for k in others if any(r.rates.get(k) is not None for r in rows))]

    @property
    def longest_bar(self) -> float:
        """The DER that fills a bar. Wild rows run off the end, so as not to dwarf the others."""
        errors = [row.rates.get("der") or 0.0 for row in self.rows]
        return max((each for each in errors if 0 < each <= 120), default=120.0)

    @property
    def notes(self) -> list[str]:
        """What a reader must know about the ranks."""
        contested = [each.ranking for each in self.groups if len(each.ranking.ranks) > 1]
        notes = [_RANKS] if any(each.tested for each in contested) else []
        return notes + list(dict.fromkeys(each.note for each in contested if each.note))


_RANKS = (
    "A rank is one more than the number of results with the same inputs that are shown to be "
    "better, by paired permutation tests over meetings at 5%, Holm-corrected for each result. "
    "So results that the tests cannot separate may share a rank. A better score never ranks lower."
)


def leaderboard(given: Iterable[Result | Entry]) -> Leaderboard:
    """Group and rank results, which must have one signature.

    Only a stored `Entry` tells whether its outputs were kept.
    """
    pairs = [(e.result, not e.rescorable) if isinstance(e, Entry) else (e, False) for e in given]
    pairs.sort(key=lambda pair: pair[0].name)
    results = [result for result, _ in pairs]
    require_one_signature(results)
    task = max(results, key=lambda each: each.created).task
    usual = Counter(map(_layout, results)).most_common(1)[0][0]
    rows = [_row(each, task.metric, _layout(each) == usual, alone) for each, alone in pairs]

    def group(row: Row) -> tuple[int, str, str]:
        assert row.result
        return labels.group(row.result.method.inputs)

    systems = sorted((r for r in rows if r.result and not r.result.method.chance), key=group)
    chance = [row for row in rows if row.result and row.result.method.chance]
    if task.chance and all(each.method.system != "one-person" for each in results):
        chance.append(Row("one-person", task.chance))
    floor = [Row("best one-at-a-time", task.floor)] if task.floor else []
    return Leaderboard(
        task,
        caveat(results),
        [
            _ranked(Section(title, list(members), remark), task.metric)
            for (_, title, remark), members in groupby(systems, group)
        ],
        Section("Chance", _best_first(chance, task.metric)),
        Section("Floor", floor, "the least error with one person active at a time"),
        _published(task),
    )


def require_one_signature(results: Sequence[Result]) -> None:
    """Refuse results whose scores cannot be compared."""
    signatures = {each.task.signature: each.name for each in results}
    if not signatures:
        raise InputError("There are no results to show. `bench run` makes one.")
    if len(signatures) > 1:
        listed = some(f"{name!r} has {signature}" for signature, name in signatures.items())
        raise InputError(
            f"Results with different signatures cannot be compared: {listed}. "
            "Score them on the same protocol, or choose one with --dataset."
        )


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


def _layout(result: Result) -> frozenset[tuple[str, str]]:
    return frozenset((id, each.meeting) for id, each in result.recordings.items())


def _row(result: Result, metric: str, fits: bool, scores_alone: bool) -> Row:
    row = Row(
        result.label, result.total, result, unranked=result.unranked, scores_alone=scores_alone
    )
    if not fits:
        return replace(row, unranked="its recordings differ from those of the other results")
    if row.rates[metric] is None:
        return replace(row, unranked=f"its {labels.METRICS[metric][0]} is undefined")
    return replace(row, interval=scoring.interval(tallies_by(result, "meeting"), metric))


def _best_first(rows: Iterable[Row], metric: str) -> list[Row]:
    sign = 1 if metric in scoring.ERROR_RATES else -1
    return sorted(rows, key=lambda row: (bool(row.unranked), sign * (row.rates.get(metric) or 0)))


def _ranked(section: Section, metric: str) -> Section:
    rows = _best_first(section.rows, metric)
    meetings = [tallies_by(r.result, "meeting") for r in rows if r.result and not r.unranked]
    ranking = scoring.rank(meetings, metric)
    ranks: Iterator[int] = iter(ranking.ranks)
    rows = [replace(row, rank=next(ranks, None)) for row in rows]
    return replace(section, rows=rows, ranking=ranking)


def _published(task: Task) -> Section:
    if (paper := task.paper) is None:
        return Section("Quoted from a paper", ())
    rows = [Row(row.label, row.figures, remark=row.note) for row in paper.rows]
    return Section("Quoted from a paper", rows, f"{paper.citation}, {paper.table}")
