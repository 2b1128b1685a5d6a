"""How often intervals cover the truth, and how often the paired test errs, by simulation.

A population is the pair (A, B) of two systems' tallies on the same meetings. Each round draws a
test set from it. For false positives, each meeting's two tallies change sides at random.
"""

import os
from collections import Counter
from itertools import permutations, product
from pathlib import Path

import numpy as np

from speed.timing import Figure
from visdiar import Settings
from visdiar.formats import read_turns, read_uem
from visdiar.scoring import Detection, PersonTally, Tally, interval, paired_test, tally_recording


def tally(reference, miss, false_alarm):
    """One person's recording with these errors."""
    output, correct = reference - miss + false_alarm, reference - miss
    speech = Detection(reference, output, correct)
    person = PersonTally(reference, output, correct, "A", "A", 0.0)
    errors = reference, miss, false_alarm, 0.0
    return Tally(*errors, output, None, correct, correct, speech, Detection(0, 0, 0), (person,))


def synthetic_population(size=5000):
    """Skewed error rates around 25%, on meetings of unequal length."""
    rng = np.random.default_rng(0)
    lengths, hardness = rng.lognormal(7.4, 0.4, size), rng.lognormal(-1.45, 0.35, size)
    errors = (lengths * hardness * rng.lognormal(mean, 0.15, size) for mean in (0, 0.1))
    return [list(map(tally, lengths, each / 2, each / 2)) for each in errors]


def ami_systems(data):
    """Published systems' tallies on AMI's 16 test meetings."""
    setup = data / "ami/diarization-setup"
    reference, uem = read_turns(setup / "only_words/rttms/test"), read_uem(setup / "uems/test")
    outputs = {file.stem: read_turns(file) for file in sorted(data.glob("outputs/*.rttm"))}
    return {
        name: [
            tally_recording(reference[id], own[id], uem[id], Settings(), named=False) for id in uem
        ]
        for name, own in outputs.items()
    }


def der(errors, seconds):
    return 100 * errors.sum(axis=-1) / seconds.sum(axis=-1)


def simulate(a, b, meetings, rounds, seed=0):
    """The share of rounds, in percent, in which each event came about."""
    rng, counts = np.random.default_rng([meetings, seed]), Counter()
    errors = np.array([[t.miss + t.false_alarm + t.confusion for t in side] for side in (a, b)])
    seconds = np.array([t.reference for t in a])
    true_a, true_b = der(errors, seconds)
    for _ in range(rounds):
        drawn = rng.integers(len(a), size=meetings)
        first, second = ({str(k): [side[i]] for k, i in enumerate(drawn)} for side in (a, b))
        low, high = interval(first, "der")
        counts["interval covers"] += low <= true_a <= high
        low, high = paired_test(first, second, "der").interval
        counts["interval of a difference covers"] += low <= true_a - true_b <= high
        for id in first:
            if rng.random() < 0.5:
                first[id], second[id] = second[id], first[id]
        counts["test's false positives"] += paired_test(first, second, "der").p_value <= 0.05
    return {event: 100 * count / rounds for event, count in counts.items()}


def figures():
    populations = {"synthetic": [synthetic_population()]}
    if data := os.environ.get("VISDIAR_TEST_DATA"):
        systems = ami_systems(Path(data))
        populations["AMI, all pairs"] = list(permutations(systems.values(), 2))
        populations["AMI, a skewed pair"] = [(systems["pyannote-3.1-headset"], systems["vbx"])]
    for (name, pairs), meetings in product(populations.items(), (7, 10, 16)):
        runs = [
            simulate(*pair, meetings, 4200 // len(pairs), seed) for seed, pair in enumerate(pairs)
        ]
        for event in runs[0]:
            share = np.mean([run[event] for run in runs])
            yield Figure(f"{name}, {meetings} meetings: {event}", share, "%")
