"""Each person's best turns, given evidence for each step and a cost for every start and stop."""

import numpy as np

from visdiar import Floats, kernel


def margins(evidence: Floats, cost: float, ahead: int | None = None) -> Floats:
    """By how much the best turns with a step active beat the best with it idle: (steps, people).

    `ahead` limits the later steps that a step's margin may depend on.
    """
    if ahead is None:
        future = _carried(evidence[::-1].copy(), cost)[::-1]
    else:
        future = np.zeros_like(evidence)
        for lag in range(min(ahead, len(evidence) - 1), 0, -1):
            future[:-lag] = (future[:-lag] + evidence[lag:]).clip(-cost, cost)
    total: Floats = _carried(evidence, cost) + evidence + future
    return total


@kernel()
def _carried(evidence: Floats, cost: float) -> Floats:
    """Viterbi's recursion for two states: the lead of activity that earlier steps hand to each."""
    lead = np.zeros_like(evidence)
    for t in range(1, len(evidence)):
        for person in range(evidence.shape[1]):
            lead[t, person] = min(max(lead[t - 1, person] + evidence[t - 1, person], -cost), cost)
    return lead
