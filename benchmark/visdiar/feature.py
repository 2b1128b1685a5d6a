"""Frame-by-frame features, which the runner decodes once for and caches."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Pixels
from .errors import InputError

if TYPE_CHECKING:
    from .media.frame import Frame

GAP = 3.5
"""Usual steps. Between crops further apart than this, the face was lost."""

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


@dataclass(frozen=True)
class FaceFeature(Feature):
    """Subclass as a frozen dataclass with `rows`, and extract it from `person.face(crop)`."""

    colour: ClassVar[bool] = False
    chunk: ClassVar[int] = 500
    """The most new crops in one call of `rows`, which keeps memory flat."""
    context: ClassVar[int] = 0
    """Crops that a row depends on, to each side. Chunks overlap so that no row lacks them."""

    @abstractmethod
    def rows(self, faces: Pixels) -> ArrayLike:
        """A row for each of these consecutive crops: grey (n, size, size), or BGR if `colour`.

        They never span a gap in the track, so n can be as low as 1.
        """

    def extractor(self) -> Extractor:
        return _Chunks(self)


class _Chunks:
    def __init__(self, feature: FaceFeature) -> None:
        self._feature = feature
        self._times: list[float] = []
        self._faces: list[Pixels] = []
        self._steps: deque[float] = deque(maxlen=1000)
        self._done = 0
        """How many of the crops held are only context, since their rows have been given."""

    def __call__(self, frame: "Frame") -> Series | None:
        feature = self._feature
        if self._times:
            self._steps.append(frame.time - self._times[-1])
        self._times.append(frame.time)
        self._faces.append(frame.bgr() if feature.colour else frame.grey())
        # The last crop waits, so that the step after a chunk is known too.
        if len(self._times) <= self._done + feature.chunk + feature.context:
            return None
        return self._give(self._done + feature.chunk)

    def finish(self) -> Series | None:
        """The rows still owed."""
        return self._give(len(self._times)) if len(self._times) > self._done else None

    def _give(self, stop: int) -> Series:
        """The rows up to `stop`. Of the crops before it, only the context is kept."""
        times, context = np.array(self._times), self._feature.context
        usual = np.quantile(self._steps or [0], 0.5, method="lower")
        gaps = np.flatnonzero(np.diff(times) > GAP * usual) + 1
        values = []
        for run in np.split(np.arange(len(times))[: stop + context], gaps):
            if (new := (run >= self._done) & (run < stop)).any():
                values.append(self._rows(np.stack(self._faces[run[0] : run[-1] + 1]))[new])
        given = Series(times[self._done : stop], np.concatenate(values))
        self._done = min(stop, context)
        del self._times[: stop - self._done], self._faces[: stop - self._done]
        return given

    def _rows(self, faces: Pixels) -> Floats:
        values = np.atleast_1d(np.asarray(self._feature.rows(faces), np.float32))
        if len(values) != len(faces):
            raise InputError(
                f"{type(self._feature).__name__}.rows gave {len(values)} rows for {len(faces)} "
                "crops. It must give one row for each."
            )
        return values.reshape(len(values), -1)
