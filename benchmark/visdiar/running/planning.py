"""Fitting a system to a protocol: which inputs it gets, and which recordings it can take."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from ..errors import Unsupported, some
from ..inputs import INPUTS, Input
from ..protocol import Example, Fold, Protocol
from ..results.leakage import training_fold
from ..system import System


@dataclass(frozen=True)
class Plan:
    """What a run will do. Nothing here has touched media."""

    system: System
    protocol: Protocol
    """Without the test recordings that lack the system's inputs."""
    teacher: Protocol
    """The dataset that the training recordings belong to."""
    folds: tuple[Fold, ...]
    inputs: frozenset[Input]
    notes: tuple[str, ...]

    def learnt_from(self, fold: Fold) -> tuple[Example, ...]:
        """What `fit` gets in this fold."""
        return fold.train if self.system.trains else ()


def plan(system: System, protocol: Protocol, train: Protocol | None = None) -> Plan:
    """Raises `Unsupported` if the system can take no test recording, or has nothing to train on."""
    if not protocol.tests:
        raise Unsupported(f"{protocol.name} has no recording with a reference to test on")
    lacking = _lacking(system, protocol.tests)
    if len(lacking) == len(protocol.tests):
        raise Unsupported(f"{next(iter(lacking.values()))} in {protocol.name}")
    notes = _left_out("the test set, which changes the signature", lacking)
    protocol = protocol.testing({each.id for each in protocol.tests} - set(lacking))

    folds = protocol.folds
    if train is not None:
        folds = (replace(training_fold(train), test=protocol.tests),)
    lacking = _lacking(system, (each for fold in folds for each in (*fold.train, *fold.dev)))
    folds = tuple(without(fold, lacking) for fold in folds)
    taught: list[Example] = []
    if system.trains:
        notes += _left_out("training", lacking)
        taught = [each for fold in folds for each in fold.train]
        if system.training == "required" and not all(fold.train for fold in folds):
            why = f" ({next(iter(lacking.values()))} in it)" if lacking else ""
            raise Unsupported(
                f"it must train, and {(train or protocol).name} has nothing to train on{why}. "
                "Name training data with --train, such as --train demo/meeting"
            )

    # One run is one method, so an input counts only if every recording offers it.
    offers = [each.recording.inputs for each in (*protocol.tests, *taught)]
    try:
        inputs = system.uses(frozenset(INPUTS).intersection(*offers))
    except Unsupported as error:
        raise Unsupported(f"{error} common to all test and training recordings") from error
    return Plan(system, protocol, train or protocol, folds, inputs, notes)


def without(fold: Fold, ids: Iterable[str]) -> Fold:
    """The fold with these recordings no longer learnt from."""
    ids = set(ids)
    train, dev = (tuple(e for e in part if e.id not in ids) for part in (fold.train, fold.dev))
    return replace(fold, train=train, dev=dev)


def _lacking(system: System, examples: Iterable[Example]) -> dict[str, str]:
    lacking = {}
    for example in examples:
        try:
            system.uses(example.recording.inputs)
        except Unsupported as error:
            lacking[example.id] = str(error)
    return lacking


def _left_out(part: str, lacking: dict[str, str]) -> tuple[str, ...]:
    ids = {why: [id for id in lacking if lacking[id] == why] for why in lacking.values()}
    return tuple(f"Left out of {part}: {some(ids[why], 20)} ({why})." for why in ids)
