"""The settings that change a score."""

import math
from dataclasses import dataclass

from .errors import InputError


@dataclass(frozen=True)
class Settings:
    """Which time is left out of scoring."""

    collar: float = 0.0
    """Seconds on each side of every reference boundary, as in NIST's scorer."""
    skip_overlap: bool = False
    speech_only: bool = False
    """Score only where the reference has someone active."""

    def __post_init__(self) -> None:
        if not (math.isfinite(self.collar) and self.collar >= 0):
            raise InputError(f"The collar must be 0 or more seconds, not {self.collar}.")
