"""The step that finds the people in a picture."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import ClassVar

from .protocol import Download
from .recording import Recording, View
from .scores import Scores
from .tracks import Crop, Track


class Finder(ABC):
    """Register a subclass under `visdiar.finders`. Its cost counts as the system's."""

    framing: ClassVar[Crop] = Crop(size=288, rate=None, side=3.2, below=0.6, steady=0.0)
    """The view of a person whom it has found, which stands in for a close-up."""

    def downloads(self) -> Iterable[Download]:
        """Its models."""
        return ()

    @abstractmethod
    def find(self, view: View, start: float, end: float) -> Sequence[Track]:
        """One track for each person in the view, in reading order.

        If `view.people` lists them, there is exactly one for each of those, in that order, and it
        is empty for someone who is never seen.
        """

    @abstractmethod
    def activity(self, recording: Recording) -> Scores:
        """Untrained evidence of who is active among people whom it has found.

        It serves only to tell which name in a training reference belongs to which face.
        """
