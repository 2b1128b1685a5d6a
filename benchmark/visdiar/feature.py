"""Frame-by-frame features, which the runner decodes once for and caches."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats

if TYPE_CHECKING:
    from .media.frame import Frame

Extractor: TypeAlias = Callable[["Frame"], "ArrayLike | Series | None"]
"""Takes each frame in turn and returns a fresh row of numbers, or None to record nothing.

One that works in batches returns a `Series` of earlier frames, and the last from its `finish()`.
"""


@dataclass(frozen=True)
class Feature(ABC):
    """Subclass as a frozen dataclass whose fields are the parameters."""

    version: ClassVar[int] = 1

    @abstractmethod
    def extractor(self) -> Extractor:
        """A new extractor, for one file or one live stream."""


@dataclass(frozen=True, eq=False)
class Series:
    """A feature over time: `times` (n,) in seconds, rising, and `values` (n, columns)."""

    times: Floats
    values: Floats

    def at(self, times: ArrayLike, hold: float = 1.0) -> Floats:
        """The latest row at each time, never a later one: shape (times, columns).

        NaN where no row lies within the last `hold` seconds, as after a camera has stopped.
        """
        times = np.asarray(times, float)
        rows = np.full((len(times), self.values.shape[1]), np.nan)
        if len(self.times):
            # Frame times and grid times that should be equal can differ by a rounding error.
            latest = self.times.searchsorted(times + 1e-6, "right") - 1
            fresh = (latest >= 0) & (times - self.times[latest] <= hold)
            rows[fresh] = self.values[latest[fresh]]
        return rows
