"""Error against face height and against audio loss, as JSON, tables and one page."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from ..display import labels
from ..display.charts import Chart, line_chart
from ..display.rendering import write_page
from ..display.table import Cell, Column, Table
from ..errors import some
from ..results.result import Result
from ..running.local_paths import without_folders

RATES = {"der": "DER", "miss": "Miss", "false_alarm": "False alarm", "ier": "IER", "f": "F"}


@dataclass(frozen=True)
class Point:
    """One system at one step: `x` is a face height in pixels, or a share of the sound."""

    name: str
    x: float
    variant: str
    signature: str
    evidence: str
    total: dict[str, float | None]
    failed: tuple[str, ...] = ()
    """The recordings that count as all missed."""
    disclosure: str = ""

    @classmethod
    def of(cls, result: Result, x: float) -> Self:
        task, method = result.task, result.method
        said = tuple(result.failures), method.disclosure
        return cls(
            result.name, x, task.variant, task.signature, method.evidence, result.total, *said
        )

    @property
    def note(self) -> str:
        failed = f"failed on {some(self.failed)}, counted as missed" if self.failed else ""
        return "; ".join(filter(None, (self.evidence, failed)))


@dataclass(frozen=True)
class Curves:
    """What `sweep` found. A curve is empty if no system reads the input that it degrades."""

    dataset: str
    caveat: str
    seed: int
    by_face_height: list[Point] = field(default_factory=list)
    by_audio_loss: list[Point] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)

    def summary(self) -> dict[str, object]:
        """The object that `--json` prints."""
        return asdict(self)

    def tables(self) -> list[Table]:
        """One table per curve, each with all failures and notes."""
        return [table for _, table in self._figures()]

    def write(self, path: Path | str) -> Path:
        """Write the charts and tables as one self-contained HTML file."""
        blocks = [block for figure in self._figures() for block in figure]
        title = f"Robustness on {self.dataset}"
        return write_page(path, title, blocks, self.caveat)

    def _figures(self) -> list[tuple[Chart, Table]]:
        axes = [
            (self.by_face_height, "face height", "Face height (px)", 1),
            (self.by_audio_loss, f"audio lost (seed {self.seed})", "Audio lost (%)", 100),
        ]
        return [self._figure(*axis) for axis in axes if axis[0]]

    def _figure(self, points: list[Point], what: str, label: str, unit: int) -> tuple[Chart, Table]:
        title = f"{self.dataset}: error against {what}"
        systems: dict[str, list[Point]] = {}
        for point in points:
            systems.setdefault(point.name + labels.DISCLOSED * bool(point.disclosure), []).append(
                point
            )
        lines = {name: [(p.x * unit, p.total["der"]) for p in own] for name, own in systems.items()}
        columns = [Column(label, 0), *(Column(name, 1) for name in RATES.values()), Column("Note")]
        rows: dict[str, list[list[Cell]]] = {
            name: [
                [p.x * unit, *(p.total[key] for key in RATES), p.note, p.disclosure] for p in own
            ]
            for name, own in systems.items()
        }
        disclosures = [
            f"{n}: {own[0].disclosure}" for n, own in systems.items() if own[0].disclosure
        ]
        failed = labels.gathered(
            (f"{p.name} at {p.x * unit:g}", p.note) for p in points if p.failed
        )
        small_print = " ".join(filter(None, [self.caveat, *disclosures, *failed]))
        notes = [*disclosures, *map(without_folders, (*self.failures, *self.notes))]
        columns.append(Column("Disclosure", role="csv"))
        return (
            line_chart(title, lines, x_label=label, y_label="DER (%)", caveat=small_print),
            Table(title, columns, rows, notes, self.caveat).without_empty_columns(),
        )
