"""The settings that change a score."""

import math
from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

from .errors import InputError, unknown

RankingMetric: TypeAlias = Literal["der", "f", "mean_f", "ap"]
"""The keys of `visdiar.scoring.METRICS` that can rank a protocol."""

Scorer: TypeAlias = Literal["pyannote", "dscore", "ava"]
"""Whose numbers to give. dscore has its own DER and JER, and AVA its own average precision."""


@dataclass(frozen=True)
class Settings:
    """Which time is left out of scoring, and whose definitions hold."""

    collar: float = 0.0
    """Seconds on each side of every reference boundary, as in NIST's scorer."""
    skip_overlap: bool = False
    speech_only: bool = False
    """Score only where the reference has someone active."""
    scorer: Scorer = "pyannote"

    def __post_init__(self) -> None:
        if not (math.isfinite(self.collar) and self.collar >= 0):
            raise InputError(f"The collar must be 0 or more seconds, not {self.collar}.")
        if self.scorer not in get_args(Scorer):
            raise unknown("scorer", self.scorer, get_args(Scorer))
