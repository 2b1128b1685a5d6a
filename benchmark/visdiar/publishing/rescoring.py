"""Everything in one stored result that can be worked out again, against what is stored."""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from ..protocol import Protocol
from ..results.evaluation import evaluate
from ..results.result import Result, Task
from ..scores import Scores
from ..scoring import Tally, confined, tally_recording
from ..turns import Turns
from .differences import differences
from .pyannote_check import own_figures, stock_figures
from .thresholds import threshold_faults

_PROSE = ("description", "licence", "caveat", "restricted", "paper")
"""What a later release, or a dataset's owner, may change without changing a score."""
_STOCK_TOLERANCE = 1e-4
"""Seconds. pyannote drops slivers under a microsecond, and cuts other slivers than the sweep."""


def rescore(
    result: Result,
    protocol: Protocol,
    task: Task,
    outputs: Mapping[str, Turns],
    scores: Mapping[str, Scores] | None,
) -> list[str]:
    """Each stored figure that stock pyannote.metrics, or else our own scorer, does not give."""
    faults, method = [], result.method
    for each in protocol.tests:
        if each.id in result.recordings:
            stock = stock_figures(
                each.reference,
                confined(each, outputs.get(each.id, Turns()), named=method.named),
                each.scored,
                protocol.settings,
                named=method.named,
            )
            stored = own_figures(result.recordings[each.id].tally)
            faults += [
                f"{each.id}: {key} is stored as {stored.get(key)}, and pyannote gives {value}"
                for key, value in stock.items()
                if not abs(stored.get(key, math.nan) - value) <= _STOCK_TOLERANCE
            ]
    if faults:
        return faults
    again = evaluate(protocol, outputs, name=result.name, method=method, scores=scores, task=task)
    parts = {"recordings", "breakdown", "curve"}
    if result.format > 1:
        parts.add("average_precision")
        faults += threshold_faults(result, protocol, outputs, scores or {})
    dump, true = (each.model_dump(include=parts) for each in (result, again))
    return [*faults, *differences(dump, true)]


def check_without_outputs(result: Result, protocol: Protocol) -> list[str]:
    """Each stored figure that the reference alone refutes."""

    def of_reference(tally: Tally) -> dict[str, object]:
        people = {each.name: each.reference for each in tally.people if each.reference}
        figures = tally.reference, tally.speech.reference, tally.overlap.reference
        return {"reference": figures, "people": people}

    stored = {
        id: [e.meeting, e.group, of_reference(e.tally)] for id, e in result.recordings.items()
    }
    true = {}
    for each in protocol.tests:
        tally = tally_recording(
            each.reference, Turns(), each.scored, protocol.settings, named=False
        )
        true[each.id] = [each.meeting, each.group, of_reference(tally)]
    return list(differences(stored, true, "recordings"))


def reworded(task: Task, protocol: Protocol) -> list[str]:
    """The parts of a stored task that are no fault, but do not read as the protocol does now."""
    return [key for key in _PROSE if getattr(task, key) != getattr(protocol, key)]


def task_faults(result: Result, true: Task) -> Iterator[str]:
    """Where a result's protocol, floors, chance row and quoted figures are not the true ones."""
    stored = result.task
    # `Entry.restore` has compared the signatures. Format 1's chance row is no longer shown.
    apart = {*_PROSE, "signature", *(("chance", "video_floor") if result.format == 1 else ())}
    dump, true_dump = (each.model_dump(exclude=apart) for each in (stored, true))
    yield from differences(dump, true_dump, "task")
    if true.synthetic and true.caveat and not stored.caveat:
        yield "it lacks the caveat that its data is synthetic"

    def quoted(task: Task) -> list[tuple[object, ...]]:
        rows = task.paper.rows if task.paper else ()
        return [(row.system, row.parameters, row.figures, row.recordings) for row in rows]

    for row in quoted(stored):
        if row not in quoted(true):
            yield f"the figures that it quotes for {row[0]} are not those of the protocol's paper"


def contradictions(result: Result) -> Iterator[str]:
    """Where a result's figures do not add up. This needs neither outputs nor reference."""
    task = result.task
    if not task.signature.startswith(f"{task.name}@{task.version}|metric:{task.metric}|"):
        yield "its signature is not that of its protocol's name, version and metric"
    if result.format > 1:
        yield from differences(result.average_precision, result.total["ap"], "average_precision")
    elif result.average_precision is not None and not result.method.decisions:
        yield "it has an average precision, which only a system that gives scores can have"
    for id, each in result.recordings.items():
        t = each.tally
        confusion = t.confusion if t.misnamed is None else t.misnamed
        confused = result.breakdown.confused.get(id, {})
        sums = [
            (t.reference - t.miss, t.output - t.false_alarm),
            (t.reference - t.miss, t.correct + confusion),
            (t.reference, sum(person.reference for person in t.people)),
            (t.output, sum(person.output for person in t.people)),
            (confusion, sum(seconds for row in confused.values() for seconds in row.values())),
        ]
        # Names cannot beat the best mapping, unless that was chosen without collars, as by dscore.
        mapped = t.confusion <= confusion + _STOCK_TOLERANCE or task.settings.scorer == "dscore"
        signs = min(own_figures(t).values()) >= 0 and mapped
        naming = result.method.named == (t.misnamed is not None)
        if not (signs and naming and all(abs(a - b) <= _STOCK_TOLERANCE for a, b in sums)):
            yield f"{id}: its seconds contradict each other"


def copying(protocol: Protocol, outputs: Mapping[str, Turns], der: float | None) -> str | None:
    """Why these outputs look like a copy of the reference, if they do."""
    shared = boundaries = 0
    for each in protocol.tests:
        window = each.recording.start, each.recording.end
        true, claimed = (
            np.setdiff1d(np.concatenate((turns.starts, turns.ends)).round(3), window)
            for turns in (each.reference, outputs.get(each.id, Turns()))
        )
        shared, boundaries = shared + int(np.isin(claimed, true).sum()), boundaries + len(claimed)
    if boundaries >= 20 and shared > boundaries / 4:
        return (
            f"{shared / boundaries:.0%} of its boundaries are the reference's, to the millisecond"
        )
    return f"its DER is only {der:.2f}" if der is not None and der < 5 else None
