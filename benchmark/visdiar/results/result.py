"""One system's scores on one protocol, as stored: plain JSON, which never runs code."""

from pathlib import PureWindowsPath
from typing import Literal

from pydantic import BaseModel, ConfigDict, JsonValue

from ..errors import some
from ..inputs.kinds import Input
from ..papers import Paper
from ..recording import Told
from ..scoring.definitions import METRICS, rates
from ..scoring.tally import Breakdown, Tally
from ..settings import RankingMetric, Settings
from .seating import misplaced


class _Stored(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Task(_Stored):
    """The protocol as it was scored. Results rank together only if their signatures agree."""

    name: str
    version: int
    signature: str
    settings: Settings
    metric: RankingMetric
    variant: str = ""
    description: str = ""
    licence: str = ""
    caveat: str = ""
    synthetic: bool = False
    restricted: bool = True
    floor: dict[str, float | None] = {}
    """The best rates that a system with one person active at a time could reach."""
    video_floor: dict[str, float | None] = {}
    """Likewise for a system that only watches, if someone is never in view."""
    chance: dict[str, float | None] = {}
    """The rates of the best single person throughout. In format 1, of the first person listed."""
    paper: Paper | None = None


class Method(_Stored):
    """The system, as it declares itself or as its submitter declares it."""

    system: str
    """Its registered name, or `file.py:Class`."""
    class_name: str = ""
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
    threshold: Literal["", "stated", "fitted", "fitted with the model"] = ""
    """Where the decisions come from. "fitted" ones can be fitted again from the stored scores."""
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

    def is_called(self, name: str) -> bool:
        """Whether the name is that of the system or its class, or one that runs it."""
        own = self.system, self.system.rpartition(".py:")[2], self.class_name
        return name in filter(None, own) or PureWindowsPath(name).name == self.system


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
    """Everything that a leaderboard needs. The output itself and its scores lie beside it."""

    format: Literal[1, 2] = 2
    """Format 1 has no stored scores, an older signature and an older chance row."""
    name: str
    origin: Literal["run", "submitted"]
    task: Task
    method: Method
    recordings: dict[str, Scored]
    breakdown: Breakdown
    average_precision: float | None = None
    curve: tuple[tuple[float, float], ...] = ()
    """Recall and precision in percent, as the threshold on its scores falls."""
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
        if METRICS[self.task.metric].needs_names and not (self.method.named or self.method.chance):
            return "does not name people, and this protocol ranks by F"
        return ""

    @property
    def seating(self) -> dict[str, dict[str, str]]:
        """Where it does far better under another assignment: whose turns each name is given to."""
        found = {
            id: misplaced(each.tally, self.breakdown.confused.get(id, {}))
            for id, each in self.recordings.items()
        }
        return {} if self.method.chance else {id: names for id, names in found.items() if names}

    @property
    def seating_note(self) -> str:
        """`seating` in words, or an empty string."""
        places = [
            f"in {id}, " + " and ".join(f"{who} is where {name} is listed" for name, who in names)
            for id, names in ((id, sorted(names.items())) for id, names in self.seating.items())
        ]
        if not places:
            return ""
        others = f" ({len(places) - 3} more recordings are alike)" if len(places) > 3 else ""
        return (
            f"It does far better if, {'; '.join(places[:3])}{others}. "
            "Check the order of the people, and their cameras and microphones."
        )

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
            "seating": self.seating,
        }
