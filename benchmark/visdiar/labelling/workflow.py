"""From recordings to files of labels."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ..errors import InputError, MissingData, some
from ..protocol import Protocol
from ..recording import Recording
from ..registry import load_protocol
from ..running import Runner, configure
from ..system import System
from ..turns import Turns
from .default_system import Modality
from .destination import Destination
from .estimate import Estimate
from .labeller import Labeller


@dataclass(frozen=True)
class Labelled:
    """One recording's turns, where they were written, and which system gave them and why."""

    turns: Turns
    file: Path
    system: str
    why: str
    video: Path | None

    def summary(self) -> dict[str, Any]:
        files = {"file": str(self.file), "video": self.video and str(self.video)}
        return vars(self) | files | {"turns": len(self.turns)}


@dataclass
class Labelling:
    """What was done, by recording."""

    labelled: dict[str, Labelled] = field(default_factory=dict)
    kept: dict[str, Path] = field(default_factory=dict)
    """Files that the output folder held already."""
    failures: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    estimate: Estimate | None = None

    def summary(self) -> dict[str, Any]:
        """Everything but the turns themselves, for JSON."""
        labelled = {id: each.summary() for id, each in self.labelled.items()}
        kept = {id: str(file) for id, file in self.kept.items()}
        estimate = self.estimate and self.estimate.summary()
        return vars(self) | {"labelled": labelled, "kept": kept, "estimate": estimate}


def diarize(
    recordings: Sequence[Recording],
    to: Destination,
    *,
    train: str | Path | Protocol | None = None,
    system: str | System | None = None,
    parameters: Mapping[str, object] | None = None,
    modality: Modality | None = None,
    data: Iterable[Path | str] = (),
    jobs: int | None = None,
    progress: bool = False,
) -> Labelling:
    """Label recordings, such as those of `sessions`, and write the files.

    Without `system`, the best one that the input allows is used. The annotated recordings of
    `train` are learnt from, and give the estimate. A fault in one recording costs only that one.
    """
    if parameters and system is None:
        raise InputError("Parameters belong to one system. Name it with --system.")
    given = None if system is None else configure(system, parameters)
    files = to.files(recordings)
    done = Labelling(kept={id: file for id, file in files.items() if file.exists()})
    if not (recordings := [each for each in recordings if each.id not in done.kept]):
        return done
    videos = to.videos(recordings)
    if missing := [path for each in recordings for path in each.files() if not path.is_file()]:
        raise MissingData(f"Missing media: {some(missing)}. Correct the paths.")
    with Runner(data=data, jobs=jobs, progress=progress) as runner:
        labeller = Labeller(runner, given, modality, confidence=bool(videos))
        annotated = None if train is None else runner.protocol(train)
        runs = labeller.label(recordings, annotated if annotated and annotated.examples else None)
    done.estimate, done.notes = labeller.estimate, list(dict.fromkeys(labeller.notes))

    by_file: dict[Path, list[tuple[Recording, Turns]]] = {}
    for recording in recordings:
        choice, outputs = runs[id := recording.id]
        if (turns := outputs.turns.get(id)) is None:
            done.failures[id] = outputs.failures.get(id, f"it lacks the inputs of {choice.system}")
            continue
        ended = replace(recording, end=outputs.predictions[id][0].recording.end)
        by_file.setdefault(files[id], []).append((ended, turns))
        done.labelled[id] = Labelled(turns, files[id], choice.system, choice.why, videos.get(id))
        if silent := [name for name in recording.names if name not in turns.people]:
            done.notes.append(f"{id}: no turn was found for {some(silent)}.")
    for file, labels in by_file.items():
        to.write(file, labels)
    if videos:
        from .annotated_video import write_annotated

        for each, turns in (pair for labels in by_file.values() for pair in labels):
            write_annotated(videos[each.id], each, turns, runs[each.id][1].confidences.get(each.id))
    return done


def diarize_dataset(
    dataset: str | Path, to: Destination, *, data: Iterable[Path | str] = (), **options: Any
) -> Labelling:
    """Label a dataset's recordings that have no reference, learning from those that have one.

    `options` are those of `diarize`.
    """
    protocol = load_protocol(dataset, data := list(data))
    if not protocol.unlabelled:
        raise InputError(
            f"Every recording of {protocol.name} has a reference, so there is nothing to label. "
            "List the others in dataset.toml without `reference`."
        )
    options["train"] = options.get("train") or protocol
    return diarize(protocol.unlabelled, to, data=data, **options)
