"""Fitting a system to a protocol: which recordings it is tested, trained and tuned on."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace

from .. import scoring
from ..errors import InputError, Unsupported, some
from ..inputs.kinds import INPUTS, Input
from ..protocol import Example, Fold, Protocol
from ..recording import Recording
from ..results.leakage import training_fold
from ..system import System
from .conditions import Conditions, Setup, set_up, unsuitable


@dataclass(frozen=True)
class Plan(Setup):
    """What a run will do. Nothing here has touched media."""

    protocol: Protocol
    """Without the test recordings that lack the system's inputs."""
    teacher: Protocol
    """The dataset that the training recordings belong to."""
    folds: tuple[Fold, ...]
    notes: tuple[str, ...]
    no_threshold: str
    """Why no threshold could be fitted to scores, if so."""

    @property
    def inputs(self) -> frozenset[Input]:
        """All that is read of any test recording."""
        return frozenset().union(*(self.given(e.recording).inputs for e in self.protocol.tests))

    def learnt_from(self, fold: Fold) -> tuple[Example, ...]:
        """What `fit` gets in this fold."""
        return fold.train if self.system.trains else ()

    def tuned_on(self, fold: Fold) -> tuple[Example, ...]:
        """What a threshold would be fitted on in this fold."""
        if self.conditions.threshold is not None:
            return ()
        train, dev = (tuple(filter(self._offers_all, part)) for part in (fold.train, fold.dev))
        return tuple(scoring.tuning_examples(replace(fold, train=train, dev=dev)))

    def read(self) -> Iterator[tuple[Protocol, Recording]]:
        """Each recording that the run reads by what the system declares, with its dataset."""
        tunes = self.system.predicts == "scores"
        taught = (
            each
            for fold in self.folds
            for each in (*self.learnt_from(fold), *(self.tuned_on(fold) if tunes else ()))
        )
        for owner, examples in (self.protocol, self.protocol.tests), (self.teacher, taught):
            yield from ((owner, self.given(each.recording)) for each in dict.fromkeys(examples))

    def _offers_all(self, example: Example) -> bool:
        offered = self.conditions.offered(example.recording).inputs
        return self.system.partial_inputs or self.uses <= offered


def plan(
    system: System,
    protocol: Protocol,
    train: Protocol | None = None,
    conditions: Conditions | None = None,
) -> Plan:
    """Raises `Unsupported` if the system can take no test recording, or has nothing to train on."""
    if not protocol.tests:
        raise Unsupported(f"{protocol.name} has no recording with a reference to test on")
    asked = conditions or Conditions()
    conditions = replace(asked, told=asked.told or protocol.told)
    if asked.told and any(
        conditions.offered(e.recording).told != asked.told for e in protocol.tests
    ):
        raise InputError(f"{protocol.name} does not give the {asked.told}. Leave --told out.")

    lacking = _lacking(system, conditions, protocol.tests)
    if len(lacking) == len(protocol.tests):
        raise Unsupported(f"{next(iter(lacking.values()))} in {protocol.name}")
    notes = _left_out("the test set, which changes the signature", lacking)
    protocol = protocol.testing({each.id for each in protocol.tests} - set(lacking))

    teacher, folds = train or protocol, protocol.folds
    if train is not None:
        folds = (replace(training_fold(train), test=protocol.tests),)
    learnable = dict.fromkeys(each for fold in folds for each in (*fold.train, *fold.dev))
    lacking = _lacking(system, conditions, learnable)
    folds = tuple(_without(fold, lacking) for fold in folds)
    why = f"{teacher.name} has {next(iter(lacking.values()))}" if lacking else ""
    remedy = f"Name {'other ' * bool(train)}training data with --train"
    taught: Iterable[Example] = ()
    if system.trains:
        notes += _left_out("training", lacking)
        taught = dict.fromkeys(each for fold in folds for each in fold.train)
        if system.training == "required" and not all(fold.train for fold in folds):
            raise Unsupported(
                f"it must train, and {why or f'{teacher.name} has nothing to train on'}. "
                f"{remedy}{'' if train else ', such as --train demo/meeting'}"
            )

    setup = set_up(system, (each.recording for each in (*protocol.tests, *taught)), conditions)
    planned = Plan(
        **vars(setup), protocol=protocol, teacher=teacher, folds=folds, notes=notes, no_threshold=""
    )
    if conditions.threshold is None and not all(map(planned.tuned_on, folds)):
        why = why or _why_untuned(planned, learnable)
        no_threshold = (
            f"it gives scores, whose threshold cannot be fitted: {why}. "
            f"{remedy}, or state one with --threshold"
        )
        if system.predicts == "scores":
            raise Unsupported(no_threshold)
        return replace(planned, no_threshold=no_threshold)
    return planned


def _why_untuned(planned: Plan, learnable: Collection[Example]) -> str:
    for each in learnable:
        for kind in planned.uses - planned.conditions.offered(each.recording).inputs:
            return f"{planned.teacher.name} has no {INPUTS[kind].label}"
    return f"{planned.teacher.name} has no training or dev recordings"


def _lacking(system: System, conditions: Conditions, examples: Iterable[Example]) -> dict[str, str]:
    return unsuitable(system, [conditions.offered(each.recording) for each in examples])


def _without(fold: Fold, ids: Collection[str]) -> Fold:
    train, dev = (tuple(e for e in part if e.id not in ids) for part in (fold.train, fold.dev))
    return replace(fold, train=train, dev=dev)


def _left_out(part: str, lacking: dict[str, str]) -> tuple[str, ...]:
    ids = defaultdict(list)
    for id, why in lacking.items():
        ids[why].append(id)
    return tuple(f"Left out of {part}: {some(ids[why], 20)} ({why})." for why in ids)
