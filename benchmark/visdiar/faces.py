"""Features that read a face's crops in batches, as a network does."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Pixels
from .feature import Extractor, Feature, Series

if TYPE_CHECKING:
    from .media.frame import Frame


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
        """A row for each of these consecutive crops: grey (n, size, size), or BGR if `colour`."""

    def extractor(self) -> Extractor:
        return _Chunks(self)


class _Chunks:
    def __init__(self, feature: FaceFeature) -> None:
        self._feature = feature
        self._times: list[float] = []
        self._faces: list[Pixels] = []
        self._done = 0
        """How many of the crops held are only context, since their rows have been given."""

    def __call__(self, frame: "Frame") -> Series | None:
        times, feature = self._times, self._feature
        step = times[-1] - times[-2] if len(times) > 1 else np.inf
        rows = self.finish() if times and frame.time - times[-1] > min(3.5 * step, 0.55) else None
        times.append(frame.time)
        self._faces.append(frame.bgr() if feature.colour else frame.grey())
        if rows is None and len(times) >= self._done + feature.chunk + feature.context:
            rows = self._rows(len(times) - feature.context)
            self._drop(max(len(times) - 2 * feature.context, 0))
            self._done = len(times) - feature.context
        return rows

    def finish(self) -> Series | None:
        """The rows still owed, at the end or where the face was lost."""
        rows = self._rows(len(self._times)) if len(self._times) > self._done else None
        self._drop(len(self._times))
        self._done = 0
        return rows

    def _rows(self, stop: int) -> Series:
        values = np.asarray(self._feature.rows(np.stack(self._faces)), np.float32)
        if len(values) != len(self._faces):
            raise ValueError(f"rows gave {len(values)} rows for {len(self._faces)} crops")
        new = slice(self._done, stop)
        return Series(np.array(self._times[new]), values.reshape(len(values), -1)[new])

    def _drop(self, count: int) -> None:
        del self._times[:count], self._faces[:count]
