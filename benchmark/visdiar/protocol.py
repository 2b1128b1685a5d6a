"""A named, versioned task: recordings, folds, scored regions and how they are scored."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Bools, Regions
from .errors import some
from .papers import Paper
from .recording import Recording, Told
from .settings import RankingMetric, Settings
from .turns import Turns


@dataclass(frozen=True, eq=False)
class Example:
    """A recording with its reference."""

    recording: Recording
    reference: Turns
    scored: Regions
    """Where the reference is complete: sorted and disjoint. Train nowhere else."""
    group: str
    """Who takes part. A group is never on both sides of a fold."""
    meeting: str
    """The session that this is a window of. Statistics resample whole meetings."""
    identities: frozenset[str] = frozenset()
    """Names that mean the same people in every dataset, such as AMI's global names."""
    gaze: Mapping[str, Turns] = field(default_factory=dict)
    """Gaze labels by person, to train on. They are no input: see `Person.gaze` for that."""
    covered: Turns | None = None
    """When each person is labelled, if that differs. Nobody is scored outside their own turns."""
    unseen: frozenset[str] = frozenset()
    """The people of an open recording's reference who are never in the picture."""

    @property
    def id(self) -> str:
        return self.recording.id

    def is_scored(self, times: ArrayLike) -> Bools:
        """Whether each time lies in a scored region."""
        inside: Bools = np.searchsorted(self.scored.ravel(), times, "right") % 2 == 1
        return inside

    def last_scored_turn(self) -> float:
        """When the last turn inside the scored regions ends."""
        parts = (self.reference.crop(start, end) for start, end in self.scored)
        return max((float(part.ends.max()) for part in parts if len(part)), default=0.0)

    def end(self) -> float:
        """When the recording ends. If only its media could tell, when scoring does."""
        if np.isfinite(self.recording.end):
            return self.recording.end
        return float(max([self.last_scored_turn(), *self.scored[np.isfinite(self.scored)]]))

    def without_media(self) -> Recording:
        """The recording with no inputs, and a finite end."""
        return self.recording.only(()).ending([self.end()])


@dataclass(frozen=True, eq=False)
class Fold:
    """Systems learn from `train` and are scored on `test`; thresholds on scores come from `dev`."""

    name: str
    train: tuple[Example, ...]
    test: tuple[Example, ...]
    dev: tuple[Example, ...] = ()


def leave_one_group_out(examples: Sequence[Example], most: int = 72) -> tuple[Fold, ...]:
    """One fold per group, which trains on all the others.

    Above `most` groups there are ten folds. Whole groups are dealt out to them, largest first, so
    the folds do not depend on the order of the examples.
    """
    sizes = Counter(each.group for each in examples)
    folds = {group: group for group in sizes}
    if len(sizes) > most:
        dealt = sorted(sizes, key=lambda group: (-sizes[group], group))
        folds = {group: f"fold {i % 10 + 1}" for i, group in enumerate(dealt)}
    return tuple(
        Fold(
            name,
            train=tuple(each for each in examples if folds[each.group] != name),
            test=tuple(each for each in examples if folds[each.group] == name),
        )
        for name in dict.fromkeys(folds.values())
    )


@dataclass(frozen=True)
class Download:
    """A file of a corpus, and where it belongs."""

    url: str
    path: Path
    sha256: str | None = None
    size: int | None = None
    mirrored: str = ""
    """Its path under a mirror."""
    unzip: bool = False
    """Whether `path` is the folder that the archive unpacks to."""
    licence: str = ""
    """Of a model. A corpus's licence is its protocol's."""


class Source:
    """Where a protocol's media comes from. This one expects it to be on disk."""

    def makers(self, files: Iterable[Path]) -> Sequence[Callable[[], None]]:
        """Picklable jobs that make those of these missing files that can be made offline."""
        return ()

    def downloads(self, files: Iterable[Path]) -> Sequence[Download]:
        """Where these files can be downloaded."""
        return ()

    def advice(self, missing: Sequence[Path]) -> str:
        """What to tell a user who lacks these files."""
        return f"Missing media: {some(missing)}. Put the files there, or correct their paths."


@dataclass(frozen=True, eq=False)
class Protocol:
    """What a function registered under `visdiar.datasets` returns, given the data search path."""

    name: str
    folds: tuple[Fold, ...]
    version: int = 1
    settings: Settings = field(default_factory=Settings)
    metric: RankingMetric = "der"
    """The figure that ranks."""
    description: str = ""
    licence: str = ""
    caveat: str = ""
    """Said wherever the protocol's figures show, such as that its data is synthetic."""
    synthetic: bool = False
    restricted: bool = True
    """Whether its reference must stay out of a published site."""
    short_media: bool = False
    """Whether some of its media is known to end before the reference does."""
    variant: str = ""
    """How its inputs were degraded, if at all. Part of the signature."""
    paper: Paper | None = None
    source: Source = field(default_factory=Source)
    unlabelled: tuple[Recording, ...] = ()
    """Recordings without a reference: neither trained on nor scored."""
    manifest: Path | None = None
    """Where it was read from, if it is not registered."""
    told: Told | None = None
    """What systems are told unless a run says otherwise. None: all that the recordings hold."""

    @property
    def tests(self) -> tuple[Example, ...]:
        """Every example that is scored."""
        return tuple(example for fold in self.folds for example in fold.test)

    def testing(self, ids: Collection[str]) -> Self:
        """With only these recordings scored. If any is left out, the signature changes."""
        ids = set(ids)
        folds = (replace(f, test=tuple(e for e in f.test if e.id in ids)) for f in self.folds)
        return replace(self, folds=tuple(fold for fold in folds if fold.test))

    @property
    def examples(self) -> tuple[Example, ...]:
        """Every example, once."""
        every = (each for fold in self.folds for each in (*fold.train, *fold.dev, *fold.test))
        return tuple({each.id: each for each in every}.values())
