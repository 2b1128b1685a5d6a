"""Fitting outputs that were made elsewhere to a protocol's recordings."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from typing import TypeVar

import numpy as np

from .. import scoring
from ..errors import InputError, some
from ..protocol import Example, Protocol
from ..results.result import Method
from ..scores import Scores
from ..scoring.files import match_recordings
from ..turns import Turns

T = TypeVar("T", Turns, Scores)
_NO_SCORES = Scores([], np.empty((0, 0)), [])


@dataclass(frozen=True)
class Fitted:
    """Turns for the test recordings, and how they were come by."""

    turns: dict[str, Turns]
    notes: list[str]
    decisions: dict[str, dict[str, float]] = field(default_factory=dict)
    average_precision: float | None = None


def fit_turns(outputs: Mapping[str, Turns], protocol: Protocol, method: Method) -> Fitted:
    """Each test recording's turns, from its own output or else from its whole meeting's."""
    pairs, notes = _matched(outputs, protocol, method, used=())
    _require_in_time(pairs, outputs)
    turns = {each.id: _cropped(output, each) for output, each in pairs}
    return Fitted(turns, notes)


def fit_scores(
    outputs: Mapping[str, Scores], protocol: Protocol, method: Method, threshold: float | None
) -> Fitted:
    """As `fit_turns`, with a decision for each fold that never saw that fold's test recordings."""
    outputs = {id: _closed(scores) for id, scores in outputs.items()}
    tuning = [each for fold in protocol.folds for each in (*fold.dev, *fold.train)]
    pairs, notes = _matched(outputs, protocol, method, used=tuning if threshold is None else ())
    _require_in_time([(_span(scores), each) for scores, each in pairs], outputs)
    turns, decisions = {}, {}
    for fold in protocol.folds:
        if threshold is not None:
            decision = scoring.Decision(threshold)
        elif learnt := _pairs(outputs, fold.dev) or _pairs(outputs, fold.train):
            decision = scoring.fit_decision(
                learnt,
                protocol.settings,
                protocol.metric,
                named=method.named,
                latency=method.latency,
            )
        else:
            ids = some(each.id for each in fold.dev or fold.train)
            add = f", or add scores for {ids}" if ids else ""
            raise InputError(
                "Scores need a threshold, which is never fitted on the test recordings. "
                f"State the one that you chose elsewhere with --threshold{add}."
            )
        decisions[fold.name] = asdict(decision)
        for scores, each in _pairs(outputs, fold.test):
            turns[each.id] = _cropped(decision.apply(scores, each.recording.end), each)
    source = "fitted on dev or training scores" if threshold is None else "as its authors declare"
    notes.append(f"The threshold is {source}.")
    every = [(outputs.get(_key(outputs, e), _NO_SCORES), e) for e in protocol.tests]
    precision = scoring.average_precision(every, protocol.settings, named=method.named)
    return Fitted(turns, notes, decisions, precision)


def _key(outputs: Mapping[str, object], example: Example) -> str:
    return example.id if example.id in outputs else example.meeting


def _pairs(outputs: Mapping[str, T], examples: Iterable[Example]) -> list[tuple[T, Example]]:
    return [(outputs[key], each) for each in examples if (key := _key(outputs, each)) in outputs]


def _matched(
    outputs: Mapping[str, T], protocol: Protocol, method: Method, used: Iterable[Example]
) -> tuple[list[tuple[T, Example]], list[str]]:
    """The output of each test recording that has one, and notes on those that do not fit."""
    pairs: list[tuple[T, Example]] = _pairs(outputs, protocol.tests)
    taken = {_key(outputs, each) for each in (*protocol.tests, *used)} if pairs else set()
    found = [each.id for _, each in pairs] + [id for id in outputs if id not in taken]
    listed = [each.id for each in protocol.tests]
    notes = match_recordings(listed, found, "output", "counted as all missed")
    return pairs, notes + _naming([(output.people, each) for output, each in pairs], method)


def _naming(labelled: Iterable[tuple[Iterable[str], Example]], method: Method) -> list[str]:
    """Refuse a stranger's name from a system that names people, and note names from another."""
    for labels, each in labelled:
        if strangers := sorted({*labels} - {*each.recording.names, *each.reference.people}):
            if not method.named:
                return []
            raise InputError(
                f"In {each.id}, the output names {some(strangers)}, and its people are "
                f"{some(each.recording.names)}. Use their names, or submit without --named."
            )
    hint = "Its labels are the people's names, but it was submitted without --named."
    return [] if method.named else [hint]


def _require_in_time(pairs: list[tuple[Turns, Example]], outputs: Mapping[str, object]) -> None:
    """Refuse an output that is empty, or mostly on another clock than its recordings."""

    def seconds(turns: Turns) -> float:
        return float((turns.ends - turns.starts).sum())

    if not any(turns for turns, _ in pairs):
        raise InputError("The output is empty. Check its path, and that the system finished.")
    # A whole meeting's output rightly lies mostly outside any one of its windows.
    own = [(turns, each) for turns, each in pairs if each.id in outputs]
    outside = sum(
        seconds(turns) - 2 * seconds(turns.crop(each.recording.start, _latest_end(each)))
        for turns, each in own
    )
    if outside > 0 or not any(
        seconds(turns.crop(start, end)) for turns, each in pairs for start, end in each.scored
    ):
        turns, each = next(pair for pair in (*own, *pairs) if pair[0])
        raise InputError(
            f"Most of the output lies outside its recordings: for {each.id} it runs from "
            f"{turns.starts.min():g} to {turns.ends.max():g}, and scoring from "
            f"{each.scored.min(initial=np.inf):g} to {each.scored.max(initial=0):g}. "
            "Give seconds on the clock of the whole meeting's media."
        )


def _latest_end(example: Example) -> float:
    """A recording's end. If only its media could tell, a bound that milliseconds overshoot."""
    if np.isfinite(example.recording.end):
        return example.recording.end
    known = np.append(example.scored[np.isfinite(example.scored)], example.reference.ends)
    return max(100 * float(known.max(initial=0)), 3600.0)


def _cropped(turns: Turns, example: Example) -> Turns:
    return turns.crop(example.recording.start, example.recording.end)


def _span(scores: Scores) -> Turns:
    return Turns([(scores.times[0], scores.times[-1], "")] if len(scores.times) else [])


def _closed(scores: Scores) -> Scores:
    """With no opinion after the last row, so that a file cut short does not hold its last score."""
    if len(scores.times) < 2:
        return scores
    values = np.vstack((scores.values, np.full(len(scores.people), np.nan)))
    return Scores(scores.edges(), values, scores.people)
