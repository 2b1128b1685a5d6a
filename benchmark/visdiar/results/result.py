"""One system's scores on one protocol, as stored: plain JSON, which never runs code."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, JsonValue

from ..errors import some
from ..inputs import Input
from ..papers import Paper
from ..recording import Told
from ..scoring.tally import Breakdown, Tally, rates
from ..settings import Settings


class _Stored(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Task(_Stored):
    """The protocol as it was scored. Results rank together only if their signatures agree."""

    name: str
    version: int
    signature: str
    settings: Settings
    metric: Literal["der", "f", "mean_f"]
    variant: str = ""
    description: str = ""
    licence: str = ""
    caveat: str = ""
    synthetic: bool = False
    restricted: bool = True
    floor: dict[str, float | None] = {}
    """The best rates that a system with one person active at a time could reach."""
    chance: dict[str, float | None] = {}
    """The rates of `one-person`, so that no leaderboard lacks a chance row."""
    paper: Paper | None = None


class Method(_Stored):
    """The system, as it declares itself or as its submitter declares it."""

    system: str
    description: str = ""
    parameters: dict[str, JsonValue] = {}
    changed: tuple[str, ...] = ()
    """The parameters that differ from their defaults."""
    inputs: tuple[Input, ...]
    evidence: str = ""
    named: bool
    chance: bool = False
    latency: float | None = None
    """Seconds of look-ahead; None for an offline system."""
    training: tuple[str, ...] = ()
    """Descriptions of the data that it learnt from."""
    decisions: dict[str, dict[str, float]] = {}
    """For a system that gives scores: the threshold and smoothing of each fold."""
    told: Told = "people"
    """What the dataset told it of who takes part."""
    finder: str = ""
    """The finder that gave it people or face tracks, if any."""
    pretrained: tuple[str, ...] = ()
    """The data that its weights were trained on beforehand."""
    disclosure: str = ""
    """How its design saw this test data. If it did, the figure is a development figure."""
    authors: str = ""
    paper: str = ""
    code: str = ""


class Cost(_Stored):
    """What the run took, with cached steps counted at what they first cost."""

    cpu_seconds: float
    """Features and prediction on the test recordings."""
    training_cpu_seconds: float
    media_seconds: float
    peak_memory_mb: float
    hardware: str


class Scored(_Stored):
    """One recording's error seconds."""

    meeting: str
    group: str
    tally: Tally


class Result(_Stored):
    """Everything that a leaderboard needs. The output itself lies beside it as RTTM."""

    format: Literal[1] = 1
    name: str
    origin: Literal["run", "submitted"]
    task: Task
    method: Method
    recordings: dict[str, Scored]
    breakdown: Breakdown
    average_precision: float | None = None
    failures: dict[str, str] = {}
    """Why a recording has no output. It counts as all missed, and the result is unranked."""
    leaks: tuple[str, ...] = ()
    """What the training data shares with the test fold. The result is then unranked."""
    notes: tuple[str, ...] = ()
    cost: Cost | None = None
    versions: dict[str, str] = {}
    command: str = ""
    """The command that reproduces it, without local paths."""
    created: str = ""

    @property
    def label(self) -> str:
        """The name, with reduced evidence: `full (given gaze only)`."""
        return f"{self.name} ({self.method.evidence})" if self.method.evidence else self.name

    @property
    def total(self) -> dict[str, float | None]:
        """The pooled rates, in percent."""
        return rates([each.tally for each in self.recordings.values()])

    @property
    def unranked(self) -> str:
        """Why the result takes no rank, or an empty string."""
        if self.failures:
            return f"incomplete: it failed on {some(self.failures, 3)}"
        if self.leaks:
            return "trained on test data: " + "; ".join(self.leaks)
        if self.task.metric != "der" and not self.method.named:
            return "does not name people, and this protocol ranks by F"
        return ""

    def summary(self) -> dict[str, object]:
        """The object that `--json` prints."""
        return {
            "name": self.name,
            "dataset": self.task.name,
            "signature": self.task.signature,
            "total": self.total,
            "recordings": {id: rates([each.tally]) for id, each in self.recordings.items()},
            "average_precision": self.average_precision,
            "inputs": self.method.inputs,
            "evidence": self.method.evidence,
            "caveat": self.task.caveat,
            "unranked": self.unranked or None,
            "failures": self.failures,
            "notes": self.notes,
        }
