"""The table of metrics.

Every metric is a sum over recordings divided by another such sum. Pooling and resampling therefore
need nothing but each recording's numerator and denominator.
"""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from ..settings import Settings
from .tally import PersonTally, Tally, percent

Fraction: TypeAlias = tuple[float, float]


@dataclass(frozen=True)
class Metric:
    """One row of `METRICS`."""

    heading: str
    meaning: str
    fraction: Callable[[Tally], Fraction]
    """One recording's numerator and denominator. The numerator is NaN where it is undefined."""
    lower_is_better: bool = False
    bounded: bool = True
    """Whether it stays at or below 100."""
    needs_names: bool = False
    """Whether it ranks only systems that name people."""
    fitted_by: str = ""
    """The metric that thresholds are fitted for, if this one does not depend on them."""
    resampled: Callable[[Tally], Fraction] | None = None
    """What statistics take in place of `fraction`, if recordings change each other's parts."""

    def pooled(self, tallies: Iterable[Tally], resampled: bool = False) -> Fraction:
        """The numerator and the denominator, summed over recordings."""
        fractions = list(map((resampled and self.resampled) or self.fraction, tallies))
        return math.fsum(each[0] for each in fractions), math.fsum(each[1] for each in fractions)


def jaccard_fraction(people: Iterable[PersonTally]) -> Fraction:
    errors = [each.jaccard_error for each in people if each.jaccard_error is not None]
    return sum(errors), len(errors)


def mean_f_fraction(people: Iterable[PersonTally]) -> Fraction:
    scores = [part / whole for part, whole in (each.f_fraction for each in people) if whole]
    return sum(scores), len(scores)


def miscount(people: Iterable[PersonTally]) -> int:
    """How far the number of labels is from the number of people."""
    return abs(sum((each.label is not None) - bool(each.reference) for each in people))


def _ier(t: Tally) -> Fraction:
    return t.miss + t.false_alarm + (math.nan if t.misnamed is None else t.misnamed), t.reference


def _ap(tally: Tally, influence: bool = False) -> Fraction:
    if (found := tally.retrieval) is None:
        return math.nan, 0.0
    return found.precise + influence * found.influence, found.active


def _error(
    heading: str, meaning: str, fraction: Callable[[Tally], Fraction], bounded: bool = True
) -> Metric:
    return Metric(heading, meaning, fraction, lower_is_better=True, bounded=bounded)


METRICS: Mapping[str, Metric] = {
    "der": _error(
        "DER",
        "diarization error rate",
        lambda t: (t.miss + t.false_alarm + t.confusion, t.reference),
        bounded=False,
    ),
    "miss": _error("Miss", "missed time", lambda t: (t.miss, t.reference)),
    "false_alarm": _error(
        "FA", "false alarm", lambda t: (t.false_alarm, t.reference), bounded=False
    ),
    "confusion": _error("Conf.", "confusion", lambda t: (t.confusion, t.reference)),
    "jer": _error("JER", "Jaccard error rate", lambda t: jaccard_fraction(t.people)),
    "ier": _error("IER", "identification error rate, which goes by name", _ier, bounded=False),
    "precision": Metric("P", "precision", lambda t: (t.correct, t.output)),
    "recall": Metric("R", "recall", lambda t: (t.correct, t.reference)),
    "f": Metric(
        "F",
        "harmonic mean of pooled precision and recall",
        lambda t: (2 * t.correct, t.reference + t.output),
        needs_names=True,
    ),
    "mean_f": Metric(
        "Mean F",
        "F averaged over people and recordings",
        lambda t: mean_f_fraction(t.people),
        needs_names=True,
    ),
    "ap": Metric(
        "AP",
        "average precision, with the scores of all recordings in one ranking",
        _ap,
        fitted_by="f",
        resampled=lambda t: _ap(t, influence=True),
    ),
    "speech_f": Metric("Speech F", "F of finding anyone active", lambda t: t.speech.f_fraction),
    "overlap_f": Metric("Overlap F", "F of finding overlap", lambda t: t.overlap.f_fraction),
    "purity": Metric("Purity", "a label's time with its main person", lambda t: (t.pure, t.output)),
    "coverage": Metric(
        "Coverage", "a person's time with their main label", lambda t: (t.covered, t.reference)
    ),
    "count_error": _error(
        "Count error",
        "how far the number of labels is from the number of people",
        lambda t: (miscount(t.people) / 100, 1),  # In people, not in percent.
        bounded=False,
    ),
}


def heading(metric: str, settings: Settings) -> str:
    """A metric's heading. Where the scorers' JERs lie far apart, it says whose this one is."""
    dscore = settings.scorer == "dscore"
    if metric == "jer" and (dscore or settings.collar or settings.skip_overlap):
        return f"JER ({'dscore' if dscore else 'pyannote'})"
    return METRICS[metric].heading


def rates(tallies: Iterable[Tally]) -> dict[str, float | None]:
    """Every rate, pooled over recordings, in percent; None where it is undefined."""
    tallies = list(tallies)
    found = {key: percent(*metric.pooled(tallies)) for key, metric in METRICS.items()}
    return found | {"reference_seconds": math.fsum(each.reference for each in tallies)}
