"""The line that says which scores may be compared."""

import hashlib
import json

import numpy as np

from ..arrays import Floats, Regions
from ..protocol import Protocol
from ..regions import ALL_TIME, union
from ..settings import Settings
from ..turns import Turns

RULES = 1
"""The version of the scoring rules. It rises only when a number changes."""


def protocol_signature(protocol: Protocol) -> str:
    """Its name and version, a hash of what is scored and trained on, and how it is scored.

    Media, paths, the order of recordings and differences below a microsecond do not count.
    """
    recordings = {
        each.id: [each.meeting, each.group, reference_digest(each.reference, each.scored)]
        for each in protocol.examples
    }
    folds = sorted(
        [sorted(each.id for each in part) for part in (fold.test, fold.train, fold.dev)]
        for fold in protocol.folds
    )
    task = f"{protocol.name}@{protocol.version}|metric:{protocol.metric}"
    variant = f"|variant:{protocol.variant}" if protocol.variant else ""
    return signature_line(task + variant, [recordings, folds], protocol.settings)


def signature_line(task: str, content: object, settings: Settings) -> str:
    """The signature of a task whose data is `content`, which must be JSON."""
    digest = hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]
    return (
        f"{task}|data:{digest}|collar:{settings.collar:g}"
        f"|overlap:{'skipped' if settings.skip_overlap else 'scored'}"
        f"|silence:{'skipped' if settings.speech_only else 'scored'}|rules:{RULES}"
    )


def reference_digest(reference: Turns, scored: Regions | None) -> str:
    """A hash of one recording's reference and scored regions."""
    regions = union(_microseconds(np.asarray(ALL_TIME if scored is None else scored, float)))
    digest = hashlib.sha256(json.dumps([reference.people, len(reference)]).encode())
    turns = reference.who, _microseconds(reference.starts), _microseconds(reference.ends)
    for numbers in (*turns, regions):
        digest.update(numbers.astype("<f8").tobytes())
    return digest.hexdigest()


def _microseconds(seconds: Floats) -> Floats:
    # Rounding at one half would let noise decide for times with a seventh decimal of 5.
    return np.floor(seconds * 1e6 + 2**-0.5)
