"""What training data shares with a test fold."""

from collections.abc import Sequence
from functools import cache

from ..digests import file_digest
from ..errors import some
from ..protocol import Example, Fold, Protocol


def training_fold(protocol: Protocol) -> Fold:
    """What `--train` takes from a dataset: all that its own folds train on, else all of it."""
    train = {each.id: each for fold in protocol.folds for each in fold.train}
    dev = {each.id: each for fold in protocol.folds for each in fold.dev}
    return Fold(protocol.name, tuple(train.values()) or protocol.examples, (), tuple(dev.values()))


def leaks(folds: Sequence[Fold]) -> tuple[str, ...]:
    """The recordings and people that any fold both learns from and is scored on, in words."""
    recordings: set[str] = set()
    people: set[str] = set()
    footage = cache(_footage)
    for fold in folds:
        learnt = (*fold.train, *fold.dev)
        for test in fold.test:
            for train in learnt:
                if _same_meeting(train, test) or (
                    _same_time(train, test) and footage(train) & footage(test)
                ):
                    recordings.add(test.id)
                people |= _shared_people(train, test)
    found = {"recordings": recordings, "people": people}
    return tuple(f"{kind} {some(sorted(names), 3)}" for kind, names in found.items() if names)


def _same_meeting(a: Example, b: Example) -> bool:
    # Unrelated corpora can both hold a "session1", so the name alone proves nothing.
    return a.meeting == b.meeting and not set(a.reference).isdisjoint(b.reference)


def _same_time(a: Example, b: Example) -> bool:
    return a.recording.start < b.recording.end and b.recording.start < a.recording.end


def _footage(example: Example) -> set[str]:
    return {file_digest(path) for path in example.recording.files() if path.is_file()}


def _shared_people(a: Example, b: Example) -> set[str]:
    """A name such as "left" means one person only within a group that the user has named."""
    names_a, names_b = {*a.recording.names, *a.identities}, {*b.recording.names, *b.identities}
    shared = names_a & names_b
    if a.group == b.group and a.group not in (a.meeting, b.meeting):
        return shared
    return shared & (a.identities | b.identities)
