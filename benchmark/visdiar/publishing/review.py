"""What `verify` found, as tables for a terminal or a pull request."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Literal

from ..display.table import Column, Table
from ..errors import some
from ..report import leaderboard
from ..results.result import Result

UNCHECKABLE = (
    "Never checked: that the outputs come from the system described; its declared inputs, training "
    "data and latency; a threshold that it states; and its cost."
)


@dataclass(frozen=True)
class Verdict:
    """On one entry, or on a file that should not be there."""

    name: str
    dataset: str
    status: Literal["verified", "failed", "not rescored", "removed"]
    reasons: tuple[str, ...]
    """Why it failed, or why it could not be rescored."""
    remarks: tuple[str, ...] = ()
    """What a reviewer should look at."""


@dataclass(frozen=True)
class RankChange:
    """A result whose rank or score differs from the base. None: absent or unranked."""

    signature: str
    name: str
    rank_before: int | None
    rank_after: int | None
    score_before: float | None
    score_after: float | None


@dataclass(frozen=True)
class Review:
    """Verdicts and, against a base, the changes of rank."""

    verdicts: tuple[Verdict, ...]
    rank_changes: tuple[RankChange, ...] = ()

    def passed(self, strict: bool = False) -> bool:
        """Whether nothing failed or, if `strict`, whether every verdict is "verified"."""
        statuses = {each.status for each in self.verdicts}
        return statuses <= {"verified"} if strict else "failed" not in statuses

    def summary(self) -> dict[str, object]:
        """The object that `--json` prints."""
        return asdict(self)

    def tables(self) -> list[Table]:
        counts = Counter(each.status for each in self.verdicts)
        title = ", ".join(f"{count} {status}" for status, count in counts.items())
        rows = [
            [v.name, v.dataset, v.status, " ".join((some(v.reasons, 3), *v.remarks)).strip()]
            for v in sorted(self.verdicts, key=lambda each: each.status)
        ]
        columns = [Column(name) for name in ("Result", "Dataset", "Verdict", "Details")]
        tables = [Table(f"Results: {title or 'no change'}", columns, {"": rows}, [UNCHECKABLE])]
        boards = defaultdict(list)
        for each in self.rank_changes:
            figures = each.rank_before, each.rank_after, each.score_before, each.score_after
            boards[each.signature].append((each.name, *figures))
        columns = [Column("Result"), Column("Rank before", 0), Column("Rank after", 0)]
        columns += [Column("Score before", 2), Column("Score after", 2)]
        return tables + [Table("Rank changes", columns, boards)] * bool(boards)

    def markdown(self) -> str:
        """The summary for a pull request. Submitted text stays text."""
        return "\n".join(table.export("markdown") for table in self.tables())


def rank_changes(before: Sequence[Result], after: Sequence[Result]) -> tuple[RankChange, ...]:
    """The rows of each leaderboard that differ, by the scores as they are stored."""
    old, new, absent = _standings(before), _standings(after), (None, None)
    return tuple(
        RankChange(*key, was[0], now[0], was[1], now[1])
        for key in new | old
        if (was := old.get(key, absent)) != (now := new.get(key, absent))
    )


def _standings(results: Iterable[Result]) -> dict[tuple[str, str], tuple[int | None, float | None]]:
    boards = defaultdict(list)
    for result in results:
        boards[result.task.signature].append(result)
    return {
        (signature, row.result.name): (row.rank, row.rates[row.result.task.metric])
        for signature, board in boards.items()
        for row in leaderboard(board).rows
        if row.result
    }
