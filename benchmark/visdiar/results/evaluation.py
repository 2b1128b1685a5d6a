"""Scoring a system's outputs on a protocol, into a result."""

import platform
from collections.abc import Mapping
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import version
from typing import Any

from .. import scoring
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


def describe_task(protocol: Protocol) -> Task:
    """What a result records of its protocol."""
    derived: dict[str, Any] = {
        "signature": scoring.protocol_signature(protocol),
        "floor": scoring.floor(protocol),
        "video_floor": scoring.video_floor(protocol),
        "chance": scoring.chance(protocol),
    }
    return Task(**derived, **{k: getattr(protocol, k) for k in Task.model_fields.keys() - derived})


def evaluate(
    protocol: Protocol,
    outputs: Mapping[str, Turns],
    *,
    name: str,
    method: Method,
    scores: Mapping[str, Scores] | None = None,
    task: Task | None = None,
    **more: Any,
) -> Result:
    """The result of these outputs; a recording without one counts as all missed.

    `scores` are those behind the outputs, and give the average precision. `task` saves describing
    the protocol again. `more` sets other fields of `Result`. `origin` is "submitted" unless given.
    """
    tests, named = protocol.tests, method.named
    stored = {e.id: as_stored(scores[e.id]) for e in tests if e.id in scores} if scores else None
    tallies, curve = scoring.tally_outputs(protocol, outputs, stored, named=named)
    counted = {e.id: scoring.confined(e, outputs.get(e.id, Turns()), named=named) for e in tests}
    defaults = {
        "average_precision": scoring.percent(*scoring.METRICS["ap"].pooled(tallies.values())),
        "origin": "submitted",
        "versions": _versions(),
        "created": datetime.now(UTC).isoformat(timespec="milliseconds"),
    }
    return Result(
        name=name,
        task=task or describe_task(protocol),
        method=method,
        recordings={
            e.id: Scored(meeting=e.meeting, group=e.group, tally=tallies[e.id]) for e in tests
        },
        breakdown=scoring.breakdown(tests, counted, protocol.settings, named=named),
        curve=curve,
        **{**defaults, **more},
    )


@cache
def _versions() -> dict[str, str]:
    return {"python": platform.python_version(), **{name: version(name) for name in LIBRARIES}}
