"""Turns for recordings, from the system that suits them best."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from .. import media
from ..errors import MediaError, MissingData, Unsupported
from ..inputs.kinds import INPUTS
from ..protocol import Example, Fold, Protocol, leave_one_group_out
from ..recording import Modality, Recording
from ..running import Outputs, Runner, ready
from ..running.conditions import finds_people
from ..running.parameters import system_name
from ..system import System
from ..turns import Turns
from .choice import Choice, choose
from .estimate import Estimate, Trial, compare
from .people import find_people, is_counted, named_after
from .stretches import Begun, leave_one_stretch_out


@dataclass
class Labeller:
    """Without a `system` it chooses one: by measured error, if annotations can be held out."""

    runner: Runner
    system: System | None
    modality: Modality | None
    done: Outputs = field(default_factory=Outputs)
    """The recordings with their people, and their turns and scores or their failures."""
    used: dict[str, tuple[str, str]] = field(default_factory=dict)
    """By recording: the system's name, and the reason for using it."""
    estimate: Estimate | None = None

    def label(
        self, recordings: Sequence[Recording], train: Protocol | None, begun: Mapping[str, Begun]
    ) -> None:
        """Those of `begun` are learnt from as well, where they are annotated."""
        self._find(recordings)
        choices = {}
        for id, recording in self.done.recordings.items():
            try:
                if id not in self.done.failures:
                    choices[id] = self._choose(recording)
            except MediaError as error:
                self.done.failures[id] = str(error)
        if not choices:
            return
        examples = self._examples(choices, train, begun)
        if not self.system:
            choices = {id: each.on(self.done.recordings[id]) for id, each in choices.items()}
        groups, first = {each.group for each in examples}, next(iter(choices.values()))
        if begun and (len(groups) == 1 or choices.keys() <= begun.keys()):
            folds = list(leave_one_stretch_out(examples))
        else:
            folds = list(leave_one_group_out(examples))
        caveat = train.caveat if train else ""

        if len(folds) > 1 and (best := self._measure(first.systems, folds, examples, caveat)):
            why = (
                first.why
                if self.system
                else f"{first.why}. It has the least error on the annotations"
            )
            self._run(best, first.systems[best], dict.fromkeys(choices, why), examples)
            return
        if len(folds) == 1 and self.system and self.system.trains:
            self.done.notes.append("There is no estimate: that needs two annotated groups or more.")
        elif len(folds) == 1:
            self._measure(dict([self._default(first)]), folds, examples, caveat)
            if not self.system:
                self.done.notes.append(
                    "Nothing was trained: to tell whether training helps, annotate a second group. "
                    "Or name a system that trains with --system."
                )
        defaults = {id: self._default(choice) for id, choice in choices.items()}
        for name, system in dict(defaults.values()).items():
            reasons = {id: choices[id].why for id in choices if defaults[id][0] == name}
            self._run(name, system, reasons, examples if self.system else ())

    def _find(self, recordings: Sequence[Recording]) -> None:
        """A system that is asked for and reads no faces goes without them wherever it can."""
        system, done = self.system, self.done
        needs_faces = system is None or system.needs_faces or system.smallest_face > 0
        if system and not needs_faces:
            sought = [e for e in recordings if e.cameras and not finds_people(system)]
        else:
            sought = list(recordings)
        try:
            found = find_people(self.runner, sought, needs_faces) if sought else Outputs()
        except MissingData as error:
            if needs_faces or not all(map(is_counted, sought)):
                raise
            found = Outputs(notes=[f"People are taken to sit side by side. {error}"])
        listed = {e.id: replace(e, cameras=()) if is_counted(e) else e for e in recordings}
        done.recordings, done.failures = listed | found.recordings, found.failures
        done.notes += found.notes

    def _choose(self, recording: Recording) -> Choice:
        if self.system:
            return Choice({system_name(type(self.system)): self.system}, "it was asked for")
        return choose(recording, self.modality, self.done.notes)

    def _default(self, choice: Choice) -> tuple[str, System]:
        return next(iter(choice.systems.items())) if self.system else choice.untrained

    def _examples(
        self, choices: Mapping[str, Choice], train: Protocol | None, begun: Mapping[str, Begun]
    ) -> list[Example]:
        """What can be learnt from. It and the recordings are left with the same inputs."""
        done, examples = self.done, {e.id: e for e in (train.examples if train else ())}
        for id in filter(begun.__contains__, choices):
            own = Example(done.recordings[id], begun[id].turns, begun[id].annotated, id, id)
            if begun[id].unplaced:
                choice = choose(own.recording, self.modality, []) if self.system else choices[id]
                guessed = self._outputs(choice.untrained[1], [own.recording], ())
                if id in guessed.turns:
                    done.recordings[id] = named_after(own, guessed.turns[id], begun[id].unplaced)
            group = examples.get(id, own).group
            examples[id] = replace(own, recording=done.recordings[id], group=group)
        if not examples:
            return []
        # The estimate must not profit from inputs that the recordings to label lack.
        every = [done.recordings[id].inputs for id in choices]
        every += [each.recording.inputs for each in examples.values()]
        inputs = frozenset(INPUTS).intersection(*([i for i in every if "video" in i] or every))
        done.recordings |= {id: done.recordings[id].only(inputs) for id in choices}
        kept = [replace(e, recording=e.recording.only(inputs)) for e in examples.values()]
        if train:
            with suppress(MediaError):  # The run names the fault, and leaves that recording out.
                ready(train, [each.recording for each in kept], jobs=1)
        return [replace(each, recording=ended(each)) for each in kept]

    def _measure(
        self,
        systems: Mapping[str, System],
        folds: Sequence[Fold],
        examples: Sequence[Example],
        caveat: str,
    ) -> str | None:
        """The best of these systems, if any could be tried."""
        trials = {}
        for name, system in systems.items():
            turns: dict[Example, Turns] = {}
            try:
                for fold in folds:
                    got = self._outputs(system, [each.recording for each in fold.test], fold.train)
                    turns |= {
                        each: got.turns[each.id] for each in fold.test if each.id in got.turns
                    }
            except Unsupported as error:
                self.done.notes.append(f"{name} could not be tried: {error}.")
                continue
            if turns:
                trials[name] = Trial(turns, system.named)
        usable = {each.id for trial in trials.values() for each in trial.turns}
        if not usable:
            return None
        folds = [replace(f, test=tuple(e for e in f.test if e.id in usable)) for f in folds]
        best, self.estimate = compare(
            trials, folds, [e for e in examples if e.id in usable], caveat
        )
        return best

    def _run(
        self, name: str, system: System, reasons: Mapping[str, str], examples: Sequence[Example]
    ) -> None:
        done = self.done
        got = self._outputs(system, [done.recordings[id] for id in reasons], examples, reasons)
        for id, why in reasons.items():
            if id in got.turns:
                done.turns[id], self.used[id] = got.turns[id], (name, why)
                done.recordings[id] = replace(done.recordings[id], end=got.recordings[id].end)
            else:
                done.failures[id] = got.failures.get(id, f"it lacks the inputs of {name}")
        done.scores |= got.scores

    def _outputs(
        self,
        system: System,
        recordings: Sequence[Recording],
        examples: Sequence[Example],
        reported: Collection[str] = (),
    ) -> Outputs:
        """A run. Its notes are kept, and so are the failures that will not be `reported`."""
        got = self.runner.label(system, recordings, examples)
        left_out = {id: why for id, why in got.failures.items() if id not in reported}
        self.done.notes += [
            *got.notes,
            *(f"{id} is left out: {why}" for id, why in left_out.items()),
        ]
        return got


def ended(example: Example) -> Recording:
    """Its recording with a finite end: that of the media if it can be read, else of the scoring."""
    try:
        return example.recording.ending(map(media.duration, example.recording.files()))
    except MediaError:
        return replace(example.recording, end=example.without_media().end)
