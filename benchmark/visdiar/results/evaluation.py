"""Scoring a system's outputs on a protocol, into a result."""

import platform
from collections.abc import Mapping
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import version
from typing import Any

import numpy as np

from .. import registry, scoring
from ..protocol import Protocol
from ..scores import Scores
from ..turns import Turns
from .result import Method, Result, Scored, Task
from .score_archive import as_stored

LIBRARIES = (
    "visdiar",
    "av",
    "numba",
    "numpy",
    "opencv-python-headless",
    "pyannote.metrics",
    "scikit-learn",
    "scipy",
)
_NO_SCORES = Scores([], np.empty((0, 0)), [])


def describe_task(protocol: Protocol) -> Task:
    """What a result records of its protocol."""
    same = Task.model_fields.keys() - {"signature", "floor", "chance"}
    return Task(
        signature=scoring.protocol_signature(protocol),
        floor=scoring.floor(protocol),
        chance=_chance(protocol),
        **{name: getattr(protocol, name) for name in same},
    )


def _chance(protocol: Protocol) -> dict[str, float | None]:
    system, tallies = registry.load_system("one-person")(), []
    for each in protocol.tests:
        output = system.predict(each.without_media())
        assert isinstance(output, Turns)
        tallies.append(
            scoring.tally_recording(
                each.reference, output, each.scored, protocol.settings, named=system.named
            )
        )
    return scoring.rates(tallies)


def evaluate(
    protocol: Protocol,
    outputs: Mapping[str, Turns],
    *,
    name: str,
    method: Method,
    scores: Mapping[str, Scores] | None = None,
    **more: Any,
) -> Result:
    """The result of these outputs; a recording without one counts as all missed.

    `scores` are those behind the outputs, and give the average precision. `more` sets other fields
    of `Result`. `origin` is "submitted" unless given.
    """
    settings, named = protocol.settings, method.named
    outputs = {each.id: outputs.get(each.id, Turns()) for each in protocol.tests}
    recordings = {
        each.id: Scored(
            meeting=each.meeting,
            group=each.group,
            tally=scoring.tally_recording(
                each.reference, outputs[each.id], each.scored, settings, named=named
            ),
        )
        for each in protocol.tests
    }
    defaults = {
        "average_precision": _average_precision(protocol, scores, named) if scores else None,
        "origin": "submitted",
        "versions": _versions(),
        "created": datetime.now(UTC).isoformat(timespec="milliseconds"),
    }
    return Result(
        name=name,
        task=describe_task(protocol),
        method=method,
        recordings=recordings,
        breakdown=scoring.breakdown(protocol.tests, outputs, settings, named=named),
        **{**defaults, **more},
    )


def _average_precision(
    protocol: Protocol, scores: Mapping[str, Scores], named: bool
) -> float | None:
    pairs = ((as_stored(scores.get(each.id, _NO_SCORES)), each) for each in protocol.tests)
    return scoring.average_precision(pairs, protocol.settings, named=named)


@cache
def _versions() -> dict[str, str]:
    return {"python": platform.python_version(), **{name: version(name) for name in LIBRARIES}}
