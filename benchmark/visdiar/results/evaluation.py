"""Scoring a system's outputs on a protocol, into a result."""

import platform
from collections.abc import Mapping
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import version
from typing import Any

from .. import registry, scoring
from ..protocol import Protocol
from ..turns import Turns
from .result import Method, Result, Scored, Task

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
    protocol: Protocol, outputs: Mapping[str, Turns], *, name: str, method: Method, **more: Any
) -> Result:
    """The result of these outputs; a recording without one counts as all missed.

    `more` sets other fields of `Result`. `origin` is "submitted" unless given.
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


@cache
def _versions() -> dict[str, str]:
    return {"python": platform.python_version(), **{name: version(name) for name in LIBRARIES}}
