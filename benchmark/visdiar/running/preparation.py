"""From a dataset's recordings to those that a system gets: probed, degraded, and with people."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from .. import registry
from ..errors import MediaError
from ..protocol import Example, Protocol, Source
from ..recording import Recording
from . import people
from .cache.steps import Step
from .conditions import Setup
from .degraded_media import degraded
from .preflight import probed, provide
from .workers.executor import Workers
from .workers.process import Failure
from .workers.usage import Usage


@dataclass(eq=False)
class Prepared:
    """One recording on its way to a system."""

    recording: Recording
    example: Example | None = None
    """The dataset's own, if it has a reference. It never reaches a worker that predicts."""
    failure: Failure | None = None
    note: str = ""
    finding: Usage = field(default_factory=Usage)
    """What finding its people cost."""
    found: bool = False
    """Whether the finder had a part in it."""


class Preparation:
    """Prepares each recording once, however many folds use it. A fault costs only that one."""

    def __init__(self, setup: Setup, workers: Workers) -> None:
        self._setup, self._workers = setup, workers
        self._done: dict[Example, Prepared] = {}
        self._lessons: dict[Prepared, Example] = {}
        self._with_video: dict[Prepared, Recording] = {}

    def examples(self, protocol: Protocol | None, examples: Sequence[Example]) -> list[Prepared]:
        new = {e: Prepared(e.recording, e) for e in examples if e not in self._done}
        self._prepare(protocol, list(new.values()))
        self._done |= new
        return [self._done[each] for each in examples]

    def recordings(self, recordings: Iterable[Recording]) -> list[Prepared]:
        self._prepare(None, prepared := list(map(Prepared, recordings)))
        return prepared

    def lessons(self, prepared: Iterable[Prepared]) -> Mapping[Prepared, Example]:
        """The examples that `fit` gets, whose references name the people that it sees."""
        new, strangers = [each for each in dict.fromkeys(prepared) if each not in self._lessons], []
        for each in new:
            if each.example and not each.failure:
                example = self._lessons[each] = replace(each.example, recording=each.recording)
                names = each.recording.names
                told = self._setup.conditions.offered(each.example.recording).told
                foreign = told == "tracks" and set(example.reference.people).isdisjoint(names)
                if names and example.reference and (told == "nothing" or foreign):
                    strangers.append(each)
        if strangers:
            finder = registry.load("finder", self._setup.finder)
            calls = [(finder, self._with_video[each]) for each in strangers]
            outcomes = self._cached("Matching faces to references", people.activity, calls)
            for each, outcome in zip(strangers, outcomes, strict=True):
                if isinstance(outcome, Failure):
                    each.failure = outcome
                else:
                    self._lessons[each] = people.renamed_to_faces(self._lessons[each], outcome[0])
        return self._lessons

    def _prepare(self, protocol: Protocol | None, prepared: Sequence[Prepared]) -> None:
        setup = self._setup
        for each in prepared:
            each.recording = setup.given(each.recording)
        source, name = (protocol.source, protocol.name) if protocol else (Source(), "the input")
        provide(source, name, [each.recording for each in prepared], self._workers)
        for each in prepared:
            try:
                short_media = bool(protocol and protocol.short_media)
                each.recording, each.note = probed(each.recording, each.example, short_media)
            except MediaError as error:
                each.failure = Failure(str(error))
        untracked = [e for e in prepared if not e.failure and setup.needs_tracks(e.recording)]
        self._read_tracks([each for each in untracked if each.recording.tracks])
        if protocol and protocol.variant:
            usable = [each for each in prepared if not each.failure]
            _update(usable, degraded([each.recording for each in usable], self._workers))
        self._find([e for e in untracked if not e.failure and setup.needs_tracks(e.recording)])
        for each in untracked:
            self._with_video[each] = each.recording
            each.recording = each.recording.only(setup.uses)

    def _read_tracks(self, prepared: Sequence[Prepared]) -> None:
        if not prepared:
            return
        framing = registry.load("finder", self._setup.finder).framing
        calls = (partial(people.with_given, each.recording, framing) for each in prepared)
        _update(prepared, self._workers.do("Reading tracks", list(map(self._workers.job, calls))))

    def _find(self, prepared: Sequence[Prepared]) -> None:
        if not prepared:
            return
        finder = registry.load("finder", self._setup.finder)
        views = [people.searched_views(each.recording) for each in prepared]
        calls = [
            (finder, view, float(each.recording.start), float(each.recording.end))
            for each, own in zip(prepared, views, strict=True)
            for view in own
        ]
        outcomes = iter(self._cached("Finding faces", people.found_tracks, calls))
        for each, own in zip(prepared, views, strict=True):
            found = [next(outcomes) for _ in own]
            each.failure = next((one for one in found if isinstance(one, Failure)), None)
            if not each.failure:
                tracks = [tracks for tracks, _ in found]
                each.recording = people.with_found(each.recording, tracks, finder.framing)
                each.finding, each.found = sum((usage for _, usage in found), Usage()), True

    def _cached(
        self, title: str, step: Step[..., Any], calls: Sequence[tuple[Any, ...]]
    ) -> list[Any]:
        """Each call's value and cost, or its `Failure`. Only the uncached need a worker."""
        outcomes: list[Any] = [step.stored(*each) for each in calls]
        left = [i for i, each in enumerate(outcomes) if each is None]
        jobs = [self._workers.job(partial(_computed, step, calls[i])) for i in left]
        for i, outcome in zip(left, self._workers.do(title, jobs), strict=True):
            outcomes[i] = outcome
        return outcomes


def _update(prepared: Sequence[Prepared], outcomes: Iterable[Recording | Failure]) -> None:
    for each, outcome in zip(prepared, outcomes, strict=True):
        if isinstance(outcome, Failure):
            each.failure = outcome
        else:
            each.recording = outcome


def _computed(step: Step[..., Any], arguments: tuple[Any, ...]) -> object:
    step(*arguments)
    return step.stored(*arguments)
