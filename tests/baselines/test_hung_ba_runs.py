"""Hung and Ba's systems from pixels and from real gaze, through the runner."""

import json
from dataclasses import replace

import pytest

from visdiar import Unsupported, load_protocol
from visdiar.running import configure, plan, ready


def test_removing_any_of_full_s_terms_changes_its_output_on_the_demo():
    protocol, outputs = load_protocol("demo/meeting"), {}
    for off in ({}, {"motion": "false"}, {"gaze": "false"}, {"slides": "false"}):
        system = configure("full", off)
        inputs = plan(system, protocol).inputs
        recordings = ready(protocol, [e.recording.only(inputs) for e in protocol.tests], jobs=1)
        examples = [
            replace(e, recording=r) for e, r in zip(protocol.tests, recordings, strict=True)
        ]
        system.fit(examples[:3])
        outputs[system.evidence(recordings[-1])] = [system.predict(r) for r in recordings[3:]]
    complete = outputs.pop("maxhh, head pose and slides")
    assert list(outputs) == ["head pose and slides", "maxhh and slides", "maxhh and head pose"]
    assert all(reduced != complete for reduced in outputs.values())


@pytest.mark.parametrize(
    ("system", "parameters", "offered", "used"),
    [
        ("hmm", {}, "video side screen audio", "side"),
        ("thres", {}, "video audio", "video"),
        ("highsus", {"feature": "mei"}, "video side", "video"),
        ("full", {}, "video side screen audio headsets", "side screen"),
        ("full", {"feature": "closehead"}, "video side", "video side"),
        ("full", {"gaze": False, "slides": False}, "video gaze screen", "video"),
        ("full", {}, "gaze audio", "gaze"),
    ],
)
def test_each_reads_only_what_its_parameters_need(system, parameters, offered, used):
    assert configure(system, parameters).uses(frozenset(offered.split())) == set(used.split())


@pytest.mark.parametrize(
    ("system", "parameters", "offered", "why"),
    [
        ("hmm", {"feature": "hands"}, "video", "needs side views"),
        ("highsus", {}, "gaze", "no video"),
        ("full", {}, "screen audio", "no video and no given gaze"),
        ("full", {"motion": False, "gaze": False}, "video screen", "switched on"),
    ],
)
def test_lacking_inputs_are_named(system, parameters, offered, why):
    with pytest.raises(Unsupported, match=why):
        configure(system, parameters).uses(frozenset(offered.split()))


def test_full_keeps_its_published_score_on_real_gaze(bench, real_data):
    done = bench("run", "-s", "full", "-d", "ami/gaze", "--data", real_data, "--json", "-j", 1)
    result = json.loads(done.stdout)
    assert len(result["recordings"]) == 14 and result["evidence"] == "given gaze only"
    assert round(result["total"]["f"], 1) == 65.2
