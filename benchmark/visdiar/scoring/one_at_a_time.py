"""The best scores that a system could reach if it never had two people active at once."""

import math
from collections import defaultdict
from itertools import combinations

from ..protocol import Example, Protocol
from ..settings import Settings
from ..turns import Turns
from .counting import count_detection
from .sweep import Sweep
from .tally import percent


def floor(protocol: Protocol) -> dict[str, float | None]:
    """The rates of a perfect one-at-a-time system, in percent, under the keys of `rates`."""
    reference = speech = 0.0
    scores: list[float] = []
    for example in protocol.tests:
        spoken, anyone, best = _recording(example, protocol.settings)
        reference, speech, scores = reference + spoken, speech + anyone, scores + best
    missed = percent(max(reference - speech, 0.0), reference)
    return {
        "der": missed,
        "miss": missed,
        "false_alarm": percent(0, reference),
        "confusion": percent(0, reference),
        "ier": missed,
        "precision": percent(speech, speech),
        "recall": percent(speech, reference),
        "f": percent(2 * speech, reference + speech),
        "mean_f": percent(sum(scores), len(scores)),
        "reference_seconds": reference,
    }


def _recording(example: Example, settings: Settings) -> tuple[float, float, list[float]]:
    """Reference seconds, seconds with anyone active, and each person's F at the best mean."""
    sweep = Sweep(example.reference, Turns(), example.scored, settings)
    spoken = sweep.totals(sweep.reference)
    cells = (sweep.seconds > 0) & (sweep.speaking > 1)
    active = example.reference.mask(sweep.edges[:-1][cells], sweep.people)
    contested: dict[tuple[int, ...], float] = defaultdict(float)
    for row, seconds in zip(active, sweep.seconds[cells].tolist(), strict=True):
        contested[tuple(row.nonzero()[0].tolist())] += seconds
    found = _share_out(spoken, contested)
    scores = [2 * c / (r + c) for r, c in zip(spoken, found, strict=True) if r]
    return sum(spoken), count_detection(sweep, at_least=1).reference, scores


def _share_out(spoken: list[float], contested: dict[tuple[int, ...], float]) -> list[float]:
    """Each person's correct seconds c once overlaps are shared out for the best mean F.

    F = 2c / (r + c) is concave in c, so time moves between pairs until its slopes are level.
    """
    shares = [dict.fromkeys(people, time / len(people)) for people, time in contested.items()]
    found = list(spoken)
    for share, time in zip(shares, contested.values(), strict=True):
        for person, part in share.items():
            found[person] -= time - part
    moved = math.inf
    while moved > 1e-7:
        moved = 0.0
        for share in shares:
            for a, b in combinations(share, 2):
                root_a, root_b = math.sqrt(spoken[a]), math.sqrt(spoken[b])
                level = root_a * (spoken[b] + found[b]) - root_b * (spoken[a] + found[a])
                step = min(max(level / (root_a + root_b), -share[a]), share[b])
                share[a], found[a] = share[a] + step, found[a] + step
                share[b], found[b] = share[b] - step, found[b] - step
                moved = max(moved, abs(step))
    return found
