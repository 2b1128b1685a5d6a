"""Error against face height and against audio loss, as JSON, tables and one page."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from ..display.charts import Chart, line_chart
from ..display.rendering import write_page
from ..display.table import Column, Table
from ..results.result import Result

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

    @classmethod
    def of(cls, result: Result, x: float) -> Self:
        task = result.task
        return cls(
            result.name, x, task.variant, task.signature, result.method.evidence, result.total
        )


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
        """One table per curve."""
        return [table for _, table in self._figures()]

    def write(self, path: Path | str) -> Path:
        """Write the charts and tables as one self-contained HTML file."""
        blocks = [block for figure in self._figures() for block in figure]
        title = f"Robustness on {self.dataset}"
        return write_page(path, title, [*blocks, *self.failures, *self.notes], self.caveat)

    def _figures(self) -> list[tuple[Chart, Table]]:
        axes = [
            (self.by_face_height, "face height", "Face height (px)", 1),
            (self.by_audio_loss, f"audio lost (seed {self.seed})", "Audio lost (%)", 100),
        ]
        return [self._figure(*axis) for axis in axes if axis[0]]

    def _figure(self, points: list[Point], what: str, label: str, unit: int) -> tuple[Chart, Table]:
        title = f"{self.dataset}: error against {what}"
        systems = {p.name: [q for q in points if q.name == p.name] for p in points}
        lines = {name: [(p.x * unit, p.total["der"]) for p in own] for name, own in systems.items()}
        columns = [Column(label, 0), *(Column(name, 1) for name in RATES.values()), Column("Note")]
        rows = {
            name: [[p.x * unit, *(p.total[key] for key in RATES), p.evidence] for p in own]
            for name, own in systems.items()
        }
        return (
            line_chart(title, lines, x_label=label, y_label="DER (%)", caveat=self.caveat),
            Table(title, columns, rows, caveat=self.caveat),
        )
