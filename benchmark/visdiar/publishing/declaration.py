"""What a submitter says of a system."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from .. import registry
from ..display.escape import is_link
from ..errors import InputError, unknown
from ..inputs.kinds import INPUTS
from ..protocol import Protocol
from ..recording import Told
from ..results.result import Method
from .local_paths import without_folders

OWN_FOLDS = "folds"
"""Declares training on the protocol's own training folds."""
_CREDITS = ("description", "authors", "paper", "code")


@dataclass(frozen=True)
class Declaration:
    """A finished run knows all of this but its credits, and may add to its data and disclosure."""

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
    told: str | None = None
    """One of `Told`. None: what the protocol tells a system by default."""
    pretrained: Sequence[str] = ()
    """What its weights were trained on beforehand, in the terms of `training`."""
    disclosure: str = ""
    """How its design saw this test data, if it did."""

    def method(self, name: str, protocol: Protocol) -> Method:
        """The record of bare outputs, before `credited`."""
        if not self.inputs:
            raise InputError(f"Say what the system reads, with --inputs: {', '.join(INPUTS)}.")
        for kind in self.inputs:
            if kind not in INPUTS:
                raise unknown("input", kind, INPUTS)
        if self.latency is not None and not 0 <= self.latency < math.inf:
            raise InputError(f"The latency must be 0 or more seconds, not {self.latency}.")
        inputs = tuple(kind for kind in INPUTS if kind in self.inputs)
        told = self._told(protocol)
        return Method(system=name, inputs=inputs, named=self.named, latency=self.latency, told=told)

    def credited(
        self, method: Method, protocol: Protocol, data: Sequence[Path]
    ) -> tuple[Method, list[str | Protocol]]:
        """The record with these credits, and all the data that it newly declares."""
        if self.code and not is_link(self.code):
            raise InputError(f"--code takes a link that starts with https://, not {self.code!r}.")
        update: dict[str, object] = {k: getattr(self, k) for k in _CREDITS if getattr(self, k)}
        update["disclosure"] = f"{method.disclosure} {self.disclosure}".strip()
        declared: list[str | Protocol] = []
        for key in "training", "pretrained":
            declared += (own := list(_datasets(getattr(self, key), protocol, data)))
            names = (each if isinstance(each, str) else each.name for each in own)
            update[key] = tuple(dict.fromkeys((*getattr(method, key), *names)))
        return method.model_copy(update=update), declared

    def _told(self, protocol: Protocol) -> Told:
        levels: tuple[Told, ...] = get_args(Told)
        least = 2 if "tracks" in self.inputs else int(self.named)
        if self.told is None:
            held = (protocol.told or each.recording.told for each in protocol.tests)
            return levels[max(least, *map(levels.index, held))]
        if self.told not in levels:
            raise unknown("choice of --told named", self.told, levels)
        if (level := levels.index(self.told)) < least:
            why = "reads the given tracks" if least == 2 else "names people"
            raise InputError(f"A system that {why} was told them. Give --told {levels[least]}.")
        return levels[level]


def _datasets(
    entries: Iterable[str], protocol: Protocol, data: Sequence[Path]
) -> Iterator[str | Protocol]:
    """The datasets in these entries, which may be lists with commas, and the words around them."""
    for entry in entries:
        words = []
        for part in [entry] if _is_dataset(entry) else entry.split(","):
            if part.strip() == OWN_FOLDS:
                yield f"{protocol.name} (its training folds)"
            elif _is_dataset(part.strip()):
                yield registry.load_protocol(part.strip(), data)
            else:
                words.append(part)
        if text := ",".join(words).strip():
            yield without_folders(text)


def _is_dataset(text: str) -> bool:
    try:
        folder = registry.dataset_folder(text) if text else None
        return (folder / "dataset.toml").is_file() if folder else text in registry.names("dataset")
    except (OSError, RuntimeError):  # A description can be too long for a path, or start with ~.
        return False
