"""DER against pyannote.metrics and spy-der: from memory, from files and as a process."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from pyannote.core import Segment, Timeline
from pyannote.metrics import diarization
from spyder import der as spyder

from speed.timing import Figure, side_by_side
from visdiar import Settings, Turns
from visdiar.formats import read_turns, read_uem
from visdiar.scoring import metrics, tally_recording

STOCK_SCRIPT = """
import sys
from pyannote.database.util import load_rttm, load_uem
from pyannote.metrics.diarization import DiarizationErrorRate
reference, output, uem = load_rttm(sys.argv[1]), load_rttm(sys.argv[2]), load_uem(sys.argv[3])
der = DiarizationErrorRate()
for id in uem:
    der(reference[id], output[id], uem=uem[id])
print(100 * abs(der))
"""


def der(metric, cases):
    for reference, output, uem in cases:
        metric(reference, output, uem=uem)
    return abs(metric)


def for_pyannote(cases):
    return [
        (reference.to_annotation(), output.to_annotation(), Timeline([Segment(*r) for r in uem]))
        for reference, output, uem in cases
    ]


def for_spyder(cases):
    def listed(turns):
        return [(name, start, end) for start, end, name in turns]

    columns = [
        (listed(r), listed(o), [tuple(each) for each in uem.tolist()]) for r, o, uem in cases
    ]
    return [dict(enumerate(column)) for column in zip(*columns, strict=True)]


def in_memory(what, cases, with_pyannote=True):
    lists = for_spyder(cases)
    value = der(metrics.DiarizationErrorRate(), cases)
    assert abs(value - spyder.DER(*lists)["Overall"].der) < 1e-3
    ours, theirs = side_by_side(
        lambda: der(metrics.DiarizationErrorRate(), cases), lambda: spyder.DER(*lists), rounds=7
    )
    yield ratio(f"{what}, from `Turns`, against spy-der", ours, theirs, 10)
    if with_pyannote:
        annotations, values = for_pyannote(cases), []
        [stock] = side_by_side(
            lambda: values.append(der(diarization.DiarizationErrorRate(), annotations)), rounds=1
        )
        assert abs(values[0] - value) < 1e-9
        [converting] = side_by_side(lambda: der(metrics.DiarizationErrorRate(), annotations))
        yield ratio(f"{what}, from `Turns`, against pyannote.metrics", ours, stock, 600)
        yield ratio(f"{what}, from `Annotation`s, against pyannote.metrics", converting, stock, 75)


def ratio(what, ours, theirs, at_least):
    detail = f"{1000 * ours:,.1f} ms against {1000 * theirs:,.0f} ms"
    return Figure(what, theirs / ours, at_least=at_least, detail=detail)


def flickering(count, labels=4):
    """One recording with `count` turns in the reference, and as many in the output."""
    rng = np.random.default_rng(count)

    def turns(names):
        edges = rng.exponential(2.0, (4, count // 2)).cumsum(axis=1).round(3).reshape(-1, 2)
        who = np.arange(count) * 4 // count if names == 4 else rng.integers(names, size=count)
        return Turns.from_arrays(*edges.T, who, [f"p{i}" for i in range(names)])

    return [(turns(4), turns(labels), np.array([[0.0, float(count)]]))]


def growth():
    sizes = 2_000, 20_000, 200_000
    cases = [flickering(size) for size in sizes]
    for size, case in zip(sizes, cases, strict=True):
        yield from in_memory(f"{size:,} turns in one recording", case, with_pyannote=size == 2_000)

    def every_metric(case):
        return lambda: tally_recording(*case[0], Settings(), named=False)

    jobs = map(every_metric, [*cases, flickering(20_000, labels=1_000)])
    *times, labelled = side_by_side(*jobs, rounds=15)
    for size, small, large in zip(sizes, times, times[1:], strict=False):
        detail = f"{1000 * small:.1f} to {1000 * large:.1f} ms, every metric"
        what = f"Cost of {10 * size:,} turns against {size:,}"
        yield Figure(what, large / small, at_most=13, detail=detail)
    yield Figure("Cost of 1,000 labels against 4, at 20,000 turns", labelled / times[1])


def from_files(files):
    def ours():
        reference, output, uem = read_turns(files[0]), read_turns(files[1]), read_uem(files[2])
        der(metrics.DiarizationErrorRate(), ((reference[id], output[id], uem[id]) for id in uem))

    times = side_by_side(
        ours, lambda: spyder.compute_der_from_rttm.callback(*files, verbose=False), rounds=5
    )
    yield ratio("170 meetings, reading and scoring, against spy-der", *times, 2)

    def children():
        return sum(os.times()[2:4])

    printed = {}

    def process(key, *arguments):
        return lambda: printed.update({key: subprocess.check_output([sys.executable, *arguments])})

    score = process("ours", "-m", "visdiar", "score", *files[:2], "--uem", files[2], "--json")
    [command] = side_by_side(score, clock=children)
    [script] = side_by_side(process("stock", "-c", STOCK_SCRIPT, *files), rounds=1, clock=children)
    assert abs(json.loads(printed["ours"])["total"]["der"] - float(printed["stock"])) < 1e-6
    yield ratio("170 meetings, `bench score` against a pyannote script", command, script, 15)


def dscore(cases):
    def scorer(name):
        settings = Settings(0.25, scorer=name)
        return lambda: [tally_recording(*case, settings, named=False) for case in cases]

    default, theirs = side_by_side(scorer("pyannote"), scorer("dscore"), rounds=15)
    detail = f"{1000 * theirs:.1f} ms against {1000 * default:.1f} ms"
    what = "AMI test set: cost of dscore's numbers against the default"
    yield Figure(what, theirs / default, at_most=2, detail=detail)


def figures():
    data = Path(os.environ["VISDIAR_TEST_DATA"])
    setup = data / "ami/diarization-setup"
    reference, uem = read_turns(setup / "only_words/rttms"), read_uem(setup / "uems")
    for what, output in (
        ("AMI test set", read_turns(data / "outputs/pyannote-3.1-headset.rttm")),
        ("170 meetings", read_turns(setup / "word_and_vocalsounds/rttms")),
    ):
        yield from in_memory(what, [(reference[id], output[id], uem[id]) for id in output])
    output = read_turns(data / "outputs/vbx-overlap.rttm")
    yield from dscore([(reference[id], output[id], uem[id]) for id in output])
    yield from growth()
    with tempfile.TemporaryDirectory() as folder:
        parts = {"ref.rttm": "only_words", "hyp.rttm": "word_and_vocalsounds", "all.uem": "uems"}
        files = [Path(folder, name) for name in parts]
        for file in files:
            found = sorted((setup / parts[file.name]).rglob(f"[A-Z]*{file.suffix}"))
            file.write_bytes(b"".join(each.read_bytes() for each in found))
        yield from from_files(files)
