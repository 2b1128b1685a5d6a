"""Turns for recordings without a reference, from the system that suits them best."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ..errors import Unsupported
from ..inputs import INPUTS
from ..protocol import Example, Protocol, leave_one_group_out
from ..recording import Recording
from ..running import Outputs, Runner, configure
from ..running.parameters import system_name
from ..scoring import Settings
from ..system import System
from .default_system import Choice, Modality, contenders, without_training
from .estimate import Estimate, Trial, compare

BY_LOOKS = "the default"
"""The name, among candidates, of choosing by `without_training`."""


@dataclass
class Labeller:
    """Without a `system` it chooses one: by measured error if two groups have been annotated."""

    runner: Runner
    system: System | None
    modality: Modality | None
    confidence: bool
    estimate: Estimate | None = None
    notes: list[str] = field(default_factory=list)

    def label(
        self, recordings: Sequence[Recording], annotated: Protocol | None
    ) -> dict[str, tuple[Choice, Outputs]]:
        """By recording: how it was labelled, and the run that holds its turns or its failure."""
        examples = annotated.examples if annotated else ()
        # The estimate must not profit from inputs that the recordings to label lack.
        every = [each.inputs for each in (*recordings, *(e.recording for e in examples))]
        inputs = frozenset(INPUTS).intersection(*([i for i in every if "video" in i] or every))
        recordings = [each.only(inputs) for each in recordings]
        examples = tuple(replace(e, recording=e.recording.only(inputs)) for e in examples)

        system, why = self.system, "it was asked for"
        if annotated and system:
            self._measure(annotated, examples, [system])
        elif annotated and len({each.group for each in examples}) > 1:
            signing = (self.modality or recordings[0].modality) == "sign"
            systems = [configure(name) for name in contenders(inputs, signing)]
            system = self._measure(annotated, examples, systems)
            why = "it has the least error on the annotated recordings"
        elif examples:
            self._measure_untrained(examples)
        if system is None:
            return self._untrained(recordings, self.confidence)
        outputs = self.runner.label(system, recordings, examples, confidence=self.confidence)
        self._remember(outputs, recordings)
        return {each.id: (Choice(system_name(type(system)), why), outputs) for each in recordings}

    def _untrained(
        self, recordings: Sequence[Recording], confidence: bool = False
    ) -> dict[str, tuple[Choice, Outputs]]:
        choices = {each.id: without_training(each, self.modality) for each in recordings}
        runs = {}
        for name in dict.fromkeys(choice.system for choice in choices.values()):
            own = [each for each in recordings if choices[each.id].system == name]
            runs[name] = self.runner.label(name, own, confidence=confidence)
            self._remember(runs[name], own)
        return {id: (choice, runs[choice.system]) for id, choice in choices.items()}

    def _measure(
        self, annotated: Protocol, examples: Sequence[Example], systems: Sequence[System]
    ) -> System | None:
        """The best of these systems, if any could be tried."""
        folds = leave_one_group_out(examples)
        if len(folds) < 2 and systems[0].trains:
            self.notes.append("There is no estimate: that needs two annotated groups or more.")
            return None
        protocol = replace(annotated, folds=folds, settings=Settings(), metric="der")
        self.runner.prefetch(systems, protocol)
        by_name, trials = {system_name(type(each)): each for each in systems}, {}
        for name, system in by_name.items():
            try:
                outputs = self.runner.outputs(system, protocol)
            except Unsupported as error:
                self.notes.append(f"{name} could not be tried: {error}.")
                continue
            self._remember(outputs)
            if outputs.turns:
                trials[name] = Trial(outputs.turns, system.named)
        return by_name[self._compare(trials, examples, annotated.caveat)] if trials else None

    def _measure_untrained(self, examples: Sequence[Example]) -> None:
        self.notes.append(
            "Nothing was trained: to tell whether training helps, annotate a second group. "
            "Or name a system, such as --system fusion."
        )
        runs = self._untrained([each.recording for each in examples])
        if turns := {id: run.turns[id] for id, (_, run) in runs.items() if id in run.turns}:
            self._compare({BY_LOOKS: Trial(turns)}, examples)

    def _compare(
        self, trials: dict[str, Trial], examples: Sequence[Example], caveat: str = ""
    ) -> str:
        usable = [e for e in examples if any(e.id in trial.turns for trial in trials.values())]
        best, self.estimate = compare(trials, usable, caveat)
        return best

    def _remember(self, outputs: Outputs, reported: Sequence[Recording] = ()) -> None:
        """Keep a run's notes, and the failures that will not be reported as errors."""
        own = {each.id for each in reported}
        left_out = {id: why for id, why in outputs.failures.items() if id not in own}
        self.notes += [
            *outputs.notes,
            *(f"{id} is left out: {why}" for id, why in left_out.items()),
        ]
