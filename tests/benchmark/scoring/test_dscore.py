"""dscore's numbers: against its own output, and against its definitions worked out by frame."""

import json

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from random_turns import random_case
from visdiar import Settings, Turns
from visdiar.formats import read_turns, read_uem
from visdiar.scoring import heading, rates, tally_recording


def test_published_outputs_get_dscores_figures(real_data):
    setup = real_data / "ami/diarization-setup"
    reference, uem = read_turns(setup / "only_words/rttms/test"), read_uem(setup / "uems/test")
    for name, cases in json.loads((real_data / "outputs/expected-dscore.json").read_text()).items():
        output = read_turns(real_data / f"outputs/{name}.rttm")
        for collar, expected in cases.items():
            settings = Settings(float(collar), scorer="dscore")
            found = rates(
                tally_recording(reference[id], output[id], uem[id], settings, named=False)
                for id in uem
            )
            assert {key: found[key] for key in expected} == pytest.approx(expected, abs=1e-3)


def by_frame(reference, output, regions, settings):
    """DER and JER of turns whose boundaries lie halfway between frames."""
    times = np.arange(6000) / 100
    inside = np.searchsorted(regions.ravel(), times, "right") % 2 == 1
    truth, claims = (
        1 * each.mask(times, each.people) * inside[:, None] for each in (reference, output)
    )
    truth = truth[:, truth.any(axis=0)]
    both = truth.T @ claims
    jaccard = both / np.maximum(truth.sum(axis=0)[:, None] + claims.sum(axis=0) - both, 1)
    jer = 1 - jaccard[linear_sum_assignment(jaccard, maximize=True)].sum() / truth.shape[1]

    scored = inside & ((truth.sum(axis=1) < 2) | (not settings.skip_overlap))
    for start, end, _ in (turn for region in regions for turn in reference.crop(*region)):
        scored &= np.minimum(abs(times - start), abs(times - end)) > settings.collar
    people, labels = linear_sum_assignment(both, maximize=True)
    truth, claims = truth[scored], claims[scored]
    wanted = np.maximum(truth.sum(axis=1), claims.sum(axis=1)).sum()
    errors = wanted - (truth[:, people] * claims[:, labels]).sum()
    return {"der": 100 * errors / truth.sum() if truth.any() else None, "jer": 100 * jer}


def test_random_cases_follow_its_definitions():
    compared = differing = 0
    for seed in range(0, 450, 3):
        *turns, regions, settings = random_case(seed)
        turns = [
            Turns(
                (round(a, 2) + 0.005, round(b, 2) + 0.005, name) for a, b, name in each.crop(0, 50)
            )
            for each in turns
        ]
        # dscore drops a last, partial frame from JER alone, so the last region is an empty one.
        regions = np.vstack((np.minimum(regions, 55), [58, 59])) + 0.005
        if any(len(turns[0].crop(*region)) for region in regions):
            own = Settings(settings.collar, settings.skip_overlap, scorer="dscore")
            found = rates([tally_recording(*turns, regions, own, named=False)])
            expected = by_frame(*turns, regions, own)
            assert {key: found[key] for key in expected} == pytest.approx(expected), seed
            own = Settings(settings.collar, settings.skip_overlap)
            default = rates([tally_recording(*turns, regions, own, named=False)])
            compared += 1
            differing += default["der"] != pytest.approx(found["der"])
    assert compared > 100 and differing > 10


def test_a_recording_without_reference_speech_is_passed_over():
    found = tally_recording(
        Turns(), Turns([(0, 5, "x")]), None, Settings(scorer="dscore"), named=False
    )
    assert found.false_alarm == 0


def test_a_jer_with_a_collar_says_whose_it_is():
    found = [
        heading("jer", each) for each in (Settings(), Settings(0.25), Settings(scorer="dscore"))
    ]
    assert found == ["JER", "JER (pyannote)", "JER (dscore)"]
