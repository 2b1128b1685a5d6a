"""Viterbi decoding of an HMM in which every state lasts a minimum time."""

import numpy as np

from visdiar import Floats, Ints, kernel


def segment(likelihoods: Floats, shortest: int, penalty: float = 0.0) -> Ints:
    """The best state at each step, given log likelihoods (steps, states).

    Each run of one state lasts at least `shortest` steps, unless it is the only one, and each
    change of state costs `penalty`.
    """
    sums = np.zeros((len(likelihoods) + 1, likelihoods.shape[1]))
    np.cumsum(likelihoods, axis=0, dtype=float, out=sums[1:])
    path, began = np.zeros(len(likelihoods), np.intp), np.zeros(sums.shape, np.intp)
    _search(sums, max(1, min(shortest, len(path))), float(penalty), path, began)
    return path


@kernel()
def _search(sums: Floats, shortest: int, penalty: float, path: Ints, began: Ints) -> None:
    """A run from step a to b scores `sums[b] - sums[a]`, so one best start per state suffices."""
    steps, states = len(path), sums.shape[1]
    best, last = np.full(steps + 1, -np.inf), np.zeros(steps + 1, np.intp)
    best[0] = penalty
    entry = np.full(states, -np.inf)
    for end in range(shortest, steps + 1):
        start = end - shortest
        for state in range(states):
            began[end, state] = began[end - 1, state]
            entered = best[start] - penalty - sums[start, state]
            if entered > entry[state]:
                entry[state], began[end, state] = entered, start
            score = entry[state] + sums[end, state]
            if score > best[end]:
                best[end], last[end] = score, state
    end = steps
    while end:
        start = began[end, last[end]]
        path[start:end] = last[end]
        end = start
