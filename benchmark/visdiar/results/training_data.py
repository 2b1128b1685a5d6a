"""Training and pretraining data that is only declared, and what it shares with a test set."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from .. import registry
from ..errors import VisdiarError, some
from ..formats import folded
from ..protocol import Fold, Protocol
from .leakage import leaks, training_fold


def declared_leaks(
    declared: Iterable[str | Protocol], protocol: Protocol, data: Sequence[Path] = ()
) -> tuple[tuple[str, ...], list[str]]:
    """What this data shares with the test set, and the entries that could not be checked.

    Text is searched for the names of protocols, corpora and test recordings, and is never taken
    for a path. Text that starts with "PROTOCOL (" stands for that protocol's training folds.
    """
    folds: list[Fold] = []
    unchecked, said = [], set()
    for each in declared:
        if isinstance(each, Protocol):
            folds.append(replace(training_fold(each), test=protocol.tests))
        elif each.startswith(f"{protocol.name} ("):
            folds += protocol.folds
        else:
            learnt = list(_named_in(each, protocol, data))
            folds += [replace(fold, test=protocol.tests) for fold in learnt]
            said.add(folded(each).replace(folded(protocol.name), ""))
            unchecked += [] if learnt else [each]
    tested = {name for each in protocol.tests for name in (each.id, each.meeting)}
    # Only an id of letters and digits, such as IS1009a, cannot be an ordinary word or number.
    named = sorted(
        name
        for name in tested
        if re.search(r"\D\d|\d\D", name) and any(_mentions(text, name) for text in said)
    )
    found = *leaks(folds), *[f"recordings {some(named, 3)}"] * bool(named)
    return tuple(dict.fromkeys(found)), unchecked


def _named_in(text: str, tested: Protocol, data: Sequence[Path]) -> Iterator[Fold]:
    """What is learnt from the protocols that the text names, as far as they are here.

    The name of the tested corpus means its fixed training split or, if it has none, all of it.
    """

    def loaded(names: Iterable[str]) -> Iterator[Protocol]:
        for name in names:
            try:
                yield tested if name == tested.name else registry.load_protocol(name, data)
            except VisdiarError:
                continue

    text, names, corpus = folded(text), registry.names("dataset"), tested.name.partition("/")[0]
    # An unregistered dataset may be called by an ordinary word, such as "talks".
    own = [tested.name] if folded(tested.name) in map(str.strip, re.split("[,;+]", text)) else []
    for name in sorted({*names, *own}, key=len, reverse=True):
        if _mentions(text, name):
            yield from map(training_fold, loaded([name]))
            text = text.replace(folded(name), " ")
    if tested.name in names and not tested.synthetic and _mentions(text, corpus):
        family = [name for name in names if name.startswith(f"{corpus}/")]
        related = list(loaded([f"{corpus}/train"] if f"{corpus}/train" in family else family))
        splits = [each.folds[0] for each in related if len(each.folds) == 1]
        taught = [replace(each, dev=()) for each in splits if each.train]
        yield from taught or map(training_fold, related)


def _mentions(text: str, name: str) -> bool:
    """Whether folded text holds the name as a whole word. A space may stand for a hyphen."""
    spelling = re.escape(folded(name)).replace(r"\-", "[- ]")
    return re.search(rf"(?<!\w){spelling}(?!\w)", text) is not None
