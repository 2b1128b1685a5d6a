"""Fitting outputs that were made elsewhere to a protocol's recordings."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from typing import TypeVar

import numpy as np

from .. import formats, scoring
from ..errors import InputError, some
from ..protocol import Example, Fold, Protocol
from ..results.result import Method
from ..results.score_archive import as_stored, closed
from ..scores import Scores
from ..scoring.files import match_recordings
from ..turns import Turns

T = TypeVar("T", Turns, Scores)


@dataclass(frozen=True)
class Fitted:
    """Turns for the test recordings, and how they were come by."""

    turns: dict[str, Turns]
    notes: list[str]
    decisions: dict[str, dict[str, float]] = field(default_factory=dict)
    scores: dict[str, Scores] = field(default_factory=dict)
    """By recording: those of the test recordings, and those that thresholds were fitted on."""


def fit_turns(outputs: Mapping[str, Turns], protocol: Protocol, method: Method) -> Fitted:
    """Each test recording's turns, from its own output or else from its whole meeting's."""
    pairs, notes = _matched(outputs, protocol, method, used=())
    references, scored = ({e.id: getattr(e, k) for _, e in pairs} for k in ("reference", "scored"))
    formats.require_one_clock(references, {each.id: own for own, each in pairs}, scored)
    _require_scored_time(pairs)
    turns = {each.id: _cropped(output, each) for output, each in pairs}
    return Fitted(turns, notes)


def fit_scores(
    outputs: Mapping[str, Scores], protocol: Protocol, method: Method, threshold: float | None
) -> Fitted:
    """As `fit_turns`, with a decision for each fold that never saw that fold's test recordings."""
    outputs = {id: closed(as_stored(scores)) for id, scores in outputs.items()}
    tuning = [each for fold in protocol.folds for each in (*fold.dev, *fold.train)]
    pairs, notes = _matched(outputs, protocol, method, used=tuning if threshold is None else ())
    _require_seconds((scores, each) for scores, each in pairs if each.id in outputs)
    _require_scored_time([(_span(scores), each) for scores, each in pairs])
    for fold in protocol.folds if threshold is None else ():
        parts = (
            [e for e in part if _key(outputs, e) in outputs] for part in (fold.dev, fold.train)
        )
        wanted = scoring.tuning_examples(Fold("", tuple(next(filter(None, parts), ())), ()))
        pairs += _pairs(outputs, wanted)
    scores = {e.id: own if e.id in outputs else _window(own, e) for own, e in pairs}
    decided = scoring.decide(
        protocol,
        protocol.folds,
        lambda _, example: scores.get(example.id),
        named=method.named,
        latency=method.latency,
        threshold=threshold,
    )
    for fold in decided.undecided:
        ids = some(each.id for each in fold.dev or fold.train)
        raise InputError(
            "Scores need a threshold, which is never fitted on the test recordings. State the one "
            f"that you chose elsewhere with --threshold{ids and f', or add scores for {ids}'}."
        )
    source = "fitted on dev or training scores" if threshold is None else "as its authors declare"
    decisions = {fold: asdict(each) for fold, each in decided.decisions.items()}
    return Fitted(decided.turns, [*notes, f"The threshold is {source}."], decisions, scores)


def _key(outputs: Mapping[str, object], example: Example) -> str:
    return example.id if example.id in outputs else example.meeting


def _pairs(outputs: Mapping[str, T], examples: Iterable[Example]) -> list[tuple[T, Example]]:
    """Each example that has an output, with that output in the example's spelling of its names."""
    found = ((outputs[key], each) for each in examples if (key := _key(outputs, each)) in outputs)
    return [(_respelt(output, _people(each)), each) for output, each in found]


def _people(example: Example) -> list[str]:
    return sorted({*example.recording.names, *(example.covered or example.reference).people})


def _respelt(output: T, names: list[str]) -> T:
    if isinstance(output, Scores):
        spelt = [*formats.respelling(output.people, names).values()]
        return Scores(output.times, output.values, spelt)  # type: ignore[return-value]
    return formats.with_names(output, names)


def _matched(
    outputs: Mapping[str, T], protocol: Protocol, method: Method, used: Iterable[Example]
) -> tuple[list[tuple[T, Example]], list[str]]:
    """The output of each test recording that has one, and notes on those that do not fit."""
    pairs: list[tuple[T, Example]] = _pairs(outputs, protocol.tests)
    taken = {_key(outputs, each) for each in (*protocol.tests, *used)} if pairs else set()
    found = dict.fromkeys([e.id for _, e in pairs] + [id for id in outputs if id not in taken])
    listed = dict.fromkeys(each.id for each in protocol.tests)
    notes = match_recordings(listed, found, "output", "counted as all missed")
    return pairs, notes + _naming([(output.people, each) for output, each in pairs], method)


def _naming(labelled: Iterable[tuple[Iterable[str], Example]], method: Method) -> list[str]:
    """Refuse a stranger's name from a system that names people, and note names from another."""
    told = False
    for labels, each in labelled:
        told |= bool(each.recording.people)
        people = _people(each)
        if strangers := sorted({*labels} - {*people}):
            if not method.named:
                return []
            raise InputError(
                f"In {each.id}, the output names {some(strangers)}, and its people are "
                f"{some(people)}. Use their names, or submit without --named."
            )
    hint = "Its labels are the people's names, but it was submitted without --named."
    return [hint] if told and not method.named else []


def _require_scored_time(pairs: list[tuple[Turns, Example]]) -> None:
    """Refuse an output that says nothing at all of the time that is scored."""
    if not any(turns for turns, _ in pairs):
        raise InputError("The output is empty. Check its path, and that the system finished.")
    if not any(turns.crop(*region) for turns, each in pairs for region in each.scored):
        turns, each = next(pair for pair in pairs if pair[0])
        raise InputError(
            f"The output lies outside its recordings: for {each.id} it runs from "
            f"{turns.starts.min():g} to {turns.ends.max():g}, and scoring from "
            f"{each.scored.min(initial=np.inf):g} to {each.scored.max(initial=0):g}. "
            "Give seconds on the clock of the whole meeting's media."
        )


def _require_seconds(pairs: Iterable[tuple[Scores, Example]]) -> None:
    """Refuse rows that are 1 or more apart and go on for over ten times the recording's length."""
    for scores, each in pairs:
        end, times = each.without_media().end, scores.times
        if len(times) > 2 and np.median(np.diff(times)) >= 1 and times[-1] > 10 * end > 0:
            raise InputError(
                f"The scores seem to be in milliseconds or frames: in {each.id} they run to "
                f"{times[-1]:g}, and scoring to {end:g}. Give their times in seconds."
            )


def _cropped(turns: Turns, example: Example) -> Turns:
    return turns.crop(example.recording.start, example.recording.end)


def _span(scores: Scores) -> Turns:
    return Turns([(scores.times[0], scores.times[-1], "")] if len(scores.times) else [])


def _window(scores: Scores, example: Example) -> Scores:
    """The rows of a whole meeting's scores that reach into one of its windows."""
    first, stop = scores.times.searchsorted([example.recording.start, example.recording.end])
    rows = slice(max(first - 1, 0), stop + 1)
    return Scores(scores.times[rows], scores.values[rows], scores.people)
