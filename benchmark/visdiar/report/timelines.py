"""What the timeline draws: a recording's reference, and each system's turns and errors."""

import base64
import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .. import scoring
from ..arrays import Floats
from ..display.escape import public
from ..errors import InputError
from ..protocol import Example, Protocol
from ..results.result import Result
from ..results.store import Entry
from ..scoring import Settings, Stretches
from ..turns import Turns

WINDOW = 30.0
"""Seconds in a stretch that is picked out as the worst; less in a short recording."""
MOST_STRETCHES = 10
MOST_STRAY_LANES = 4
FOREVER = 1e7

NO_DATASET = "The dataset was not at hand as it was scored. `--data` says where to seek it."
RESTRICTED = (
    "The reference of this corpus is restricted, and a timeline would give it away. "
    "`--show-restricted` draws it, for your own eyes."
)


def open_protocol(entries: Sequence[Entry], data: Iterable[Path | str]) -> Protocol | None:
    """The protocol of results with one signature, from wherever one of them found it."""
    distinct = {each.whereabouts().model_dump_json(): each for each in entries}
    return next(filter(None, (each.protocol(data) for each in distinct.values())), None)


def is_restricted(results: Iterable[Result], protocol: Protocol | None) -> bool:
    """The dataset has the last word: its owner may have changed their mind since it was scored."""
    return protocol.restricted if protocol else any(each.task.restricted for each in results)


def stretches(entry: Entry, protocol: Protocol) -> list[tuple[Turns, Stretches]]:
    """A stored result's turns and errors in each test recording."""
    if (outputs := entry.outputs()) is None:
        raise InputError(f"The outputs of {entry.result.name!r} were not kept.")
    settings, named = protocol.settings, entry.result.method.named
    turns = [outputs.get(each.id, Turns()) for each in protocol.tests]
    return [
        (own, scoring.error_stretches(each.reference, own, each.scored, settings, named=named))
        for each, own in zip(protocol.tests, turns, strict=True)
    ]


def places(protocol: Protocol) -> dict[str, int]:
    """The number by which a link names each recording."""
    return {each.id: i for i, each in enumerate(protocol.tests)}


def span(example: Example, *outputs: Turns) -> tuple[float, float]:
    """The time to show: the recording, or where its end is unknown, all that is scored."""
    start, end = example.recording.start, example.recording.end
    if math.isinf(end):
        turns = [example.reference, *(outputs if np.isinf(example.scored).any() else ())]
        known = np.concatenate([example.scored.ravel(), *(each.ends for each in turns)])
        end = known[np.isfinite(known)].max(initial=start + 1)
    return float(start), float(end)


def reference_data(example: Example, settings: Settings, video: str = "") -> dict[str, Any]:
    """A recording's lanes, and what is left to score of it once the settings apply."""
    reference, throughout = example.reference, Turns([(0.0, FOREVER, "")])
    scored = scoring.error_stretches(reference, throughout, example.scored, settings, named=False)
    return {
        "id": public(example.id),
        "start": example.recording.start,
        "video": video,
        "scored": {"times": _packed(scored.scored)},
        "lanes": [_lane(name, _regions(reference, name)) for name in reference.people],
    }


def system_data(
    protocol: Protocol, found: Sequence[tuple[Turns, Stretches]]
) -> list[dict[str, Any]]:
    """What `stretches` found, for each recording."""
    return [_judged(example, *each) for example, each in zip(protocol.tests, found, strict=True)]


def _judged(example: Example, turns: Turns, errors: Stretches) -> dict[str, Any]:
    """Lanes in the reference's order, then those of labels that stand for nobody in it."""
    labels = {person: label for label, person in errors.mapping.items()}
    lanes = [_lane(name, _regions(turns, labels.get(name))) for name in example.reference.people]
    stray = [label for label in turns.people if label not in errors.mapping]
    if len(stray) <= MOST_STRAY_LANES:
        lanes += [_lane(f"“{label}”", _regions(turns, label)) for label in stray]
    else:
        own = np.array([label not in errors.mapping for label in turns.people])[turns.who]
        every = scoring.union(np.column_stack((turns.starts[own], turns.ends[own])))
        lanes.append(_lane(f"{len(stray)} others", every))

    starts, length = windows(example, turns)
    worst = apart(starts, length, error_seconds(errors, starts, length))
    kinds = errors.miss, errors.false_alarm, errors.confusion
    return {
        "end": span(example, turns)[1],
        "lanes": lanes,
        "errors": [
            {"times": _packed(each[:, :2]), "counts": _packed(each[:, 2])} for each in kinds
        ],
        "worst": [(starts[i], starts[i] + length) for i in worst],
    }


def windows(example: Example, *outputs: Turns) -> tuple[Floats, float]:
    """The starts of overlapping windows that cover a recording, and their length."""
    start, end = span(example, *outputs)
    length = min(WINDOW, (end - start) / 6)
    step = max(length / 6, (end - start) / 100_000)
    return np.append(np.arange(start, end - length, step), end - length), length


def error_seconds(errors: Stretches, starts: Floats, length: float) -> Floats:
    """The seconds of error in each window, counted once for each person."""
    seconds = np.zeros(len(starts))
    for kind in errors.miss, errors.false_alarm, errors.confusion:
        if len(kind):
            own = (kind[:, 1] - kind[:, 0]) * kind[:, 2]
            after = own.cumsum()
            curve = kind[:, :2].ravel(), np.column_stack((after - own, after)).ravel()
            seconds += np.interp(starts + length, *curve) - np.interp(starts, *curve)
    return seconds


def apart(starts: Floats, length: float, weights: Floats) -> list[int]:
    """The heaviest windows that do not overlap, heaviest first."""
    weights = weights.copy()
    chosen: list[int] = []
    while len(chosen) < MOST_STRETCHES and weights[best := int(weights.argmax())] > 1e-3:
        chosen.append(best)
        weights[np.abs(starts - starts[best]) < length - 1e-6] = 0
    return chosen


def _regions(turns: Turns, name: str | None) -> Floats:
    return np.empty((0, 2)) if name is None else np.column_stack(turns.of(name))


def _lane(name: str, regions: Floats) -> dict[str, str]:
    return {"name": public(name), "times": _packed(regions)}


def _packed(numbers: ArrayLike) -> str:
    """Single precision keeps milliseconds for two hours, and packs far faster than decimals."""
    return base64.b64encode(np.asarray(numbers, "<f4").tobytes()).decode()
