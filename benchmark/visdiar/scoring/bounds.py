"""Figures to read a leaderboard against: chance, and the floors that kinds of system share."""

import math
from collections import defaultdict
from itertools import combinations

import numpy as np

from ..protocol import Example, Protocol
from ..scores import Scores
from ..settings import Settings
from ..turns import Turns
from .counting import count_detection
from .definitions import rates
from .evaluation import NOBODY, tally_outputs
from .sweep import Sweep
from .tally import percent


def chance(protocol: Protocol) -> dict[str, float | None]:
    """The rates of having the best single person of each recording active throughout.

    Its average precision is that of giving everyone the same score throughout.
    """
    outputs, scores = {}, {}
    for each in protocol.tests:
        sweep = Sweep(each.reference, NOBODY, each.scored, protocol.settings)
        spoken = dict(zip(sweep.people, sweep.totals(sweep.reference), strict=True))
        best = sorted(spoken or each.recording.names, key=lambda name: -spoken.get(name, 0))[:1]
        start, end = each.recording.start, each.end()
        outputs[each.id] = Turns((start, max(start, end), name) for name in best)
        people = sorted({*each.recording.names, *(each.covered or each.reference).people})
        values = np.repeat([[0.0], [np.nan]], len(people), axis=1)
        scores[each.id] = Scores([start, max(end, start + 1e-3)], values, people)
    return rates(tally_outputs(protocol, outputs, scores, named=True)[0].values())


def video_floor(protocol: Protocol) -> dict[str, float | None]:
    """The rates of being right about everyone in view. Empty if everyone is, or nobody."""
    outputs, hidden = {each.id: each.reference for each in protocol.tests}, False
    for each in protocol.tests:
        people = () if each.recording.cameras else each.recording.people
        unseen = each.unseen | {p.name for p in people if not (p.video or p.side)}
        if unseen.intersection(each.reference.people):
            outputs[each.id] = Turns(turn for turn in each.reference if turn[2] not in unseen)
            hidden = True
    if not (hidden and any(outputs.values())):
        return {}
    return rates(tally_outputs(protocol, outputs, named=True)[0].values())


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
    sweep = Sweep(example.reference, NOBODY, example.scored, settings)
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
