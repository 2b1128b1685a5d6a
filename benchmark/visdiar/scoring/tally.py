"""What scoring counts in one recording."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Errors:
    """Scored seconds, counted once for each active person."""

    reference: float
    miss: float
    false_alarm: float
    confusion: float


@dataclass(frozen=True)
class Detection:
    """Scored seconds in which the reference, the output and both have something."""

    reference: float
    output: float
    correct: float

    @property
    def f_fraction(self) -> tuple[float, float]:
        """The harmonic mean of precision and recall, as numerator and denominator."""
        return 2 * self.correct, self.reference + self.output


@dataclass(frozen=True)
class PersonTally(Detection):
    """A person and the output label that stands for them. Either may lack a partner."""

    name: str | None
    label: str | None
    jaccard_error: float | None
    """From 0 to 1, never by name; None without a person."""

    @property
    def rates(self) -> dict[str, float | None]:
        """Precision, recall, F and JER, in percent."""
        return {
            "precision": percent(self.correct, self.output),
            "recall": percent(self.correct, self.reference),
            "f": percent(*self.f_fraction),
            "jer": None if self.jaccard_error is None else 100 * self.jaccard_error,
        }


@dataclass(frozen=True)
class Retrieval:
    """A recording's part in an average precision, which ranks the scores of all recordings."""

    active: float
    """The reference's seconds, or under AVA's definition its frames."""
    precise: float
    """The same, each weighed by the precision at its score."""
    influence: float
    """How much its scores change `precise` in all recordings, to first order. These sum to 0."""


@dataclass(frozen=True)
class Tally(Errors):
    """One recording's seconds. `confusion` is that of DER's mapping."""

    output: float
    misnamed: float | None
    """Confusion when labels must equal names; None if the system does not name people."""
    pure: float
    """Each label's time with its most frequent person."""
    covered: float
    """Each person's time with their most frequent label."""
    speech: Detection
    """Anyone active."""
    overlap: Detection
    """Two or more active."""
    people: tuple[PersonTally, ...]
    """Paired by name if the system names people, else by DER's mapping."""
    retrieval: Retrieval | None = None
    """None without scores."""

    @property
    def correct(self) -> float:
        return sum(person.correct for person in self.people)


@dataclass(frozen=True)
class Breakdown:
    """Where a result's errors lie. They go by name if it names people, else by DER's mapping."""

    confused: dict[str, dict[str, dict[str, float]]]
    """Seconds by recording, by who was active, and by whom the system took them for."""
    by_length: dict[str, Errors]
    """By the length of the reference turn. False alarms belong to no turn."""
    by_overlap: dict[str, Errors]
    """By the number of people active in the reference."""


def percent(part: float, whole: float) -> float | None:
    """The share in percent, or None where it is undefined."""
    return 100 * (part / whole) if whole > 0 and not math.isnan(part) else None
