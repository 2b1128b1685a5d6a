"""The contract that every system keeps: the Python side of `bench check`."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from ...errors import MediaError, Unsupported, some
from ...locations import data_roots
from ...protocol import Protocol
from ...registry import load_protocol
from ...system import System
from ..cache.keys import reread_sources
from ..execution import Execution, decode_missing
from ..parameters import configure
from ..planning import plan
from ..runner import Dataset
from ..workers.executor import Workers
from ..workers.process import Failure, blamed
from .clauses import DECLARED, ONLINE, REPEATABLE, VALID, first_difference, trial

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
    data: Iterable[Path | str] = (),
    cuts: int = 8,
    seed: int = 0,
    jobs: int | None = None,
    timeout: float | None = None,
    progress: bool = False,
) -> list[Finding]:
    """Try a system twice from scratch, on the first test recordings of the first fold."""
    system, protocol = configure(system, parameters), load_protocol(dataset, data)
    planned = plan(system, protocol, None if train is None else load_protocol(train, data))
    reread_sources()
    first = planned.folds[0]
    tests = first.test[:2]
    planned = replace(
        planned,
        protocol=planned.protocol.testing({each.id for each in tests}),
        folds=(replace(first, test=tests),),
    )
    with Workers(jobs, timeout, progress=progress) as workers:
        execution = Execution(planned, workers)
        decode_missing(execution.requests(), workers, "Decoding")
        if not (fold := execution.folds[0]).test:
            raise MediaError(f"The media of {some(each.id for each in tests)} cannot be read.")
        whole = (each.recording for each in fold.test)
        recordings = [replace(each, end=min(each.end, each.start + LONGEST)) for each in whole]
        each_trial = partial(trial, system, fold.train, recordings, _folders(protocol, data))
        shares = (partial(each_trial, (cuts + 1 - i) // 2, [seed, i]) for i in range(2))
        both = [workers.job(each, len(fold.train) + 4 + cuts) for each in shares]
        outcomes = workers.do("Checking", both, system.max_workers)

    for outcome in outcomes:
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


def _folders(protocol: Protocol, data: Iterable[Path | str]) -> set[Path]:
    beside = {path.parent for each in protocol.examples for path in each.recording.files()}
    return {*beside, *data_roots(data), *filter(None, [protocol.manifest])}
