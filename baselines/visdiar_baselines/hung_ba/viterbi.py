"""The most probable sequence of speaking states, jointly with everyone's gaze.

Four people have 16 × 7⁴ joint states, too many to visit at every step. But given a history of
speaking states, each person's gaze is a chain of its own. So a *survivor* is one such history with
one small Viterbi vector per person. A survivor is dropped when another that enters the same state
is at least as good whatever anyone looks at, which loses nothing. The search is therefore exact,
unless more than `survivors` histories remain for one state; then the best of them go on. Without
gaze, or with given gaze, one always suffices, and this is the ordinary Viterbi algorithm.
"""

from dataclasses import dataclass

import numpy as np

from visdiar import Bools, Floats, Ints, kernel

from ..inference.counting import consecutive


@dataclass(frozen=True, eq=False)
class Gaze:
    """The gaze terms of the people for whom there is evidence."""

    transitions: Floats
    """Probabilities (contexts, states, people, previous target, next target)."""
    likelihoods: Floats
    """Logarithms (steps, people, targets). NaN drops that person's terms at that step."""

    def by_state(self, context: Ints) -> Floats:
        """log p(θ_t | θ_t−1, S_t, a_t), shape (steps, states), up to a constant at each step.

        It is exact for given gaze. For head pose, the last target is judged by the last pose alone.
        """
        logs = np.zeros((len(context), self.transitions.shape[1]))
        looks = np.exp(self.likelihoods - self.likelihoods.max(axis=2, keepdims=True))
        for k in range(looks.shape[1]):
            linked = consecutive(~np.isnan(looks[:, k, 0]))
            for c in np.unique(context[linked]):
                t, shifts = linked[context[linked] == c], self.transitions[c, :, k]
                pairs = (looks[t - 1, k, :, None] * looks[t, k, None]).reshape(len(t), -1)
                logs[t] += np.log(pairs @ shifts.reshape(len(shifts), -1).T)
        return logs


def most_probable(
    likelihoods: Floats,
    transitions: Floats,
    context: Ints,
    gaze: Gaze | None = None,
    survivors: int = 4,
) -> Ints:
    """The state at each step, from a uniform start.

    `likelihoods` are logarithms (steps, states), `transitions` are probabilities (contexts,
    previous state, next state), and `context` (steps,) picks the transitions into each step.
    """
    if gaze is None:
        survivors = 1
        gaze = Gaze(np.ones((*transitions.shape[:2], 0, 1, 1)), np.ones((len(context), 0, 1)))
    seen = ~np.isnan(gaze.likelihoods[..., 0])
    linked = np.zeros(seen.shape, bool)
    linked[1:] = seen[1:] & seen[:-1]
    looks = np.where(seen[..., None], gaze.likelihoods, 0.0)
    terms = (likelihoods, np.log(transitions), looks, np.log(gaze.transitions))
    # One memory layout and one set of types, so that the kernel is compiled once.
    likelihoods, transitions, looks, shifts = (np.ascontiguousarray(x, float) for x in terms)
    floor = float(shifts.min(initial=0.0))
    context = context.astype(np.int64)
    return _search(likelihoods, transitions, context, looks, shifts, linked, floor, survivors)


@kernel()
def _search(
    likelihoods: Floats,
    transitions: Floats,
    context: Ints,
    looks: Floats,
    shifts: Floats,
    linked: Bools,
    floor: float,
    survivors: int,
) -> Ints:
    steps, states = likelihoods.shape
    _, people, targets = looks.shape
    room = states * survivors
    state, parent = np.zeros((steps, room), np.int16), np.zeros((steps, room), np.int16)
    score, next_score = np.zeros(room), np.zeros(room)
    # A vector's best entry is 0. One below `floor` can lie on no best path, so it is raised to
    # the floor, which lets survivors that differ only there compare as equal.
    vector, next_vector = np.zeros((room, people, targets)), np.zeros((room, people, targets))
    ahead, entering, promise = np.zeros((people, targets)), np.zeros(room), np.zeros(room)
    alive = 1
    for t in range(steps):
        c, kept = context[t], 0
        for s in range(states):
            # What each target is worth if this step were the last. It orders the candidates.
            for k in range(people):
                for f in range(targets):
                    best = -np.inf
                    for g in range(targets):
                        best = max(best, shifts[c, s, k, f, g] + looks[t, k, g])
                    ahead[k, f] = best if linked[t, k] else 0.0
            for j in range(alive):
                entering[j] = score[j] + transitions[c, state[t - 1, j], s] if t else 0.0
                promise[j] = entering[j]
                for k in range(people):
                    best = -np.inf
                    for f in range(targets):
                        best = max(best, vector[j, k, f] + ahead[k, f])
                    promise[j] += best

            for _ in range(survivors):
                chosen = 0
                for j in range(alive):
                    if promise[j] > promise[chosen]:
                        chosen = j
                if promise[chosen] == -np.inf:
                    break
                state[t, kept], parent[t, kept] = s, chosen
                next_score[kept] = entering[chosen] + likelihoods[t, s]
                for k in range(people):
                    top = -np.inf
                    for g in range(targets):
                        best = -np.inf if linked[t, k] else 0.0
                        for f in range(targets):
                            best = max(best, vector[chosen, k, f] + shifts[c, s, k, f, g])
                        next_vector[kept, k, g] = best + looks[t, k, g]
                        top = max(top, next_vector[kept, k, g])
                    for g in range(targets):
                        next_vector[kept, k, g] = max(next_vector[kept, k, g] - top, floor)
                    next_score[kept] += top
                kept += 1

                for j in range(alive):
                    if promise[j] > -np.inf:
                        lead = entering[chosen] - entering[j]
                        for k in range(people):
                            least = 0.0
                            for f in range(targets):
                                least = min(least, vector[chosen, k, f] - vector[j, k, f])
                            lead += least
                        if lead >= 0:
                            promise[j] = -np.inf
        score, next_score, vector, next_vector, alive = next_score, score, next_vector, vector, kept

    path, last = np.zeros(steps, np.int64), 0
    for j in range(alive):
        if score[j] > score[last]:
            last = j
    for t in range(steps - 1, -1, -1):
        path[t], last = state[t, last], parent[t, last]
    return path
