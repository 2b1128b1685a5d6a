"""A leaderboard's rows: grouped by inputs and by what they were told, and ranked in each group."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from .. import scoring
from ..display import labels
from ..errors import InputError, some
from ..recording import Told
from ..results.entry import Entry
from ..results.result import Result, Task
from ..scoring import METRICS
from . import first_format
from .rows import Row, caveat, rates_of, tallies_by, warnings


@dataclass(frozen=True)
class Section:
    """Rows that belong together, best first."""

    title: str
    rows: Sequence[Row]
    remark: str = ""
    ranking: scoring.Ranking | None = None
    """Given if it has several ranked rows."""

    @property
    def untested(self) -> bool:
        """Whether its order rests on scores alone."""
        return self.ranking is not None and not self.ranking.tested

    @property
    def heading(self) -> str:
        remarks = "; ".join(filter(None, (self.remark, "order untested" * self.untested)))
        return f"{self.title} ({remarks})" if remarks else self.title


@dataclass(frozen=True)
class Leaderboard:
    """The results of one signature."""

    task: Task
    caveat: str
    groups: Sequence[Section]
    """Systems by the inputs that they used and what they were told."""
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
        rows = [row for row in self.rows if row.result or row.quoted]
        return [first, *(k for k in others if any(r.rates.get(k) is not None for r in rows))]

    @property
    def longest_bar(self) -> float:
        """The DER that fills a bar. Wild rows run off the end, so as not to dwarf the others."""
        errors = [row.rates.get("der") or 0.0 for row in self.rows]
        return max((each for each in errors if 0 < each <= 120), default=120.0)

    @property
    def best_chance(self) -> Row | None:
        rows = (row for row in self.chance.rows if not row.unranked)
        return next((row for row in rows if row.rates.get(self.task.metric) is not None), None)

    def beats_chance(self, row: Row) -> bool:
        """Whether its score is better than every chance row's."""
        chance = self.best_chance
        return not chance or _loss(row, self.task.metric) < _loss(chance, self.task.metric) - 1e-9

    def warnings(self, rows: Sequence[Row]) -> list[str]:
        """Those of some of its rows, for a template."""
        return warnings(rows)

    @property
    def notes(self) -> list[str]:
        """What a reader must know about the ranks."""
        return list(dict.fromkeys(each.ranking.note for each in self.groups if each.ranking))


def leaderboard(given: Iterable[Result | Entry]) -> Leaderboard:
    """Group and rank results, which must have one signature.

    Only a stored `Entry` tells whether its outputs were kept.
    """
    rows = sorted(rows_of(given), key=lambda row: row.label)
    results = [row.result for row in rows if row.result]
    task = max(results, key=lambda each: each.created).task

    def group(row: Row) -> tuple[int, str, str, Told]:
        assert row.result
        return labels.group(row.result.method)

    systems = sorted((r for r in rows if r.result and not r.result.method.chance), key=group)
    mixed = len({group(row)[-1] for row in systems}) > 1
    groups = [
        Section(f"{title}, {labels.TOLD[told]}" if mixed else title, list(members), remark)
        for (_, title, remark, told), members in groupby(systems, group)
    ]
    chance = [row for row in rows if row.result and row.result.method.chance]
    single = Row("best single person", task.chance)
    if task.chance and all(row.text(task.metric) != single.text(task.metric) for row in chance):
        chance.append(single)
    floors = {
        "best one-at-a-time": task.floor,
        "best from video alone": task.video_floor,
    }
    return Leaderboard(
        task,
        caveat(results),
        [_ranked(each, task.metric) for each in groups],
        Section("Chance", _best_first(chance, task.metric)),
        Section(
            "Floor",
            [Row(label, rates) for label, rates in floors.items() if rates],
            "the least error that a system of this kind can have",
        ),
        _published(task),
    )


def rows_of(given: Iterable[Result | Entry]) -> list[Row]:
    """A row for each result, in their order, without ranks. They must have one signature."""
    pairs = [(e.result, not e.rescorable) if isinstance(e, Entry) else (e, False) for e in given]
    require_one_signature([result for result, _ in pairs])
    usual = Counter(_layout(result) for result, _ in pairs).most_common(1)[0][0]
    return [_row(first_format.shown(each), _layout(each) == usual, alone) for each, alone in pairs]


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


def _layout(result: Result) -> frozenset[tuple[str, str]]:
    return frozenset((id, each.meeting) for id, each in result.recordings.items())


def _row(result: Result, fits: bool, alone: bool) -> Row:
    metric = result.task.metric
    row = Row(result.label, rates_of(result), result, unranked=result.unranked, scores_alone=alone)
    if not fits:
        return replace(row, unranked="its recordings differ from those of the other results")
    if row.rates[metric] is None:
        return replace(row, unranked=f"its {METRICS[metric].heading} is undefined")
    return replace(row, interval=scoring.interval(tallies_by(result, "meeting"), metric))


def _loss(row: Row, metric: str) -> float:
    return (row.rates.get(metric) or 0) * (1 if METRICS[metric].lower_is_better else -1)


def _best_first(rows: Iterable[Row], metric: str) -> list[Row]:
    return sorted(rows, key=lambda row: (bool(row.unranked), _loss(row, metric)))


def _ranked(section: Section, metric: str) -> Section:
    rows = _best_first(section.rows, metric)
    meetings = [tallies_by(r.result, "meeting") for r in rows if r.result and not r.unranked]
    ranking = scoring.rank(meetings, metric)
    contested = len(meetings) > 1
    for i, rank in enumerate(ranking.ranks):
        places = ranking.ranges[i] if contested and ranking.tested else None
        rows[i] = replace(rows[i], rank=rank, places=places)
    return replace(section, rows=rows, ranking=ranking if contested else None)


def _published(task: Task) -> Section:
    if (paper := task.paper) is None:
        return Section("Quoted from a paper", ())
    rows = [Row(row.label, row.figures, remark=row.note, quoted=True) for row in paper.rows]
    return Section("Quoted from a paper", rows, f"{paper.citation}, {paper.table}")
