"""What reports call metrics, groups of inputs and sources, so that they all say the same."""

import json
from collections.abc import Collection

from pydantic import JsonValue

from ..inputs import INPUTS, Input, inputs_of
from ..results.result import Result, Task
from ..scoring import ERROR_RATES

METRICS = {
    "der": ("DER", "diarization error rate"),
    "miss": ("Miss", "missed time"),
    "false_alarm": ("FA", "false alarm"),
    "confusion": ("Conf.", "confusion"),
    "ier": ("IER", "identification error rate, which goes by name"),
    "jer": ("JER", "Jaccard error rate"),
    "f": ("F", "harmonic mean of pooled precision and recall"),
    "mean_f": ("Mean F", "F averaged over people and recordings"),
    "precision": ("P", "precision"),
    "recall": ("R", "recall"),
}
"""The heading and meaning of each rate."""

SCORES_ALONE = (
    "Scores alone: the system's outputs are not stored, so it cannot be rescored from here."
)


def columns(metric: str) -> tuple[str, ...]:
    """The rates to show on a protocol that ranks by `metric`, which comes first."""
    errors = "der", "miss", "false_alarm", "confusion", "ier"
    return (*errors, "jer", "f") if metric == "der" else (metric, "precision", "recall", *errors)


def title(task: Task) -> str:
    return f"{task.name} ({task.variant})" if task.variant else task.name


def caption(task: Task) -> str:
    return f"{title(task)}: {METRICS[task.metric][0]} in percent, {direction(task.metric)}"


def direction(metric: str) -> str:
    return f"{'lower' if metric in ERROR_RATES else 'higher'} is better"


def group(inputs: Collection[Input]) -> tuple[int, str, str]:
    """The place on a leaderboard, title and remark of the results that used these inputs."""
    kinds = list(dict.fromkeys(row.group for kind, row in INPUTS.items() if kind in inputs))
    title = " and ".join(kinds)
    if not kinds:
        return 4, "No inputs", ""
    if set(inputs_of("sound")).isdisjoint(inputs):
        return (0, "Video", "") if kinds == ["video"] else (1, title.capitalize(), "")
    remark = "a reference, not ranked against video"
    if kinds[0] in ("video", "given gaze"):
        return 3, f"Audio-visual: {title}", remark
    return 2, f"Audio: {title}", remark


def inputs(result: Result) -> str:
    return (
        ", ".join(INPUTS[kind].label for kind in INPUTS if kind in result.method.inputs) or "none"
    )


def source(result: Result) -> tuple[str, str]:
    """Where a result comes from, in a word and in full."""
    if result.origin == "run":
        return "run", "run by a maintainer"
    return "submitted", "submitted, with inputs and training as declared"


def value(parameter: JsonValue) -> str:
    return parameter if isinstance(parameter, str) else json.dumps(parameter, ensure_ascii=False)


def speed(times: float | None) -> str:
    """Times real time, to the three digits that a measurement supports."""
    return "–" if times is None else f"{float(f'{times:.3g}'):,.10g}×"


def clock(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(round(seconds), 60))
