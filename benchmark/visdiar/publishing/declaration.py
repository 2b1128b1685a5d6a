"""What a submitter says of a system, and what can be checked of that."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from .. import registry
from ..display.escape import is_link, public
from ..errors import InputError, some, unknown
from ..inputs import INPUTS
from ..protocol import Fold, Protocol
from ..results import leakage
from ..results.result import Method

OWN_FOLDS = "folds"
"""Declares training on the protocol's own training folds."""


@dataclass(frozen=True)
class Declaration:
    """A finished run knows all of this but its credits, and may add to its training data."""

    inputs: Sequence[str] = ()
    named: bool = False
    """Whether its labels are the names of the protocol's people."""
    latency: float | None = None
    """Seconds of look-ahead; None for an offline system."""
    training: Sequence[str] = ()
    """Each is "folds", a protocol's name, a dataset's folder, or else a description."""
    description: str = ""
    authors: str = ""
    paper: str = ""
    code: str = ""

    def method(self, name: str) -> Method:
        """The record of bare outputs, before `credited`."""
        if not self.inputs:
            raise InputError(f"Say what the system reads, with --inputs: {', '.join(INPUTS)}.")
        for kind in self.inputs:
            if kind not in INPUTS:
                raise unknown("input", kind, INPUTS)
        if self.latency is not None and not 0 <= self.latency < math.inf:
            raise InputError(f"The latency must be 0 or more seconds, not {self.latency}.")
        inputs = tuple(kind for kind in INPUTS if kind in self.inputs)
        return Method(system=name, inputs=inputs, named=self.named, latency=self.latency)

    def credited(self, method: Method, protocol: Protocol, data: Sequence[Path]) -> Method:
        """The record with these credits and this training data."""
        if self.code and not is_link(self.code):
            raise InputError(f"--code takes a link that starts with https://, not {self.code!r}.")
        training = (_recorded(each, protocol, data) for each in self.training)
        credits = {key: getattr(self, key) for key in ("description", "authors", "paper", "code")}
        return method.model_copy(
            update={key: text for key, text in credits.items() if text}
            | {"training": tuple(dict.fromkeys((*method.training, *training)))}
        )


def declared_leaks(
    training: Iterable[str], protocol: Protocol, data: Sequence[Path], *, folders: bool = True
) -> tuple[tuple[str, ...], list[str]]:
    """What this training data shares with the test fold, and the entries that are only words.

    Words are still searched for the name of a test recording.
    """
    folds: list[Fold] = []
    words = []
    for each in training:
        if each == OWN_FOLDS:
            folds += protocol.folds
        elif each in registry.names("dataset") or (folders and _is_folder(each)):
            learnt = leakage.training_fold(registry.load_protocol(each, data))
            folds.append(replace(learnt, test=protocol.tests))
        else:
            words.append(each)
    text = "\n".join(words).replace(protocol.name, "")
    tested = {name for each in protocol.tests for name in (each.id, each.meeting)}
    # Only an id of letters and digits, such as IS1009a, cannot be an ordinary word or number.
    named = sorted(
        name
        for name in tested
        if re.search(r"\D\d|\d\D", name) and re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text)
    )
    leaks = *leakage.leaks(folds), *[f"recordings {some(named, 3)}"] * bool(named)
    return leaks, list(map(public, words))


def _is_folder(text: str) -> bool:
    try:
        path = Path(text).expanduser()
        return (path if path.name == "dataset.toml" else path / "dataset.toml").is_file()
    except (OSError, RuntimeError):  # A description can be too long for a path, or start with ~.
        return False


def _recorded(training: str, protocol: Protocol, data: Sequence[Path]) -> str:
    if training == OWN_FOLDS:
        return f"{protocol.name} (its training folds)"
    return registry.load_protocol(training, data).name if _is_folder(training) else public(training)
