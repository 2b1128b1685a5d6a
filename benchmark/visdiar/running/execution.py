"""Carrying out a plan, or labelling recordings: from a system's predictions to its turns."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import chain

from .. import scoring
from ..errors import InputError, Unsupported
from ..protocol import Example, Fold
from ..recording import Recording
from ..scores import Scores
from ..settings import Settings
from ..turns import Turns
from .cache.features import Request
from .conditions import Setup
from .fit_predict import Prediction
from .planning import Plan
from .prediction import Batch, Predictor
from .preparation import Prepared
from .workers.executor import Workers
from .workers.process import Failure
from .workers.usage import Usage

NO_TUNING = "every recording that its threshold would be fitted on has failed"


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
        if undecided := outputs.scores.keys() - outputs.turns.keys():
            wanted = [plan.tuned_on(fold) for fold in plan.folds]
            predictor.preparation.examples(plan.teacher, list(chain(*wanted)))
            for batch, examples in zip(tuning, wanted, strict=True):
                batch.test = predictor.preparation.examples(plan.teacher, examples)
            predictor.predict(tuning)
        if undecided or plan.conditions.threshold is not None:
            self._decide(outputs, tuning)
        for fold, batch, tuned in zip(plan.folds, batches, tuning, strict=True):
            parts = map(_originals, (batch.train, batch.test, tuned.test))
            outputs.folds.append(Fold(fold.name, *parts))
        _report(outputs, batches, tuning)
        outputs.notes[:0] = plan.notes
        return outputs

    def _decide(self, outputs: Outputs, tuning: Sequence[Batch]) -> None:
        """Make turns of the scores, at the stated threshold or at one fitted in each fold."""
        plan, scores = self._plan, {}
        for fold, batch, tuned in zip(plan.folds, self._batches, tuning, strict=True):
            test, dev = _scored(batch), _scored(tuned)
            scores[Fold(fold.name, (), tuple(test), tuple(dev))] = test | dev
            if not plan.system.trains and plan.teacher is plan.protocol:
                outputs.tuning_scores |= {each.id: own for each, own in dev.items()}
        decided = scoring.decide(
            plan.protocol,
            scores,
            lambda fold, example: scores[fold][example],
            named=names_people(plan, outputs),
            latency=None if outputs.found else plan.system.latency,
            threshold=plan.conditions.threshold,
        )
        outputs.turns |= decided.turns
        outputs.decisions = {name: asdict(each) for name, each in decided.decisions.items()}
        for each in (each for fold in decided.undecided for each in fold.test):
            outputs.failures[each.id] = NO_TUNING


def label(
    setup: Setup, recordings: Sequence[Recording], examples: Sequence[Example], workers: Workers
) -> Outputs:
    """The system's turns on recordings without a reference, after training on `examples`."""
    system, threshold = setup.system, setup.conditions.threshold
    predictor = Predictor(setup, workers)
    train = predictor.preparation.examples(None, examples if system.trains else ())
    batch, tuned = Batch(train, predictor.preparation.recordings(recordings)), Batch(train, ())
    untunable = "it gives scores, and there is no annotated recording to fit their threshold on"
    outputs = _predicted(setup, predictor, [batch], "" if examples else untunable)
    decision = None if threshold is None else scoring.Decision(threshold)
    if not decision and outputs.scores.keys() - outputs.turns.keys():
        tuned.test = predictor.preparation.examples(None, examples)
        predictor.predict([tuned])
        if not (pairs := [(scores, each) for each, scores in _scored(tuned).items()]):
            raise InputError(f"Nothing can be labelled, since {NO_TUNING}.")
        decision = scoring.fit_decision(
            pairs, Settings(), "der", named=False, latency=system.latency
        )
    if decision:
        for id, recording in outputs.recordings.items():
            turns = decision.apply(outputs.scores[id], recording.end)
            outputs.turns[id] = turns.crop(recording.start, recording.end)
    _report(outputs, [batch], [tuned])
    return outputs


def names_people(plan: Plan, outputs: Outputs) -> bool:
    """Whether the system's labels are the names that the references use."""
    offers = [(plan.conditions.offered(each.recording), each) for each in plan.protocol.tests]
    if all(offer.people for offer, _ in offers):
        return plan.system.named
    by_tracks = (
        not set(outputs.recordings[each.id].names).isdisjoint(each.reference.people)
        for offer, each in offers
        if not offer.people and each.id in outputs.recordings
    )
    return plan.system.named and plan.tracks and any(by_tracks)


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


def _scored(batch: Batch) -> dict[Example, Scores]:
    """The scores of each example that has some, which is given the end that they were made with."""
    return {
        replace(each.example, recording=each.recording): outcome.scores
        for each, outcome in batch.outcomes.items()
        if each.example and isinstance(outcome, Prediction) and outcome.scores is not None
    }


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
