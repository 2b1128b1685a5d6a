"""What reports call metrics, groups of inputs and sources, so that they all say the same."""

import json
import re
from collections.abc import Iterable

from pydantic import JsonValue

from .. import scoring
from ..inputs.kinds import INPUTS, inputs_of
from ..recording import Told
from ..results.result import Method, Result, Task
from ..scoring import METRICS

SCORES_ALONE = (
    "Scores alone: the system's outputs are not stored, so it cannot be rescored from here."
)
DISCLOSED = "†"
"""Marks a figure whose system was designed with its test data in view."""
TOLD: dict[Told, str] = {
    "nothing": "told nothing",
    "people": "told the people",
    "tracks": "told the face tracks",
}


def columns(metric: str) -> tuple[str, ...]:
    """The rates to show on a protocol that ranks by `metric`, which comes first."""
    errors = "der", "miss", "false_alarm", "confusion", "ier"
    shown = (*errors, "jer", "f") if metric == "der" else (metric, "precision", "recall", *errors)
    return tuple(dict.fromkeys((*shown, "ap")))


def heading(metric: str, task: Task) -> str:
    """A rate's short name, which says whose definition it follows where that matters."""
    return scoring.heading(metric, task.settings)


def title(task: Task) -> str:
    return f"{task.name} ({task.variant})" if task.variant else task.name


def caption(task: Task, metric: str = "") -> str:
    metric = metric or task.metric
    return f"{title(task)}: {heading(metric, task)} in percent, {direction(metric)}"


def direction(metric: str) -> str:
    return f"{'lower' if METRICS[metric].lower_is_better else 'higher'} is better"


def group(method: Method) -> tuple[int, str, str, Told]:
    """The place on a leaderboard, title and remark of the results that rank with this one, and
    what they were told."""
    kinds = list(dict.fromkeys(row.group for kind, row in INPUTS.items() if kind in method.inputs))
    title, told = " and ".join(kinds), method.told
    if not kinds:
        return 4, "No inputs", "", told
    if set(inputs_of("sound")).isdisjoint(method.inputs):
        return int(kinds != ["video"]), title.capitalize(), "", told
    remark = "a reference, not ranked against video"
    if kinds[0] in ("video", "given gaze"):
        return 3, f"Audio-visual: {title}", remark, told
    return 2, f"Audio: {title}", remark, told


def mark(result: Result) -> str:
    return DISCLOSED if result.method.disclosure else ""


def marked(result: Result) -> str:
    return result.label + mark(result)


def disclosures(results: Iterable[Result]) -> list[str]:
    """The notes to which these results' marks point, with each sentence said once."""
    marked = [each for each in results if each.method.disclosure]
    names: dict[str, list[str]] = {}
    for each in marked:
        for sentence in re.split(r"(?<=[a-z]{3}\.) (?=[A-Z])", each.method.disclosure):
            names.setdefault(sentence, []).append(each.label)
    sentences: dict[str, list[str]] = {}
    for sentence, own in sorted(names.items(), key=lambda pair: -len(pair[1])):
        who = "each marked row" if 2 < len(own) == len(marked) else ", ".join(own)
        sentences.setdefault(who, []).append(sentence)
    return [f"{DISCLOSED} Development figure of {k}: {' '.join(v)}" for k, v in sentences.items()]


def provisions(result: Result) -> list[str]:
    """What a system had beside its inputs and training data."""
    method = result.method
    finder = [f"finder “{method.finder}”"] if method.finder else []
    pretrained = [f"pretrained on {' and '.join(method.pretrained)}"] if method.pretrained else []
    return [] if method.chance else [TOLD[method.told], *finder, *pretrained]


def gathered(remarks: Iterable[tuple[str, str]]) -> list[str]:
    """Given names with remarks, each remark once, after all the names that it concerns."""
    names: dict[str, dict[str, None]] = {}
    for name, remark in remarks:
        if remark:
            names.setdefault(remark.removesuffix("."), {})[name] = None
    return [f"{', '.join(own)}: {remark}." for remark, own in names.items()]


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
