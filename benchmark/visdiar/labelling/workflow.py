"""From recordings to files of labels."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..display.portraits import write_portraits
from ..errors import InputError, MissingData, some
from ..formats.turn_files import TIERED
from ..protocol import Protocol
from ..recording import Modality, Recording
from ..running import Runner, configure
from ..system import System
from ..turns import Turns
from .annotated_video import write_annotated
from .destination import Destination
from .estimate import Estimate
from .labeller import Labeller
from .stretches import Begun, within


@dataclass(frozen=True)
class Labelled:
    """One recording's turns, where they were written, and which system gave them and why."""

    turns: Turns
    file: Path
    system: str
    why: str
    video: Path | None
    picture: Path | None
    """It shows which face has which name, if faces were found."""

    def summary(self) -> dict[str, Any]:
        files = {key: str(value) for key, value in vars(self).items() if isinstance(value, Path)}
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
    begun: Mapping[str, Begun] | None = None,
    data: Iterable[Path | str] = (),
    jobs: int | None = None,
    progress: bool = False,
) -> Labelling:
    """Label recordings, such as those of `sessions`, and write the files.

    Without `system`, the best one that the input allows is used. The annotated recordings of
    `train` are learnt from, and give the estimate. So are the annotations that someone has `begun`,
    by recording, where only the rest is labelled. A fault in one recording costs only that one.
    """
    if parameters and system is None:
        raise InputError("Parameters belong to one system. Name it with --system.")
    given, begun = None if system is None else configure(system, parameters), begun or {}
    files = to.files(recordings, {id: each.file for id, each in begun.items()})
    done = Labelling(kept={id: file for id, file in files.items() if file.exists()})
    if not (recordings := [each for each in recordings if each.id not in done.kept]):
        return done
    videos = to.videos(recordings)
    if missing := [path for each in recordings for path in each.files() if not path.is_file()]:
        raise MissingData(f"Missing media: {some(missing)}. Correct the paths.")
    with Runner(data=data, jobs=jobs, progress=progress) as runner:
        labeller = Labeller(runner, given, modality)
        labeller.label(recordings, None if train is None else runner.protocol(train), begun)
    found, sharing = labeller.done, Counter(files.values())
    done.estimate, done.failures = labeller.estimate, found.failures
    done.notes = list(dict.fromkeys(found.notes))

    whole, added = dict(found.turns), dict(found.turns)
    for id in begun.keys() & whole.keys():
        recording = found.recordings[id]
        added[id] = within(whole[id], begun[id].rest(recording.start, recording.end))
        whole[id] = Turns([*begun[id].turns, *added[id]])
    for file in dict.fromkeys(files[id] for id in whole):
        ids = [id for id in whole if files[id] == file]
        theirs = begun[ids[0]].file if ids[0] in begun else None
        copied = theirs and theirs.suffix.lower() == file.suffix.lower() in TIERED
        labels = [(found.recordings[id], (added if copied else whole)[id]) for id in ids]
        to.write(file, labels, theirs if copied else None)
    for id, recording in found.recordings.items():
        picture = write_portraits(recording, to.picture(files[id], id, sharing[files[id]] > 1))
        if id not in whole:
            done.failures[id] += f" The faces are framed in {picture}." if picture else ""
            continue
        done.labelled[id] = Labelled(
            added[id], files[id], *labeller.used[id], videos.get(id), picture
        )
        if silent := [name for name in recording.names if name not in whole[id].people]:
            done.notes.append(f"{id}: no turn was found for {some(silent)}.")
        if id in videos:
            write_annotated(videos[id], recording, whole[id], found.scores.get(id))
    return done
