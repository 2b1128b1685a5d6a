"""Running every row of a paper's table, and setting the outcome beside the published figures."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from . import registry
from .display import labels
from .display.rendering import render
from .display.table import SUFFIXES, Cell, Column, Styled, Table
from .errors import InputError
from .papers import Paper, PublishedRow
from .report.site.pages import add_reproduction
from .results.result import Result
from .results.store import slug
from .running import NotRun, Runner, configure, run_each
from .running.local_paths import without_folders
from .running.runner import Dataset
from .scoring import METRICS, rates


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

    @property
    def title(self) -> str:
        return f"{self.paper.citation}, {self.paper.table}: measured on {self.dataset}"

    def write(self, site: Path | str) -> Path:
        """Add a page and each table's exports to a site, whose next refresh links to them."""
        if not self.results:
            raise InputError(f"No row ran on {self.dataset}, so there is no page to write.")
        whole, *others = tables = self.tables()
        named = {"table": whole, **{slug(each.title): each for each in others}}
        files = {
            name + suffix: table.export(format)
            for name, table in named.items()
            for format, suffix in SUFFIXES.items()
        }
        blocks = [f"Run on {self.results[0].created[:10]}.", *tables]
        files["index.html"] = render(
            "page.html",
            title=self.title,
            blocks=blocks,
            caveat=self.caveat,
            home="../../index.html",
        )
        paper, signature = (
            f"{self.paper.citation} {self.paper.table}",
            self.results[0].task.signature,
        )
        return add_reproduction(Path(site), paper, signature, self.title, files)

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
        signature = self.results[0].task.signature if self.results else ""
        for row, outcome in self.rows:
            result = outcome if isinstance(outcome, Result) else None
            name = Styled(result.label, mark=labels.mark(result)) if result else "not run"
            figures = _beside(keys, result.total if result else {}, row.figures)
            lines.append([row.label, name, *figures, " ".join(_remarks(row, outcome))])
        remarks = ((row.label, each) for row, got in self.rows for each in _remarks(row, got))
        whole = Table(
            f"{self.title}, in percent",
            [Column("Row"), Column("Result"), *self._columns(keys), Column("Notes", role="csv")],
            {"": lines},
            [*labels.gathered(remarks), self.paper.note, signature and f"Signature: {signature}"],
            self.caveat,
            {"Signature": signature},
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
        columns, notes = [Column("Recording"), *self._columns(keys)], _remarks(row, result)
        title = f"{row.label}{labels.mark(result)} by recording"
        facts = {"Notes": " ".join(notes), "Signature": result.task.signature}
        return Table(title, columns, {"": lines}, notes, self.caveat, facts)

    def _columns(self, keys: Sequence[str]) -> list[Column]:
        task = self.results[0].task if self.results else None
        names = (labels.heading(key, task) if task else METRICS[key].heading for key in keys)
        return [Column(each, 2) for name in names for each in (name, f"Paper {name}")]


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
    runnable = [row for row in source.rows if row.system]
    with Runner(data=data, jobs=jobs, timeout=timeout, progress=progress) as runner:
        protocol = runner.protocol(dataset or source.protocol)
        teacher = None if train is None else runner.protocol(train)
        systems = [configure(row.system, row.parameters) for row in runnable]
        runner.prefetch(systems, protocol, teacher)
        rows = tuple(
            (row, outcome)
            for row in runnable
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


def _remarks(row: PublishedRow, outcome: Result | NotRun) -> list[str]:
    if isinstance(outcome, NotRun):
        said = ["not run: " + without_folders(outcome.reason.partition("\n")[0])]
    else:
        said = [*outcome.notes, outcome.unranked, *outcome.failures.values(), outcome.seating_note]
        said += labels.disclosures([outcome])
    return list(dict.fromkeys(filter(None, [*said, row.note])))


def _beside(
    keys: Sequence[str], measured: Mapping[str, float | None], published: Mapping[str, float]
) -> list[Cell]:
    return [each for k in keys for each in (measured.get(k), Styled(published.get(k), quoted=True))]
