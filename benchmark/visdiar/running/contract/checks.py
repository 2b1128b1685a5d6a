"""The contract that every system keeps: the Python side of `bench check`."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from ...errors import MediaError, Unsupported
from ...locations import data_roots
from ...protocol import Example, Protocol
from ...registry import load_protocol
from ...system import System
from ..cache.keys import reread_sources
from ..conditions import Conditions, finds_people
from ..fit_predict import Model
from ..parameters import configure
from ..planning import plan
from ..prediction import Batch, Predictor, decode_missing
from ..preflight import equip
from ..runner import Dataset
from ..workers.executor import Workers
from ..workers.process import Failure, blamed
from .clauses import DECLARED, ONLINE, REPEATABLE, VALID, Trial, first_difference

LONGEST = 300.0
"""Seconds tried of each recording, since every cut writes a lossless copy."""


@dataclass(frozen=True)
class Finding:
    """One clause of the contract, and how it was broken, if it was."""

    clause: str
    breach: str = ""


@blamed()
def check(
    system: str | System,
    dataset: Dataset = "demo/meeting",
    *,
    train: Dataset | None = None,
    parameters: Mapping[str, object] | None = None,
    conditions: Conditions | None = None,
    data: Iterable[Path | str] = (),
    cuts: int = 8,
    seed: int = 0,
    jobs: int | None = None,
    timeout: float | None = None,
    progress: bool = False,
) -> list[Finding]:
    """Try a system twice from scratch, on the first test recordings of the first fold."""
    system, protocol = configure(system, parameters), load_protocol(dataset, data)
    teacher = None if train is None else load_protocol(train, data)
    # No threshold is fitted here, so a system that gives scores needs no data for one.
    planned = plan(system, protocol, teacher, replace(conditions or Conditions(), threshold=0.0))
    reread_sources()
    fold = planned.folds[0]
    tests, lessons = list(map(_shortened, fold.test[:2])), planned.learnt_from(fold)
    equip(planned, (each.recording for each in (*tests, *lessons)))
    with Workers(jobs, timeout, progress=progress) as workers:
        predictor = Predictor(planned, workers)
        prepare = predictor.preparation.examples
        batch = Batch(prepare(planned.teacher, lessons), prepare(planned.protocol, tests))
        ready = [each.recording for each in batch.test if not each.failure]
        if not (recordings := [r for r in ready if r.people or r.cameras or finds_people(system)]):
            failure = batch.test[0].failure
            raise MediaError(failure.reason if failure else f"Nobody was found in {tests[0].id}.")
        decode_missing(predictor.requests([batch]), workers, "Decoding")
        trial = Trial(Model.of(system), predictor.lessons(batch), recordings[0])
        shares = (
            partial(trial.thorough, recordings[1:], _folders(protocol, data), cuts // 2, [seed, 0]),
            partial(trial.brief, cuts - cuts // 2, [seed, 1]),
        )
        both = [
            workers.job(partial(_unless_unreadable, each), len(lessons) + 4 + cuts)
            for each in shares
        ]
        outcomes = workers.do("Checking", both, system.max_workers)

    for outcome in outcomes:
        if isinstance(outcome, MediaError):
            raise outcome
        if isinstance(outcome, Failure):
            if outcome.unsupported:
                raise Unsupported(outcome.reason)
            return [Finding(VALID, outcome.reason)]
    (one, breaches), (two, more) = outcomes
    breaches = more | breaches
    if (time := first_difference(one, two)) is not None:
        breaches[REPEATABLE] = f"two runs from scratch differ at {time:.2f} s; seed every generator"
    if REPEATABLE in breaches:  # The other clauses compare outputs, and so cannot be judged.
        return [Finding(VALID), Finding(REPEATABLE, breaches[REPEATABLE])]
    clauses = [VALID, REPEATABLE, DECLARED] + [ONLINE] * (system.latency is not None)
    return [Finding(clause, breaches.get(clause, "")) for clause in clauses]


def _unless_unreadable(trial: Callable[[], object]) -> object:
    """A damaged file is no breach of the system's."""
    try:
        return trial()
    except MediaError as error:
        return error


def _shortened(example: Example) -> Example:
    end = example.recording.start + LONGEST
    if example.last_scored_turn() <= end:
        return example
    return replace(example, recording=replace(example.recording, end=end))


def _folders(protocol: Protocol, data: Iterable[Path | str]) -> set[Path]:
    beside = {path.parent for each in protocol.examples for path in each.recording.files()}
    return {*beside, *data_roots(data), *filter(None, [protocol.manifest])}
