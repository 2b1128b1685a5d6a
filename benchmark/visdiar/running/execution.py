"""Carrying out a plan: decode, train and predict whatever the cache does not hold."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cache, partial

from .. import scoring
from ..digests import digest
from ..errors import Unsupported, some
from ..protocol import Example, Fold, Protocol
from ..scores import Scores
from ..turns import Turns
from . import fit_predict
from .cache.features import Request, by_camera, decode
from .cache.keys import weight_files
from .fit_predict import Model, Prediction
from .parameters import system_name
from .planning import Plan
from .preflight import prepare
from .workers.executor import Workers
from .workers.process import Failure


@dataclass
class Outputs:
    """A system's turns by recording, and why any recording has none."""

    turns: dict[str, Turns] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    predictions: dict[str, tuple[Example, Prediction]] = field(default_factory=dict)
    decisions: dict[str, dict[str, float]] = field(default_factory=dict)
    folds: list[Fold] = field(default_factory=list)
    """The folds as they ran, with only the recordings that were learnt from."""

    @property
    def confidences(self) -> dict[str, Scores]:
        """By recording, where they were asked for and the system has them."""
        return {id: p.confidence for id, (_, p) in self.predictions.items() if p.confidence}


class Execution:
    """One plan on its way to `Outputs`. A fault in one recording costs only that recording."""

    def __init__(self, plan: Plan, workers: Workers, confidence: bool = False) -> None:
        self._confidence = confidence
        self._plan, self._workers, self._system = plan, workers, plan.system
        self._name = system_name(type(plan.system))
        self._outputs = Outputs(notes=list(plan.notes))
        self._unsupported: list[str] = []
        self._digest = cache(digest)  # Most folds train on most examples.
        self._weights = weight_files(plan.system)
        tests = self._ready(plan.protocol, plan.protocol.tests)
        taught = self._ready(plan.teacher, (e for f in plan.folds for e in plan.learnt_from(f)))
        self.folds = [
            Fold(fold.name, _among(plan.learnt_from(fold), taught), _among(fold.test, tests))
            for fold in plan.folds
        ]

    def requests(self) -> list[Request]:
        """The features that the remaining work needs."""
        return [each for example in self._needed(self.folds) for each in self._features(example)]

    def outputs(self) -> Outputs:
        outputs = self._outputs
        outputs.folds, outputs.predictions = self._predict(self.folds)
        if not outputs.predictions and len(self._unsupported) == len(self._plan.protocol.tests):
            raise Unsupported(self._unsupported[0])
        for id, (_, prediction) in outputs.predictions.items():
            if isinstance(prediction.output, Turns):
                outputs.turns[id] = prediction.output
        if len(outputs.turns) < len(outputs.predictions):
            self._decide()
        outputs.notes = list(dict.fromkeys(outputs.notes))
        return outputs

    def _ready(self, protocol: Protocol, examples: Iterable[Example]) -> dict[str, Example]:
        distinct = list({each.id: each for each in examples}.values())
        found = prepare(protocol, distinct, self._plan.inputs, self._workers)
        self._outputs.failures |= found.failures
        self._outputs.notes += found.notes
        return found.examples

    def _features(self, example: Example) -> list[Request]:
        recording = example.recording
        pairs = self._system.features(recording)
        return [Request.of(recording, view, feature, self._weights) for view, feature in pairs]

    def _model(self, fold: Fold) -> Model:
        return Model.of(self._system, list(map(self._digest, fold.train)), self._confidence)

    def _needed(self, folds: Sequence[Fold]) -> list[Example]:
        needed: list[Example] = []
        for fold in folds:
            model = self._model(fold)
            if left := [e for e in fold.test if not model.output_file(e.recording).exists()]:
                needed += left if model.training_usage() else (*left, *fold.train)
        return list(dict.fromkeys(needed))

    def _predict(
        self, folds: Sequence[Fold]
    ) -> tuple[list[Fold], dict[str, tuple[Example, Prediction]]]:
        folds = self._decodable(folds)
        done: dict[str, tuple[Example, Prediction]] = {}
        left: list[tuple[Model, Fold]] = []
        for fold in folds:
            model = self._model(fold)
            for example in fold.test:
                if cached := fit_predict.cached_prediction(model, example.recording):
                    done[example.id] = example, cached
            if test := tuple(each for each in fold.test if each.id not in done):
                left.append((model, replace(fold, test=test)))

        work = [(model, example) for model, fold in self._trained(left) for example in fold.test]
        jobs = [self._workers.job(partial(fit_predict.predict, m, e.recording)) for m, e in work]
        outcomes = self._workers.do(f"{self._name}: predicting", jobs, self._system.max_workers)
        for (_, example), outcome in zip(work, outcomes, strict=True):
            if isinstance(outcome, Failure):
                self._fail([example], outcome)
            else:
                done[example.id] = example, outcome
        return folds, done

    def _decodable(self, folds: Sequence[Fold]) -> list[Fold]:
        """Extract the features, and drop from the folds each recording for which that fails."""
        features = {example: self._features(example) for example in self._needed(folds)}
        wanted = (request for requests in features.values() for request in requests)
        faults = decode_missing(wanted, self._workers, f"{self._name}: decoding")
        broken = set()
        for example, requests in features.items():
            if fault := next((faults[r.camera] for r in requests if r.camera in faults), None):
                self._fail([example], fault)
                broken.add(example)
        return [
            replace(
                fold,
                train=tuple(each for each in fold.train if each not in broken),
                test=tuple(each for each in fold.test if each not in broken),
            )
            for fold in folds
        ]

    def _trained(self, work: list[tuple[Model, Fold]]) -> list[tuple[Model, Fold]]:
        """Train the models that the cache lacks, and drop the folds for which that fails."""
        new = {m.key: (m, f.train) for m, f in work if m.trained and not m.training_usage()}
        jobs = [
            self._workers.job(partial(fit_predict.fit, *each), len(each[1]))
            for each in new.values()
        ]
        outcomes = self._workers.do(f"{self._name}: training", jobs, self._system.max_workers)
        faults = dict(zip(new, outcomes, strict=True))
        kept = []
        for model, fold in work:
            if fault := faults.get(model.key):
                reason = fault.reason if fault.unsupported else f"training failed: {fault.reason}"
                self._fail(fold.test, replace(fault, reason=reason))
            elif self._system.trains and self._system.training == "required" and not fold.train:
                self._fail(fold.test, Failure("every recording that it trains on failed"))
            else:
                kept.append((model, fold))
        return kept

    def _decide(self) -> None:
        """Turn scores into turns, by a rule fitted on each fold's dev or else training data."""
        plan, outputs = self._plan, self._outputs
        for index, (planned, fold) in enumerate(zip(plan.folds, outputs.folds, strict=True)):
            usable = [e for e in planned.dev or planned.train if plan.inputs <= e.recording.inputs]
            if not usable:
                raise Unsupported(
                    f"it gives scores, and {plan.teacher.name} has no training or dev recordings "
                    "to fit their threshold on. Name some with --train"
                )
            dev = tuple(self._ready(plan.teacher, usable).values())
            outputs.folds[index] = replace(fold, dev=dev)
            tuning = scores_of(self._predict([replace(fold, test=dev)])[1].values())
            tested = [outputs.predictions[e.id] for e in fold.test if e.id in outputs.predictions]
            if not tuning:
                ids = some(each.id for each in usable)
                self._fail(
                    (e for e, _ in tested), Failure(f"no scores on {ids} to fit a threshold")
                )
                continue
            decision = scoring.fit_decision(
                tuning,
                plan.protocol.settings,
                plan.protocol.metric,
                named=self._system.named,
                latency=self._system.latency,
            )
            outputs.decisions[fold.name] = asdict(decision)
            for scores, example in scores_of(tested):
                start, end = example.recording.start, example.recording.end
                outputs.turns[example.id] = decision.apply(scores, end).crop(start, end)

    def _fail(self, examples: Iterable[Example], failure: Failure) -> None:
        for example in examples:
            self._outputs.failures[example.id] = failure.reason
            if failure.unsupported:
                self._unsupported.append(failure.reason)


def scores_of(predictions: Iterable[tuple[Example, Prediction]]) -> list[tuple[Scores, Example]]:
    """Those predictions that are scores, each with its example."""
    return [(p.output, example) for example, p in predictions if isinstance(p.output, Scores)]


def decode_missing(
    requests: Iterable[Request], workers: Workers, title: str
) -> dict[object, Failure]:
    """Decode the cameras that have features missing from the cache; gives the faults by camera."""
    cameras = by_camera(each for each in requests if not each.is_cached())
    # Longest first, so that no core is left with a long file at the end.
    cameras.sort(key=lambda group: group[0].start - group[0].end)
    outcomes = workers.do(title, [workers.job(partial(decode, group)) for group in cameras])
    pairs = zip(cameras, outcomes, strict=True)
    return {group[0].camera: outcome for group, outcome in pairs if isinstance(outcome, Failure)}


def _among(examples: Iterable[Example], ready: dict[str, Example]) -> tuple[Example, ...]:
    return tuple(ready[each.id] for each in examples if each.id in ready)
