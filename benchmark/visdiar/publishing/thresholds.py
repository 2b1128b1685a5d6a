"""Checking that stored turns follow from the stored scores, at fairly chosen thresholds."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict

import numpy as np

from .. import scoring
from ..errors import some
from ..protocol import Protocol
from ..results.result import Result
from ..scores import Scores
from ..turns import Turns
from .differences import differences


def threshold_faults(
    result: Result, protocol: Protocol, outputs: Mapping[str, Turns], scores: Mapping[str, Scores]
) -> Iterator[str]:
    """Where the thresholds are not what the method says, or do not give the outputs."""
    method = result.method
    if bool(method.threshold) != bool(method.decisions):
        yield "it has thresholds without saying where they come from, or the reverse"
    if not method.decisions:
        return
    try:
        decisions = {fold: scoring.Decision(**each) for fold, each in method.decisions.items()}
    except TypeError:
        yield "its thresholds are not recorded as threshold, behind and ahead"
        return
    first, distinct = next(iter(decisions.values())), set(decisions.values())
    if method.latency is not None and any(each.ahead for each in distinct):
        yield "it is online, but its scores are smoothed with their future"
    if method.threshold == "stated" and distinct != {scoring.Decision(first.threshold)}:
        yield "its threshold is said to be stated, but differs by fold or comes with smoothing"
    if method.threshold == "fitted":
        named, latency = method.named, method.latency
        again = scoring.decide(
            protocol, protocol.folds, lambda _, e: scores.get(e.id), named=named, latency=latency
        )
        fitted = {fold: asdict(each) for fold, each in again.decisions.items()}
        yield from differences(method.decisions, fitted, "thresholds")

    others = []
    for fold in protocol.folds:
        # A system that learnt from another dataset has one decision, under that dataset's name.
        decision = decisions.get(fold.name, first)
        for each in (each for each in fold.test if each.id not in result.failures):
            start, end = each.recording.start, each.recording.end
            own = decision.apply(scores[each.id], end) if each.id in scores else Turns()
            if not _alike(own.crop(start, end), outputs.get(each.id, Turns())):
                others.append(each.id)
    if others:
        yield f"its scores and thresholds give other turns than are stored, in {some(others)}"


def _alike(a: Turns, b: Turns) -> bool:
    return (a.people, len(a)) == (b.people, len(b)) and np.allclose(
        (a.starts, a.ends, a.who), (b.starts, b.ends, b.who), rtol=0, atol=1e-6
    )
