"""From a sweep to the seconds of one recording."""

import numpy as np

from ..arrays import Bools, Regions
from ..settings import Settings
from ..turns import PRECISION, Turns
from .mapping import assignment
from .sweep import Sweep, running_sum
from .tally import Detection, Errors, PersonTally, Tally

FRAME = 0.01
"""Seconds. dscore counts JER in frames of this length."""


def tally_recording(
    reference: Turns, output: Turns, scored: Regions | None, settings: Settings, *, named: bool
) -> Tally:
    """Score one recording inside `scored` (None: everywhere). If `named`, labels are names."""
    sweep = Sweep(reference, output, scored, settings)
    mapping = sweep.partners()
    partners = sweep.partners(named=True) if named else mapping
    errors = count_errors(sweep, mapping)
    by_frame = count_frame_jaccard(sweep) if settings.scorer == "dscore" else None
    return Tally(
        **vars(errors),
        output=float(np.einsum("i,i", sweep.seconds, sweep.claimed)),
        misnamed=count_errors(sweep, partners).confusion if named else None,
        pure=count_pure(sweep),
        covered=count_covered(sweep),
        speech=count_detection(sweep, at_least=1),
        overlap=count_detection(sweep, at_least=2),
        people=count_people(sweep, partners, mapping, by_frame),
    )


def count_errors(sweep: Sweep, partners: dict[int, int]) -> Errors:
    """Miss, false alarm and confusion when each person has the given label."""
    answered = np.minimum(sweep.speaking, sweep.claimed)
    reference, miss, false_alarm, both = (
        float(np.einsum("i,i", sweep.seconds, count))
        for count in (sweep.speaking, sweep.speaking - answered, sweep.claimed - answered, answered)
    )
    confusion = both - sum(sweep.together.item(pair) for pair in partners.items())
    # No scored cell is this short, so anything less is a rounding error of the subtraction.
    return Errors(reference, miss, false_alarm, confusion if confusion > PRECISION else 0.0)


def count_detection(sweep: Sweep, at_least: int) -> Detection:
    """The seconds in which at least so many are active, whoever they are."""

    def seconds(cells: Bools) -> float:
        return float(np.einsum("i,i", sweep.seconds, cells))

    wanted, found = sweep.speaking >= at_least, sweep.claimed >= at_least
    return Detection(seconds(wanted), seconds(found), seconds(wanted & found))


def count_pure(sweep: Sweep) -> float:
    return float(sweep.together.max(axis=0, initial=0).sum())


def count_covered(sweep: Sweep) -> float:
    return float(sweep.together.max(axis=1, initial=0).sum())


def count_frame_jaccard(sweep: Sweep) -> dict[int, float]:
    """dscore's Jaccard error of each person: by frames, with no collar and its own mapping."""
    # Turns often end on a frame's time, where dscore's rounding errors decide: it adds durations to
    # starts, and multiplies to get the frames' times.
    edges = sweep.edges.copy()
    for first, stop, _ in sweep.reference, sweep.output:
        edges[stop] = edges[first] + (edges[stop] - edges[first]).round(9)
    before = np.ceil(edges / FRAME)
    before += before * FRAME < edges
    before -= (before - 1) * FRAME >= edges
    before = before.clip(0, int(sweep.end / FRAME))
    elapsed = running_sum(np.diff(before) * sweep.evaluated)
    spoken, claimed = (
        np.bincount(spans.who, elapsed[spans.stop] - elapsed[spans.first])
        for spans in (sweep.reference, sweep.output)
    )
    both = sweep.table(sweep.pairs, elapsed)
    jaccard = (both / np.maximum(spoken[:, None] + claimed - both, 1)).clip(0, 1)
    best = {i: jaccard.item(i, j) for i, j in assignment(jaccard).items()}
    return {i: 1 - best.get(i, 0.0) for i in np.flatnonzero(spoken).tolist()}


def count_people(
    sweep: Sweep,
    partners: dict[int, int],
    mapping: dict[int, int],
    jaccard: dict[int, float] | None = None,
) -> tuple[PersonTally, ...]:
    """A row for each person with scored time, then one for each such label that is left over.

    The people's Jaccard errors are those under `mapping`, unless they are given.
    """
    spoken, claimed = sweep.totals(sweep.reference), sweep.totals(sweep.output)

    def shared(i: int, j: int | None) -> tuple[float, float]:
        if j is None:
            return 0.0, 0.0
        return claimed[j], min(sweep.together.item(i, j), spoken[i], claimed[j])

    rows, left = [], {j: label for j, label in enumerate(sweep.labels) if claimed[j]}
    for i, name in enumerate(sweep.people):
        if spoken[i]:
            mapped, both = shared(i, mapping.get(i))
            error = max(0.0, 1 - both / (spoken[i] + mapped - both))
            label = left.pop(partners.get(i, -1), None)
            counted = error if jaccard is None else jaccard.get(i)
            rows.append(PersonTally(spoken[i], *shared(i, partners.get(i)), name, label, counted))
        elif jaccard and i in jaccard:  # All their time lies in collars or overlap.
            rows.append(PersonTally(0.0, 0.0, 0.0, name, None, jaccard[i]))
    rows += [PersonTally(0.0, claimed[j], 0.0, None, label, None) for j, label in left.items()]
    return tuple(rows)
