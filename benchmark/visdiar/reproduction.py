"""Running every row of a paper's table, and setting the outcome beside the published figures."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from . import registry
from .display.labels import METRICS
from .display.table import Cell, Column, Table
from .papers import Paper, PublishedRow
from .results.result import Result
from .running import NotRun, Runner, configure, run_each
from .running.runner import Dataset
from .scoring import rates


@dataclass(frozen=True)
class Reproduction:
    """What came of each row of a paper's table on one dataset."""

    paper: Paper
    dataset: str
    caveat: str
    """What must be said with these figures: of the dataset, and of how far they compare."""
    rows: tuple[tuple[PublishedRow, Result | NotRun], ...]

    @property
    def results(self) -> list[Result]:
        return [outcome for _, outcome in self.rows if isinstance(outcome, Result)]

    def summaries(self) -> Iterator[dict[str, object]]:
        """The objects that `--json` prints, one per row."""
        for row, outcome in self.rows:
            yield {
                "row": row.label,
                "ran": isinstance(outcome, Result),
                **(outcome.summary() if isinstance(outcome, Result) else asdict(outcome)),
                "published": {"total": row.figures, "recordings": row.recordings, "note": row.note},
                "caveat": self.caveat,
            }

    def tables(self) -> list[Table]:
        """The paper's table; then each row by recording, where the paper gives that."""
        keys = _keys(row.figures for row, _ in self.rows)
        lines: list[list[Cell]] = []
        for row, outcome in self.rows:
            label, total = "not run", {}
            if isinstance(outcome, Result):
                label, total = outcome.label, outcome.total
            lines.append([row.label, label, *_beside(keys, total, row.figures)])
        whole = Table(
            f"{self.paper.citation}, {self.paper.table}: measured on {self.dataset}, in percent",
            [Column("Row"), Column("Result"), *_columns(keys)],
            {"": lines},
            [*self._remarks(), self.paper.note],
            self.caveat,
        )
        return [whole] + [
            self._by_recording(row, outcome)
            for row, outcome in self.rows
            if row.recordings and isinstance(outcome, Result)
        ]

    def _by_recording(self, row: PublishedRow, result: Result) -> Table:
        keys = _keys(row.recordings.values())
        measured = {id: rates([each.tally]) for id, each in result.recordings.items()}
        lines: list[list[Cell]] = [
            [id, *_beside(keys, measured.get(id, {}), row.recordings.get(id, {}))]
            for id in {**row.recordings, **measured}
        ]
        lines.append(["All", *_beside(keys, result.total, row.figures)])
        columns = [Column("Recording"), *_columns(keys)]
        return Table(f"{row.label} by recording", columns, {"": lines}, caveat=self.caveat)

    def _remarks(self) -> list[str]:
        """Each remark once, after the rows that it concerns."""
        rows: dict[str, list[str]] = {}
        for row, outcome in self.rows:
            if isinstance(outcome, Result):
                remarks = [*outcome.notes, outcome.unranked, *outcome.failures.values()]
            else:
                remarks = ["not run: " + outcome.reason.partition("\n")[0]]
            for remark in dict.fromkeys(filter(None, [*remarks, row.note])):
                rows.setdefault(remark, []).append(row.label)
        return [f"{', '.join(labels)}: {remark}" for remark, labels in rows.items()]


def reproduce(
    paper: str,
    dataset: Dataset | None = None,
    *,
    train: Dataset | None = None,
    data: Iterable[Path | str] = (),
    results: Path | str | None = None,
    replace: bool = False,
    jobs: int | None = None,
    timeout: float | None = None,
    progress: bool = False,
) -> Reproduction:
    """Run each row of a registered paper, by default on the protocol closest to the paper's.

    Each camera is decoded once for all rows. Results are saved if `results` names a folder.
    """
    source: Paper = registry.load("paper", paper)
    with Runner(data=data, jobs=jobs, timeout=timeout, progress=progress) as runner:
        protocol = runner.protocol(dataset or source.protocol)
        teacher = None if train is None else runner.protocol(train)
        systems = [configure(row.system, row.parameters) for row in source.rows]
        runner.prefetch(systems, protocol, teacher)
        rows = tuple(
            (row, outcome)
            for row in source.rows
            for outcome in run_each(
                runner,
                [row.system],
                protocol,
                train=teacher,
                parameters=row.parameters,
                results=results,
                replace=replace,
            )
        )
    caveats = [protocol.caveat]
    if protocol.name != source.protocol:
        caveats.append(f"This is not the paper's data; {source.protocol} comes closest.")
    if teacher:
        caveats.append(f"Systems that train were trained on {teacher.name}.")
    return Reproduction(source, protocol.name, " ".join(filter(None, caveats)), rows)


def _keys(figures: Iterable[Mapping[str, float]]) -> list[str]:
    """The published rates that the harness measures too, in the order of the fullest row."""
    fullest_first = sorted(figures, key=len, reverse=True)
    return list(dict.fromkeys(key for each in fullest_first for key in each if key in METRICS))


def _columns(keys: Sequence[str]) -> list[Column]:
    return [Column(name, 2) for key in keys for name in (METRICS[key][0], "Paper")]


def _beside(
    keys: Sequence[str], measured: Mapping[str, float | None], published: Mapping[str, float]
) -> list[Cell]:
    return [figures.get(key) for key in keys for figures in (measured, published)]
