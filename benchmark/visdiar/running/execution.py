"""Carrying out a plan, or labelling recordings: from a system's predictions to its turns."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import chain

from .. import scoring
from ..errors import InputError, Unsupported, some
from ..protocol import Example, Fold, Protocol
from ..recording import Recording
from ..scores import Scores
from ..settings import Settings
from ..turns import Turns
from .cache.features import Request
from .conditions import Setup
from .fit_predict import Prediction
from .planning import Plan
from .prediction import Batch, Predictor
from .prediction import decode_missing as decode_missing
from .preparation import Prepared
from .workers.executor import Workers
from .workers.process import Failure
from .workers.usage import Usage


@dataclass
class Outputs:
    """A system's turns by recording, and why any recording has none."""

    turns: dict[str, Turns] = field(default_factory=dict)
    scores: dict[str, Scores] = field(default_factory=dict)
    """The scores behind the turns, where the system has them."""
    tuning_scores: dict[str, Scores] = field(default_factory=dict)
    """Those that the threshold was fitted on, if they do not depend on the fold."""
    recordings: dict[str, Recording] = field(default_factory=dict)
    """As the system got them: with a finite end, and with any people that were found."""
    failures: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    evidence: set[str] = field(default_factory=set)
    decisions: dict[str, dict[str, float]] = field(default_factory=dict)
    folds: list[Fold] = field(default_factory=list)
    """The folds as they ran, with only the recordings that were learnt from."""
    testing: Usage = field(default_factory=Usage)
    training: Usage = field(default_factory=Usage)
    found: bool = False
    """Whether the finder had a part in it."""

    @property
    def confidences(self) -> dict[str, Scores]:
        return self.scores

    @property
    def predictions(self) -> dict[str, tuple[Example, None]]:
        import numpy as np

        blank = Turns(), np.empty((0, 2))
        return {id: (Example(r, *blank, id, id), None) for id, r in self.recordings.items()}


class Execution:
    """One plan on its way to `Outputs`."""

    def __init__(self, plan: Plan, workers: Workers) -> None:
        self._plan, self._predictor = plan, Predictor(plan, workers)
        prepare = self._predictor.preparation.examples
        prepare(plan.protocol, plan.protocol.tests)
        prepare(plan.teacher, [each for fold in plan.folds for each in plan.learnt_from(fold)])
        self._batches = [
            Batch(prepare(plan.teacher, plan.learnt_from(fold)), prepare(plan.protocol, fold.test))
            for fold in plan.folds
        ]

    @property
    def folds(self) -> list[Fold]:
        """The folds as the system gets them, without the recordings that have failed."""
        return [
            Fold(fold.name, self._predictor.lessons(batch), _examples(batch.test))
            for fold, batch in zip(self._plan.folds, self._batches, strict=True)
        ]

    def requests(self) -> list[Request]:
        """The features that the remaining work needs."""
        return self._predictor.requests(self._batches)

    def outputs(self) -> Outputs:
        plan, batches, predictor = self._plan, self._batches, self._predictor
        outputs = _predicted(plan, predictor, batches, plan.no_threshold)
        tuning = [Batch(batch.train, ()) for batch in batches]
        if outputs.scores.keys() - outputs.turns.keys():
            predictor.preparation.examples(plan.teacher, [*chain(*map(plan.tuned_on, plan.folds))])
            for fold, batch in zip(plan.folds, tuning, strict=True):
                batch.test = predictor.preparation.examples(plan.teacher, plan.tuned_on(fold))
            predictor.predict(tuning)
        for fold, batch, tuned in zip(plan.folds, batches, tuning, strict=True):
            learnt = (_originals(part) for part in (batch.train, batch.test, tuned.test))
            outputs.folds.append(Fold(fold.name, *learnt))
            if tuned.test:
                _decide(outputs, batch, _fitted(plan, tuned, plan.protocol), fold.name)
            elif (threshold := plan.conditions.threshold) is not None:
                _decide(outputs, batch, scoring.Decision(threshold), fold.name)
        if not plan.system.trains and plan.teacher is plan.protocol:
            outputs.tuning_scores = {
                each.recording.id: outcome.scores
                for batch in tuning
                for each, outcome in batch.outcomes.items()
                if isinstance(outcome, Prediction) and outcome.scores
            }
        _report(outputs, batches, tuning)
        outputs.notes[:0] = plan.notes
        return outputs


