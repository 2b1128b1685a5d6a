"""The sweep against stock pyannote.metrics, and under changes that must not count."""

import numpy as np
import pandas as pd
import pytest
from pyannote.core import Segment, Timeline
from pyannote.metrics import detection, diarization, identification

from random_turns import example, random_case
from visdiar import InputError, Settings, Turns
from visdiar.publishing.pyannote_check import mappings_tie, own_figures, stock_figures
from visdiar.scoring import breakdown, error_stretches, metrics, rates, tally_recording

WITH_OPTIONS = [
    diarization.DiarizationErrorRate,
    diarization.JaccardErrorRate,
    identification.IdentificationErrorRate,
    identification.IdentificationPrecision,
    identification.IdentificationRecall,
    detection.DetectionPrecisionRecallFMeasure,
]
ON_CROPPED_INPUTS = [
    diarization.DiarizationPurity,
    diarization.DiarizationCoverage,
    diarization.DiarizationSpeakerCountError,
]


def annotated(seed):
    reference, output, regions, settings = random_case(seed)
    uem = Timeline([Segment(*region) for region in regions])
    return reference.to_annotation(f"r{seed}"), output.to_annotation(), uem, settings


@pytest.mark.parametrize("stock", WITH_OPTIONS + ON_CROPPED_INPUTS, ids=lambda c: c.__name__)
def test_each_class_equals_its_parent(stock):
    compared = 0
    for seed in range(120):
        reference, output, uem, settings = annotated(seed)
        options = {"collar": 2 * settings.collar, "skip_overlap": settings.skip_overlap}
        ours = getattr(metrics, stock.__name__)(**options, speech_only=settings.speech_only)
        found = ours(reference, output, uem=uem, detailed=True)
        if settings.speech_only:
            uem = uem.crop(reference.get_timeline().support())
        cropped = stock().uemify(reference, output, uem=uem, **options)
        if stock is diarization.JaccardErrorRate and mappings_tie(*cropped):
            continue
        inputs = cropped if stock in ON_CROPPED_INPUTS else (reference, output)
        expected = stock(**options)(*inputs, uem=uem, detailed=True)
        assert isinstance(ours, stock)
        assert found == pytest.approx(expected, abs=1e-9), seed
        compared += 1
    assert compared > 90


@pytest.mark.filterwarnings("ignore:'uem' was approximated")
def test_positional_arguments_accumulation_and_reports_are_pyannotes():
    ours = metrics.IdentificationErrorRate(0.5, 2.0, 1.0, 0.3, True)
    stock = identification.IdentificationErrorRate(0.5, 2.0, 1.0, 0.3, True)
    for seed in range(8):
        reference, output, _, _ = annotated(seed)
        override = {"collar": 1.0} if seed % 2 else {}
        expected = stock(reference, output, **override)
        assert ours(reference, output, **override) == pytest.approx(expected)
    assert abs(ours) == pytest.approx(abs(stock))
    assert ours[:] == pytest.approx(stock[:])
    pd.testing.assert_frame_equal(ours.report(), stock.report())


@pytest.mark.parametrize("named", [False, True])
def test_tallies_equal_stock_pyannote(named):
    for seed in range(200, 280):
        case = random_case(seed)
        ours = own_figures(tally_recording(*case, named=named))
        stock = stock_figures(*case, named=named)
        assert {key: ours[key] for key in stock} == pytest.approx(stock, abs=1e-9), seed


def test_classes_that_pyannote_lacks():
    reference = Turns([(0, 10, "A"), (8, 12, "B"), (20, 22, "C")])
    output = Turns([(0, 9, "A"), (8, 14, "B"), (30, 31, "D")])
    tally = rates([tally_recording(reference, output, None, Settings(), named=True)])
    for key, metric, expected in (
        ("f", metrics.IdentificationFMeasure, 26 / 32),
        ("mean_f", metrics.IdentificationMeanFMeasure, (18 / 19 + 8 / 10 + 0 + 0) / 4),
        ("overlap_f", metrics.OverlapPrecisionRecallFMeasure, 2 / 3),
    ):
        assert metric()(reference, output) == pytest.approx(expected)
        assert tally[key] == pytest.approx(100 * expected)


