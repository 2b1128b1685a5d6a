"""Drop-in subclasses of pyannote.metrics' classes, over the shared sweep.

Constructors, calls, accumulation and reports are pyannote's, so `collar` is here the **whole**
width, twice `--collar`. Every class also takes `collar`, `skip_overlap` and `speech_only`, and
scores `Turns` as well as `Annotation`s, inside a `Timeline`, a `Segment` or an array (n, 2).
"""

# mypy: allow-subclassing-any

from typing import Any

import numpy as np
from pyannote.core import Annotation, Segment, Timeline
from pyannote.metrics import base, detection, diarization, identification

from ..arrays import Regions
from ..settings import Settings
from ..turns import Turns
from .counting import count_covered, count_detection, count_errors, count_people, count_pure
from .definitions import jaccard_fraction, mean_f_fraction, miscount
from .sweep import Sweep
from .tally import Detection, Errors

Details = dict[str, float]
_CORRECT = "relevant retrieved"


class _Swept:
    """Replaces the per-recording step; a subclass reads its components off the sweep."""

    collar: float
    skip_overlap: bool
    _options_per_call = False
    """Whether the parent heeds `collar` and `skip_overlap` in a call. Most ignore them there."""

    def __init__(self, *args: Any, speech_only: bool = False, **kwargs: Any) -> None:
        # For the classes whose own constructor ignores these.
        self.collar = kwargs.get("collar", 0.0)
        self.skip_overlap = kwargs.get("skip_overlap", False)
        self.speech_only = speech_only
        super().__init__(*args, **kwargs)

    def compute_components(
        self,
        reference: Turns | Annotation,
        hypothesis: Turns | Annotation,
        uem: Timeline | Segment | Regions | None = None,
        collar: float | None = None,
        skip_overlap: bool | None = None,
        **_: object,
    ) -> Details:
        if not self._options_per_call:
            collar = skip_overlap = None
        settings = Settings(
            (self.collar if collar is None else collar) / 2,
            self.skip_overlap if skip_overlap is None else skip_overlap,
            self.speech_only,
        )
        if isinstance(uem, Segment):
            uem = Timeline([uem])
        if isinstance(uem, Timeline):
            uem = np.array([(segment.start, segment.end) for segment in uem])
        return self._components(Sweep(_turns(reference), _turns(hypothesis), uem, settings))

    def _components(self, sweep: Sweep) -> Details:
        raise NotImplementedError


class DiarizationErrorRate(_Swept, diarization.DiarizationErrorRate):
    """Miss, false alarm and confusion under the best one-to-one mapping."""

    def _components(self, sweep: Sweep) -> Details:
        return _error_components(count_errors(sweep, sweep.partners()))


class IdentificationErrorRate(_Swept, identification.IdentificationErrorRate):
    """Miss, false alarm and confusion when labels must equal names."""

    _options_per_call = True

    def _components(self, sweep: Sweep) -> Details:
        return _error_components(count_errors(sweep, sweep.partners(named=True)))


class JaccardErrorRate(_Swept, diarization.JaccardErrorRate):
    """One minus intersection over union, averaged over the reference's people."""

    def _components(self, sweep: Sweep) -> Details:
        mapping = sweep.partners()
        error, count = jaccard_fraction(count_people(sweep, mapping, mapping))
        return {"speaker count": float(count), "speaker error": float(error)}


class IdentificationPrecision(_Swept, identification.IdentificationPrecision):
    """The share of the output's time that bears the right name."""

    def _components(self, sweep: Sweep) -> Details:
        found = _by_name(sweep)
        return {"# retrieved": found["retrieved"], "# relevant retrieved": found[_CORRECT]}


class IdentificationRecall(_Swept, identification.IdentificationRecall):
    """The share of the reference's time that was given the right name."""

    def _components(self, sweep: Sweep) -> Details:
        found = _by_name(sweep)
        return {"# relevant": found["relevant"], "# relevant retrieved": found[_CORRECT]}


class DetectionPrecisionRecallFMeasure(_Swept, detection.DetectionPrecisionRecallFMeasure):
    """Speech detection: anyone active, whoever it is."""

    def _components(self, sweep: Sweep) -> Details:
        return _detection_components(count_detection(sweep, at_least=1))


class OverlapPrecisionRecallFMeasure(DetectionPrecisionRecallFMeasure):
    """Overlap detection: two or more active."""

    def _components(self, sweep: Sweep) -> Details:
        return _detection_components(count_detection(sweep, at_least=2))


class IdentificationFMeasure(DetectionPrecisionRecallFMeasure):
    """The harmonic mean of identification precision and recall, pooled over people."""

    def _components(self, sweep: Sweep) -> Details:
        return _by_name(sweep)


class IdentificationMeanFMeasure(_Swept, base.BaseMetric):
    """F by name, averaged over each recording's people."""

    @classmethod
    def metric_name(cls) -> str:
        return "mean F"

    @classmethod
    def metric_components(cls) -> list[str]:
        return ["summed F", "people"]

    def compute_metric(self, components: Details) -> float:
        return components["summed F"] / components["people"] if components["people"] else 1.0

    def _components(self, sweep: Sweep) -> Details:
        partners = sweep.partners(named=True)
        summed, count = mean_f_fraction(count_people(sweep, partners, partners))
        return {"summed F": float(summed), "people": float(count)}


class DiarizationPurity(_Swept, diarization.DiarizationPurity):
    """Unlike its parent, it looks only inside the scored region."""

    def _components(self, sweep: Sweep) -> Details:
        return {"total": sum(sweep.totals(sweep.output), 0.0), "correct": count_pure(sweep)}


class DiarizationCoverage(_Swept, diarization.DiarizationCoverage):
    """Unlike its parent, it looks only inside the scored region."""

    def _components(self, sweep: Sweep) -> Details:
        return {"total": sum(sweep.totals(sweep.reference), 0.0), "correct": count_covered(sweep)}


class DiarizationSpeakerCountError(_Swept, diarization.DiarizationSpeakerCountError):
    """How far the number of labels is from the number of people."""

    def _components(self, sweep: Sweep) -> Details:
        return {"error": float(miscount(count_people(sweep, {}, {}))), "files": 1.0}


def _turns(turns: Turns | Annotation) -> Turns:
    return turns if isinstance(turns, Turns) else Turns.from_annotation(turns)


def _error_components(errors: Errors) -> Details:
    return {
        "total": errors.reference,
        "correct": max(errors.reference - errors.miss - errors.confusion, 0.0),
        "missed detection": errors.miss,
        "false alarm": errors.false_alarm,
        "confusion": errors.confusion,
    }


def _detection_components(found: Detection) -> Details:
    return {"retrieved": found.output, "relevant": found.reference, _CORRECT: found.correct}


def _by_name(sweep: Sweep) -> Details:
    spoken, claimed = (sum(sweep.totals(spans), 0.0) for spans in (sweep.reference, sweep.output))
    correct = sum(map(sweep.together.item, sweep.partners(named=True).items()), 0.0)
    return _detection_components(Detection(spoken, claimed, min(correct, spoken, claimed)))