def label(
    setup: Setup, recordings: Sequence[Recording], examples: Sequence[Example], workers: Workers
) -> Outputs:
    """The system's turns on recordings without a reference, after training on `examples`."""
    predictor, threshold = Predictor(setup, workers), setup.conditions.threshold
    train = predictor.preparation.examples(None, examples if setup.system.trains else ())
    batch, tuned = Batch(train, predictor.preparation.recordings(recordings)), Batch(train, ())
    untunable = "it gives scores, and no annotated recording is there to fit their threshold on"
    outputs = _predicted(setup, predictor, [batch], "" if examples else untunable)
    if threshold is not None:
        _decide(outputs, batch, scoring.Decision(threshold))
    elif outputs.scores.keys() - outputs.turns.keys():
        tuned.test = predictor.preparation.examples(None, examples)
        predictor.predict([tuned])
        _decide(outputs, batch, _fitted(setup, tuned))
    _report(outputs, [batch], [tuned])
    return outputs


def names_people(setup: Setup, example: Example, got: Recording) -> bool:
    """Whether the system's labels for this recording are names of its reference."""
    offered = setup.conditions.offered(example.recording)
    by_tracks = offered.tracks and not set(got.names).isdisjoint(example.reference.people)
    return setup.system.named and bool(offered.people or by_tracks)


def _predicted(
    setup: Setup, predictor: Predictor, batches: Sequence[Batch], no_threshold: str
) -> Outputs:
    """The outputs with the turns and scores that the system itself gives."""
    stated = setup.conditions.threshold is not None

    def undecidable(outcome: object) -> bool:
        if not isinstance(outcome, Prediction):
            return False
        return outcome.scores is None if stated else outcome.turns is None and bool(no_threshold)

    predictor.predict(batches, stop=undecidable)
    outcomes = [outcome for batch in batches for outcome in batch.outcomes.values()]
    if any(map(undecidable, outcomes)):
        if stated:
            raise InputError("--threshold decides on scores, and this system gives only turns.")
        raise Unsupported(no_threshold)
    refusals = [each.reason for each in outcomes if isinstance(each, Failure) and each.unsupported]
    if refusals and len(refusals) == len(outcomes):
        raise Unsupported(refusals[0])
    outputs = Outputs()
    for batch in batches:
        done = {e: p for e, p in batch.outcomes.items() if isinstance(p, Prediction)}
        for each, prediction in done.items():
            id = each.recording.id
            outputs.recordings[id] = each.recording
            if prediction.turns is not None:
                outputs.turns[id] = prediction.turns
            if prediction.scores is not None:
                outputs.scores[id] = prediction.scores
            outputs.evidence.add(prediction.evidence)
            outputs.testing += prediction.usage + each.finding
            outputs.found |= each.found
        outputs.training += next((each.training for each in done.values()), Usage())
    return outputs


def _fitted(
    setup: Setup, tuned: Batch, protocol: Protocol | None = None
) -> "scoring.Decision | Failure":
    pairs = [
        (outcome.scores, replace(each.example, recording=each.recording), each.example)
        for each, outcome in tuned.outcomes.items()
        if isinstance(outcome, Prediction) and outcome.scores is not None and each.example
    ]
    if not pairs:
        ids = some(each.recording.id for each in tuned.test)
        return Failure(f"no scores on {ids} to fit a threshold")
    return scoring.fit_decision(
        [pair[:2] for pair in pairs],
        protocol.settings if protocol else Settings(),
        protocol.metric if protocol else "der",
        named=all(names_people(setup, own, got.recording) for _, got, own in pairs),
        latency=setup.system.latency,
    )


def _decide(
    outputs: Outputs, batch: Batch, decision: "scoring.Decision | Failure", fold: str = ""
) -> None:
    """Make the batch's turns from its scores."""
    for each in batch.test:
        id, start, end = each.recording.id, each.recording.start, each.recording.end
        if id in outputs.scores and isinstance(decision, Failure):
            batch.outcomes[each] = decision
        elif id in outputs.scores and not isinstance(decision, Failure):
            outputs.turns[id] = decision.apply(outputs.scores[id], end).crop(start, end)
            outputs.decisions[fold] = asdict(decision)


def _report(outputs: Outputs, batches: Sequence[Batch], tuning: Sequence[Batch]) -> None:
    """Add the failures and notes. A training recording may share its id with a test recording."""
    tested = {each: outcome for batch in batches for each, outcome in batch.outcomes.items()}
    learnt: dict[Prepared, object] = {e: e.failure for batch in batches for e in batch.train}
    learnt |= {
        e: o for batch in tuning for e, o in batch.outcomes.items() if isinstance(o, Failure)
    }
    for each, outcome in (learnt | tested).items():
        if isinstance(outcome, Failure):
            role = "" if each in tested else " (training)"
            outputs.failures[each.recording.id + role] = outcome.reason
    outputs.notes += dict.fromkeys(filter(None, (each.note for each in (*tested, *learnt))))


def _examples(prepared: Iterable[Prepared]) -> tuple[Example, ...]:
    usable = (each for each in prepared if not each.failure)
    return tuple(replace(e.example, recording=e.recording) for e in usable if e.example)


def _originals(prepared: Iterable[Prepared]) -> tuple[Example, ...]:
    return tuple(each.example for each in prepared if each.example and not each.failure)
