"""The same figures from unmodified pyannote.metrics, sharing no step with the sweep."""

from itertools import pairwise

import numpy as np
from pyannote.core import Annotation, Segment, Timeline
from pyannote.metrics import detection, diarization, identification
from scipy.optimize import linear_sum_assignment

from ..arrays import Regions
from ..scoring import Settings, Tally
from ..scoring.definitions import jaccard_fraction, miscount
from ..turns import Turns

_DETECTION = {"relevant": "reference", "retrieved": "output", "relevant retrieved": "correct"}
_TURNS = 150


def stock_figures(
    reference: Turns, output: Turns, scored: Regions, settings: Settings, *, named: bool
) -> dict[str, float]:
    """One recording's seconds, under the keys of `own_figures`.

    Absent are those that depend on a tie between mappings, and dscore's JER, which goes by frames.
    """
    truth, claims = reference.to_annotation(), output.to_annotation()
    last = max(reference.ends.max(initial=0), output.ends.max(initial=0))
    uem = Timeline([Segment(*region) for region in np.minimum(scored, last).tolist()]).support()
    if settings.speech_only:
        uem = uem.crop(truth.get_timeline().support())
    if dscore := settings.scorer == "dscore":
        # md-eval cuts turns to the regions first, and passes over a recording without speech.
        truth = truth.crop(uem)
        claims = claims.crop(uem if truth else Timeline())
    der, uncut = diarization.DiarizationErrorRate(), (truth, claims)
    options = {"collar": 2 * settings.collar, "skip_overlap": settings.skip_overlap}
    truth, claims, uem = der.uemify(truth, claims, uem=uem, returns_uem=True, **options)
    whole = Timeline([uem.extent()] if uem else [])

    # DER is the identification error under the best mapping. md-eval finds that without collars.
    basis = uncut if dscore else (truth, claims)
    mapping, tied = der.optimal_mapping(*basis), mappings_tie(*basis)
    mapped = claims.rename_labels({x: mapping.get(x, (x, "nobody")) for x in claims.labels()})
    errors = _identification_errors(truth, mapped)
    figures = {
        "reference": errors["total"],
        "miss": errors["missed detection"],
        "false alarm": errors["false alarm"],
    }
    if not (dscore and tied):
        figures |= {"confusion": errors["confusion"], "correct": errors["correct"]}
    if named:
        errors = _identification_errors(truth, claims)
        figures |= {"confusion by name": errors["confusion"], "correct": errors["correct"]}
    if not (dscore or tied):
        jer = diarization.JaccardErrorRate()(truth, claims, uem=whole, detailed=True)
        figures["summed JER"] = jer["speaker error"]
    purity = diarization.DiarizationPurity()(truth, claims, detailed=True)
    coverage = diarization.DiarizationCoverage()(truth, claims, detailed=True)
    figures |= {
        "output": purity["total"],
        "pure": purity["correct"],
        "covered": coverage["correct"],
    }
    figures["miscount"] = diarization.DiarizationSpeakerCountError()(truth, claims, uem=whole)
    overlaps = [each.get_overlap().to_annotation(generator="int") for each in (truth, claims)]
    for kind, pair in ("speech", (truth, claims)), ("overlap", overlaps):
        found = detection.DetectionPrecisionRecallFMeasure()(*pair, uem=whole, detailed=True)
        figures |= {f"{kind} {part}": found[part] for part in _DETECTION}
    return figures


def _identification_errors(truth: Annotation, claims: Annotation) -> dict[str, float]:
    """Summed over stretches of time, since pyannote's work grows with the square of the turns."""
    metric = identification.IdentificationErrorRate()
    starts = sorted({each.start for turns in (truth, claims) for each in turns.itersegments()})
    end = max(turns.get_timeline(copy=False).extent().end for turns in (truth, claims))
    for stretch in pairwise([*starts[::_TURNS], end]):
        metric(truth, claims, uem=Timeline([Segment(*stretch)]))
    return dict(metric[:])


def own_figures(tally: Tally) -> dict[str, float]:
    figures = {
        "reference": tally.reference,
        "miss": tally.miss,
        "false alarm": tally.false_alarm,
        "confusion": tally.confusion,
        "correct": tally.correct,
        "summed JER": jaccard_fraction(tally.people)[0],
        "output": tally.output,
        "pure": tally.pure,
        "covered": tally.covered,
        "miscount": miscount(tally.people),
    }
    if tally.misnamed is not None:
        figures["confusion by name"] = tally.misnamed
    for kind, found in ("speech", tally.speech), ("overlap", tally.overlap):
        figures |= {f"{kind} {part}": getattr(found, own) for part, own in _DETECTION.items()}
    return figures


def mappings_tie(reference: Annotation, output: Annotation) -> bool:
    """Whether another mapping than the best gives the same DER."""
    together = reference * output
    rows, columns = linear_sum_assignment(together, maximize=True)
    best = together[rows, columns].sum()
    for pair in zip(rows, columns, strict=True):
        barred = together.copy()
        barred[pair] = 0
        other = barred[linear_sum_assignment(barred, maximize=True)].sum()
        if together[pair] > 0 and other > best - 1e-6:
            return True
    return False
