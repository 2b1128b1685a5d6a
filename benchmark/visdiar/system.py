"""The classes that a diarization system and a finder of people extend."""

import dataclasses
import inspect
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Literal, dataclass_transform

from .errors import Unsupported
from .feature import Feature
from .inputs.kinds import INPUTS, Input
from .inputs.tracks import Crop, Track
from .protocol import Download, Example
from .recording import Modality, Recording, View
from .scores import Scores
from .turns import Turns

if TYPE_CHECKING:
    from pyannote.core import Annotation


@dataclass_transform(kw_only_default=True, eq_default=False, field_specifiers=(dataclasses.field,))
class System(ABC):
    """A method of diarization. The first line of its docstring describes it in lists and reports.

    Annotated attributes with defaults are its parameters, which `--set name=value` changes.
    """

    inputs: ClassVar[tuple[Input, ...]] = ("video",)
    """What it needs."""
    optional_inputs: ClassVar[tuple[Input, ...]] = ()
    """What it also reads where the dataset offers it."""
    partial_inputs: ClassVar[bool] = False
    """Whether it takes an optional input that only some of the recordings offer."""
    named: ClassVar[bool] = True
    """Whether its labels are the names of `recording.people`."""
    chance: ClassVar[bool] = False
    """Whether it is a chance row, which leaderboards set apart."""
    training: ClassVar[Literal["required", "optional"]] = "required"
    """Whether a system that defines `fit` can also do without it."""
    max_workers: ClassVar[int | None] = None
    """How many copies may run at a time, such as 1 for a system that fills a GPU."""
    predicts: ClassVar[Literal["turns", "scores"]] = "turns"
    """What `predict` returns. Scores need further recordings, to fit their threshold on."""
    finds_people: ClassVar[bool | None] = None
    """Whether it takes an open recording as it is. None: if it reads no video and names nobody."""
    suits: ClassVar[Mapping[Modality, int]] = {}
    """How good it is for speech and for sign. `bench diarize` takes the highest that can run."""
    smallest_face: ClassVar[int] = 0
    """Pixels from forehead to chin below which `bench diarize` does not choose it."""
    disclosures: ClassVar[Mapping[str, str]] = {}
    """By protocol or dataset name: how its design saw that data. Such a figure is marked."""

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        own = {k: v for k, v in vars(cls).items() if isinstance(v, dataclasses.Field)}
        # A generated __init__ would hide one that a base class wrote by hand.
        written = (
            inspect.isfunction(cls.__init__) and cls.__init__.__code__.co_filename != "<string>"
        )
        init = not written or bool(inspect.get_annotations(cls))
        dataclasses.dataclass(cls, init=init, kw_only=True, eq=False)
        for name in (
            own.keys() - vars(cls).keys()
        ):  # A @dataclass on the class looks for them again.
            setattr(cls, name, own[name])

    @property
    def latency(self) -> float | None:
        """For an online system, the seconds of the future that a decision may use; else None."""
        return None

    @property
    def needs_faces(self) -> bool:
        """Whether it reads `person.track` or `person.face`. Declare `needs_faces = True`."""
        return False

    @property
    def pretrained_on(self) -> tuple[str, ...]:
        """The data that its weights were trained on: protocols' or corpora's names, or words."""
        return ()

    def require_libraries(self) -> None:  # noqa: B027
        """Raise `MissingData`, with the command that installs it, if a library is lacking."""

    def uses(self, offered: frozenset[Input]) -> frozenset[Input]:
        """Which of the offered inputs it reads. Raises `Unsupported` if they do not suffice.

        Recordings reach the other methods with these inputs only, in training and in testing.
        """
        if lacking := [INPUTS[kind].label for kind in self.inputs if kind not in offered]:
            raise Unsupported(f"no {' and no '.join(lacking)}")
        return offered & {*self.inputs, *self.optional_inputs}

    def evidence(self, recording: Recording) -> str:
        """A few words for its row if the method was reduced here, such as "given gaze only"."""
        return ""

    def features(self, recording: Recording) -> Iterable[tuple[View, Feature]]:
        """The features that it will `extract`, so that each camera is decoded once for all."""
        return ()

    def downloads(self) -> Iterable[Download]:
        """Its models, which are downloaded before its first run."""
        return ()

    def load(self) -> None:  # noqa: B027
        """Slow set-up, such as reading weights. It runs in the worker, before `fit`."""

    def fit(self, examples: Sequence[Example]) -> None:  # noqa: B027
        """Learn from one training fold, into attributes that can be pickled."""

    @abstractmethod
    def predict(self, recording: Recording) -> "Turns | Scores | Annotation":
        """Who is active when, in seconds on the media's clock."""

    def confidence(self, recording: Recording) -> Scores | None:
        """The scores behind its turns, from 0 to 1, if it has any. It is called after `predict`."""
        return None

    @property
    def trains(self) -> bool:
        return type(self).fit is not System.fit

    @property
    def parameters(self) -> dict[str, Any]:
        fields = dataclasses.fields(self)  # type: ignore[arg-type]
        return {each.name: getattr(self, each.name) for each in fields if each.init}


class Finder(ABC):
    """Register a subclass under `visdiar.finders`. Its cost counts as the system's."""

    framing: ClassVar[Crop] = Crop(size=288, rate=None, side=3.2, below=0.6, steady=0.0)
    """The view of a person whom it has found, which stands in for a close-up."""
    disclosures: ClassVar[Mapping[str, str]] = {}
    """As a system's. They mark every result in which it had a part."""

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
