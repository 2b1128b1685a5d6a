"""Scoring a system's turns and scores on all of a protocol's test recordings."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..protocol import Example, Protocol
from ..scores import Scores
from ..turns import Turns
from .counting import tally_recording
from .coverage import confined
from .precision_recall import Curve, precision_recall
from .tally import Tally

NOBODY = Turns()


def tally_outputs(
    protocol: Protocol,
    outputs: Mapping[str, Turns],
    scores: Mapping[str, Scores] | None = None,
    *,
    named: bool,
) -> tuple[dict[str, Tally], Curve]:
    """Each test recording's tally, and the precision-recall curve if there are scores.

    A recording without an output counts as all missed. Where average precision ranks, a system
    without scores has 1 during its turns and 0 elsewhere.
    """
    settings, tests = protocol.settings, protocol.tests
    turns = [outputs.get(each.id, NOBODY) for each in tests]
    tallies = [
        tally_recording(e.reference, confined(e, own, named=named), e.scored, settings, named=named)
        for e, own in zip(tests, turns, strict=True)
    ]
    curve: Curve = ()
    if scores or protocol.metric == "ap":
        graded = [scores.get(each.id) for each in tests] if scores else map(_binary, tests, turns)
        parts, curve = precision_recall(zip(graded, tests, strict=True), settings, named=named)
        tallies = [replace(t, retrieval=part) for t, part in zip(tallies, parts, strict=True)]
    return {each.id: tally for each, tally in zip(tests, tallies, strict=True)}, curve


def _binary(example: Example, turns: Turns) -> Scores:
    recording = example.recording
    end = [example.end()]
    times = np.unique(np.concatenate(([recording.start], turns.starts, turns.ends, end)))
    people = sorted({*turns.people, *recording.names, *(example.covered or NOBODY).people})
    return Scores(times, turns.mask(times, people), people)