def test_names_and_line_order_do_not_count():
    for seed in range(100):
        reference, output, regions, settings = random_case(seed)
        rng = np.random.default_rng(seed)

        def shuffled(turns, rng=rng):
            names = dict(zip("ABCDxy", rng.permutation(list("pqrstu")), strict=True))
            rows = [(start, end, names[name]) for start, end, name in turns]
            return Turns(rows[i] for i in rng.permutation(len(rows)))

        before, after = (
            rates([tally_recording(*pair, regions, settings, named=False)])
            for pair in ((reference, output), (shuffled(reference), shuffled(output)))
        )
        for key in before.keys() - {"jer", "mean_f"}:  # These two follow the choice among ties.
            assert after[key] == pytest.approx(before[key], abs=1e-9), (seed, key)


def test_a_perfect_output_has_exactly_no_error():
    reference = random_case(3)[0]
    found = rates([tally_recording(reference, reference, None, Settings(), named=True)])
    assert (found["der"], found["ier"]) == (0, 0)


@pytest.mark.parametrize("named", [False, True])
def test_stretches_and_breakdowns_sum_to_the_tally(named):
    for seed in range(150):
        reference, output, regions, settings = case = random_case(seed)
        tally = tally_recording(*case, named=named)
        confusion = tally.misnamed if named else tally.confusion
        errors = [tally.miss, tally.false_alarm, confusion]
        found = error_stretches(*case, named=named)
        kinds = found.miss, found.false_alarm, found.confusion
        assert [(k[:, 1] - k[:, 0]) @ k[:, 2] for k in kinds] == pytest.approx(errors, abs=1e-9)

        each = example("r", reference, scored=regions)
        parts = breakdown([each], {"r": output}, settings, named=named)
        by_overlap, by_length = (
            np.sum([list(vars(row).values()) for row in table.values()], axis=0)
            for table in (parts.by_overlap, parts.by_length)
        )
        assert by_overlap == pytest.approx([tally.reference, *errors], abs=1e-9)
        assert by_length == pytest.approx([tally.reference, tally.miss, 0, confusion], abs=1e-9)
        confused = [seconds for row in parts.confused["r"].values() for seconds in row.values()]
        assert sum(confused) == pytest.approx(confusion, abs=1e-9)


def test_errors_are_placed_where_they_happen():
    reference = Turns([(0, 12, "A"), (12, 20, "B"), (21, 21.5, "B")])
    output = Turns([(0, 14, "x"), (14, 20, "y"), (25, 26, "z")])
    found = error_stretches(reference, output, None, Settings(), named=False)
    assert found.mapping == {"x": "A", "y": "B"}
    assert found.confusion.tolist() == [[12, 14, 1]]
    assert found.miss.tolist() == [[21, 21.5, 1]]
    parts = breakdown([example("r", reference)], {"r": output}, Settings(), named=False)
    assert parts.confused == {"r": {"B": {"A": 2}}}
    assert (parts.by_length["under 1 s"].miss, parts.by_length["3 to 10 s"].confusion) == (0.5, 2)
    assert parts.by_overlap["nobody"].false_alarm == 1


def test_a_label_for_every_turn_on_both_sides_is_refused():
    turns = Turns((i, i + 1, str(i)) for i in range(8000))
    with pytest.raises(InputError, match="the limit is 50,000,000"):
        tally_recording(turns, turns, None, Settings(), named=False)


@pytest.mark.parametrize("stock", WITH_OPTIONS[1:], ids=lambda c: c.__name__)
def test_a_call_takes_a_segment_and_heeds_the_options_that_its_parent_does(stock):
    reference = Turns([(0, 10, "A"), (8, 20, "B")]).to_annotation()
    output = Turns([(1, 12, "A"), (12, 22, "B")]).to_annotation()
    options = {"uem": Segment(0, 15), "collar": 1.0, "skip_overlap": True}
    found = getattr(metrics, stock.__name__)()(reference, output, **options)
    assert found == pytest.approx(stock()(reference, output, **options))
