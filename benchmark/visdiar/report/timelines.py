"""What the timeline draws: a recording's reference, and each system's turns and errors."""

import base64
import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from .. import media, scoring
from ..arrays import Floats
from ..display.escape import one_line
from ..errors import InputError, VisdiarError
from ..protocol import Example, Protocol
from ..results.entry import Entry
from ..results.result import Result
from ..scoring import Stretches
from ..turns import Turns

WINDOW = 30.0
"""Seconds in a stretch that is picked out as the worst; less in a short recording."""
MOST_STRETCHES = 10
MOST_STRAY_LANES = 4
PER_FILE = 25
"""Recordings whose data a page loads at once."""
FOREVER = 1e7

NO_DATASET = "The dataset was not at hand as it was scored. `--data` says where to seek it."
RESTRICTED = (
    "The reference of this corpus is restricted, and a timeline would give it away. "
    "`--show-restricted` draws it, for your own eyes."
)
Data: TypeAlias = dict[str, Any]


class Judged(NamedTuple):
    """A system's turns and errors in one recording."""

    example: Example
    turns: Turns
    errors: Stretches


def open_protocol(entries: Sequence[Entry], data: Iterable[Path | str]) -> Protocol | None:
    """The protocol of results with one signature, from wherever one of them found it."""
    distinct = {each.whereabouts().model_dump_json(): each for each in entries}
    return next(filter(None, (each.protocol(data) for each in distinct.values())), None)


def is_restricted(results: Iterable[Result], protocol: Protocol | None) -> bool:
    """The dataset has the last word: its owner may have changed their mind since it was scored."""
    return protocol.restricted if protocol else any(each.task.restricted for each in results)


def judged(entry: Entry, protocol: Protocol) -> dict[str, Judged]:
    """A stored result's errors by recording, counted as the metric that ranks counts them."""
    if (outputs := entry.outputs()) is None:
        raise InputError(f"The outputs of {entry.result.name!r} were not kept.")
    named, found = entry.result.method.named and entry.result.task.metric != "der", {}
    for each in protocol.tests:
        own = scoring.confined(each, outputs.get(each.id, Turns()), named=entry.result.method.named)
        errors = scoring.error_stretches(
            each.reference, own, each.scored, protocol.settings, named=named
        )
        found[each.id] = Judged(each, own, errors)
    return found


def file_names(source: str, recordings: int) -> list[str]:
    return [f"{source}-{i}" for i in range(math.ceil(recordings / PER_FILE))]


def in_files(source: str, data: Sequence[Data]) -> dict[str, Sequence[Data]]:
    """The recordings' data in the parts that a page loads, by their names."""
    names = file_names(source, len(data))
    return {name: data[i * PER_FILE : (i + 1) * PER_FILE] for i, name in enumerate(names)}


def span(example: Example, *outputs: Turns) -> tuple[float, float]:
    """The time to show: the recording, or where its end is unknown, all that is scored."""
    start, end = example.recording.start, example.recording.end
    if math.isinf(end):
        turns = [example.reference, *(outputs if np.isinf(example.scored).any() else ())]
        known = np.concatenate([example.scored.ravel(), *(each.ends for each in turns)])
        end = known[np.isfinite(known)].max(initial=start + 1)
    return float(start), float(end)


def reference_data(protocol: Protocol, ids: Sequence[str]) -> list[Data]:
    """These recordings' lanes, and what is left to score of each once the settings apply."""
    examples, found = {each.id: each for each in protocol.tests}, []
    for example in map(examples.__getitem__, ids):
        reference, throughout = example.reference, Turns([(0.0, FOREVER, "")])
        errors = scoring.error_stretches(
            reference, throughout, example.scored, protocol.settings, named=False
        )
        start, end = span(example)
        found.append(
            {
                "start": start,
                "end": max(end, _media_end(example)),
                "pictures": [", ".join(each.people) for each in example.recording.views()],
                "scored": {"times": _packed(errors.scored)},
                "lanes": [_lane(name, _regions(reference, name)) for name in _people(example)],
            }
        )
    return found


def _media_end(example: Example) -> float:
    """When the first of its files that is here ends, if the dataset leaves the end to the media."""
    if math.isinf(example.recording.end) and np.isinf(example.scored).any():
        for file in example.recording.files():
            with suppress(VisdiarError, OSError):
                return media.duration(file)
    return 0.0


def _people(example: Example) -> list[str]:
    """Everyone, in the order of the pictures."""
    recording = example.recording
    seen = (name for view in recording.views() for name in view.people)
    return list(dict.fromkeys([*seen, *recording.names, *example.reference.people]))


def system_data(found: Mapping[str, Judged], ids: Sequence[str]) -> list[Data]:
    return [_system_data(*found[id]) for id in ids]


def _system_data(example: Example, turns: Turns, errors: Stretches) -> Data:
    """Lanes in the reference's order, then those of labels that stand for nobody in it."""
    people = _people(example)
    silent = [name for name in people if name not in (*example.reference.people, *errors.mapping)]
    labels = {name: name for name in silent} | {who: label for label, who in errors.mapping.items()}
    lanes = [_lane(name, _regions(turns, labels.get(name))) for name in people]
    stray = [label for label in turns.people if label not in labels.values()]
    if len(stray) <= MOST_STRAY_LANES:
        lanes += [_lane(f"“{label}”", _regions(turns, label)) for label in stray]
    else:
        own = np.array([label in stray for label in turns.people])[turns.who]
        every = scoring.union(np.column_stack((turns.starts[own], turns.ends[own])))
        lanes.append(_lane(f"{len(stray)} others", every))

    starts, length = windows(example, turns)
    seconds = error_seconds(errors, starts, length)
    kinds = errors.miss, errors.false_alarm, errors.confusion
    return {
        "end": span(example, turns)[1],
        "lanes": lanes,
        "errors": [
            {"times": _packed(each[:, :2]), "counts": _packed(each[:, 2])} for each in kinds
        ],
        "worst": [
            [round(float(each), 3) for each in (starts[i], starts[i] + length, seconds[i])]
            for i in apart(starts, length, seconds)
        ],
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
    return {"name": one_line(name), "times": _packed(regions)}


def _packed(numbers: ArrayLike) -> str:
    """Single precision keeps milliseconds for two hours, and packs far faster than decimals."""
    return base64.b64encode(np.asarray(numbers, "<f4").tobytes()).decode()
