"""Decoding, training and predicting whatever the cache does not hold."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import chain

from ..digests import digest
from ..protocol import Example
from ..recording import Recording
from . import fit_predict
from .cache.features import Request, by_camera, decode
from .conditions import Setup, finds_people
from .fit_predict import Model, Prediction
from .parameters import system_name
from .preparation import Preparation, Prepared
from .workers.executor import Workers
from .workers.process import Failure


@dataclass(eq=False)
class Batch:
    """Recordings for one trained model to predict."""

    train: Sequence[Prepared]
    test: Sequence[Prepared]
    outcomes: dict[Prepared, Prediction | Failure] = field(default_factory=dict)


class Predictor:
    """One system on prepared recordings. A fault costs one recording, or in training one batch."""

    def __init__(self, setup: Setup, workers: Workers) -> None:
        self.preparation = Preparation(setup, workers)
        self._system, self._workers = setup.system, workers
        self._name = system_name(type(setup.system))
        self._untrained = Model.of(setup.system)
        self._digest = cache(digest)  # Most folds train on most examples.
        self._features = cache(self._declared)

    def lessons(self, batch: Batch) -> tuple[Example, ...]:
        """What `fit` gets for this batch."""
        examples = self.preparation.lessons(batch.train)
        usable = (each for each in batch.train if not each.failure)
        return tuple(examples[each] for each in usable if self._takes(each.recording))

    def requests(self, batches: Sequence[Batch]) -> list[Request]:
        """The features that the remaining work needs."""
        return list(chain.from_iterable(map(self._features, self._needed(batches))))

    def predict(
        self, batches: Sequence[Batch], stop: Callable[[object], bool] = lambda _: False
    ) -> None:
        """Fill in each batch's outcomes. An outcome for which `stop` holds ends the work early."""
        self._decode(self._needed(batches))
        models = {batch: self._model(batch) for batch in batches}
        for batch, model in models.items():
            for each in batch.test:
                if outcome := each.failure or fit_predict.cached_prediction(model, each.recording):
                    batch.outcomes[each] = outcome
        self._train({batch: model for batch, model in models.items() if _left(batch)})
        work = {(m.key, each): m for batch, m in models.items() for each in _left(batch)}
        jobs = [
            self._workers.job(
                partial(fit_predict.predict, model, each.recording, self._takes(each.recording))
            )
            for (_, each), model in work.items()
        ]
        title, limit = f"{self._name}: predicting", self._system.max_workers
        outcomes = self._workers.do(title, jobs, limit, stop=stop)
        done = dict(zip(work, outcomes, strict=True))
        for batch, model in models.items():
            batch.outcomes |= {each: done[model.key, each] for each in _left(batch)}

    def _takes(self, recording: Recording) -> bool:
        """False where the finder has found nobody."""
        return bool(recording.people or recording.cameras) or finds_people(self._system)

    def _declared(self, prepared: Prepared) -> list[Request]:
        recording = prepared.recording
        pairs = self._system.features(recording) if self._takes(recording) else ()
        return [Request.of(recording, *pair, self._untrained.files) for pair in pairs]

    def _model(self, batch: Batch) -> Model:
        return self._untrained.trained_on(list(map(self._digest, self.lessons(batch))))

    def _needed(self, batches: Sequence[Batch]) -> list[Prepared]:
        self.preparation.lessons(each for batch in batches for each in batch.train)
        needed: dict[Prepared, None] = {}
        for batch in batches:
            model, test = self._model(batch), (each for each in batch.test if not each.failure)
            if left := [each for each in test if not model.output_file(each.recording).exists()]:
                needed |= dict.fromkeys(left if model.training_usage() else (*left, *batch.train))
        return [each for each in needed if not each.failure]

    def _decode(self, needed: Sequence[Prepared]) -> None:
        wanted = chain.from_iterable(map(self._features, needed))
        faults = decode_missing(wanted, self._workers, f"{self._name}: decoding")
        for each in needed if faults else ():
            each.failure = next(
                filter(None, (faults.get(r.camera) for r in self._features(each))), None
            )

    def _train(self, models: dict[Batch, Model]) -> None:
        """Train the models that the cache lacks, and fail the batches for which that fails."""
        system = self._system
        new = {
            m.key: (m, self.lessons(b))
            for b, m in models.items()
            if m.trained and not m.training_usage()
        }
        jobs = [
            self._workers.job(partial(fit_predict.fit, *each), len(each[1]))
            for each in new.values()
        ]
        outcomes = self._workers.do(f"{self._name}: training", jobs, system.max_workers)
        faults = dict(zip(new, outcomes, strict=True))
        for batch, model in models.items():
            if (fault := faults.get(model.key)) and not fault.unsupported:
                fault = replace(fault, reason=f"training failed: {fault.reason}")
            elif system.trains and system.training == "required" and not model.trained:
                fault = Failure("every recording that it trains on failed")
            if fault:
                batch.outcomes |= dict.fromkeys(_left(batch), fault)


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


def _left(batch: Batch) -> list[Prepared]:
    return [each for each in batch.test if each not in batch.outcomes]
