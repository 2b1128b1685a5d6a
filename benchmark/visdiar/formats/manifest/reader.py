"""A folder with `dataset.toml`, as a protocol. No media file is opened."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from ...arrays import Regions
from ...errors import InputError, some, unknown
from ...protocol import Example, Fold, Protocol, leave_one_group_out
from ...recording import GAZE_OBJECTS, Microphone, Person, Recording, View
from ...regions import ALL_TIME, without
from ...settings import Settings
from ...turns import Turns
from ..tiered import is_tiered, read_tiered
from .files import NOWHERE, TurnFiles, locate
from .schema import MANIFEST, DatasetKeys, RecordingKeys, read_keys

Placement = tuple[str, str | None, list[int] | None]
"""A person's name, a video file and their box in it."""


def read_manifest(path: Path | str) -> Protocol:
    """The protocol that a `dataset.toml` describes, given that file or its folder."""
    path = Path(path).resolve()
    path = locate(path, MANIFEST) if path.is_dir() else path
    if not path.is_file() or path.suffix.lower() != ".toml":
        raise InputError(
            f"There is no {MANIFEST} in {path.parent}. `bench draft FOLDER` writes a first one."
            if path.name == MANIFEST
            else f"{path} is not a dataset. Name a folder with {MANIFEST}, or a protocol."
        )
    keys = read_keys(path)
    try:
        return _protocol(keys, path.parent)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _protocol(keys: DatasetKeys, folder: Path) -> Protocol:
    _distinct("recording id", (entry.id for entry in keys.recording))
    files = TurnFiles(keys, folder)
    examples, unlabelled = [], []
    for entry in keys.recording:
        try:
            recording = _recording(entry, keys, files)
            if entry.reference is None:
                unlabelled.append(recording)
            else:
                reference, unscored = _reference(entry, entry.reference, recording, files)
                reference = reference.fill_gaps(keys.fill_gaps) if keys.fill_gaps else reference
                examples.append(_example(entry, recording, reference, unscored))
        except InputError as error:
            raise InputError(f"recording {entry.id!r}: {error}") from error
    return Protocol(
        keys.name,
        _folds(examples, {entry.id: entry.split for entry in keys.recording}),
        version=keys.version,
        settings=Settings(keys.collar, keys.skip_overlap, keys.speech_only),
        metric=keys.metric,
        description=keys.description,
        licence=keys.licence,
        restricted=not keys.publish_reference,
        unlabelled=tuple(unlabelled),
    )


def _distinct(kind: str, names: Iterable[str]) -> None:
    seen: set[str] = set()
    for name in names:
        if name.lower() in seen:
            raise InputError(f"The {kind} {name!r} occurs twice, letter case aside. Rename one.")
        seen.add(name.lower())


def _recording(entry: RecordingKeys, keys: DatasetKeys, files: TurnFiles) -> Recording:
    if not entry.person:
        raise InputError("It lists nobody. Add a [[recording.person]] with a name for each person.")
    names, folder = [each.name for each in entry.person], files.folder
    _distinct("name", names)
    videos = _views([(each.name, each.video, each.box) for each in entry.person], folder)
    sides = _views([(each.name, each.side, each.side_box) for each in entry.person], folder)
    people = []
    for each in entry.person:
        gaze = files.read(each.gaze, entry.id)[0] if each.gaze else None
        for target in gaze.people if gaze else ():
            if target not in (*names, *GAZE_OBJECTS):
                raise unknown(f"gaze target, as in {each.gaze},", target, (*names, *GAZE_OBJECTS))
        headset = None
        if each.headset:
            headset = Microphone(locate(folder, each.headset), each.headset_channel)
        people.append(Person(each.name, videos.get(each.name), sides.get(each.name), headset, gaze))
    return Recording(
        entry.id,
        tuple(people),
        audio=Microphone(locate(folder, entry.audio)) if entry.audio else None,
        screen=_view(locate(folder, entry.screen), entry.screen_box) if entry.screen else None,
        modality=keys.modality,
    )


def _views(placements: Sequence[Placement], folder: Path) -> dict[str, View]:
    """Each person's view. Those with the same file and box share one, in the order listed."""
    places = {name: (locate(folder, file), box) for name, file, box in placements if file}
    boxed = {path for path, box in places.values() if box}
    if lacking := [name for name, (path, box) in places.items() if path in boxed and not box]:
        raise InputError(
            f"{some(lacking)} has no box in a video where others have one. "
            "Give a box to everyone in that video, or to nobody."
        )
    return {
        name: _view(*place, [other for other in places if places[other] == place])
        for name, place in places.items()
    }


def _view(path: Path, box: list[int] | None, people: Sequence[str] = ()) -> View:
    return View(path, (box[0], box[1], box[2], box[3]) if box else None, tuple(people))


def _reference(
    entry: RecordingKeys, file: str, recording: Recording, files: TurnFiles
) -> tuple[Turns, Regions]:
    """Its turns, and the stretches that the file itself leaves unscored."""
    if is_tiered(file):
        tiers = {each.name: each.tiers or [each.name] for each in entry.person}
        return read_tiered(files.path(file), tiers, recording.files()), NOWHERE
    if any(each.tiers for each in entry.person):
        raise InputError(f"`tiers` is given, but {file} is no ELAN or TextGrid file.")
    reference, unscored = files.read(file, entry.id)
    if strangers := [repr(name) for name in reference.people if name not in recording.names]:
        raise InputError(
            f"{file} has turns of {some(strangers)}, but the people listed are "
            f"{some(map(repr, recording.names), 20)}. Correct the name, or add a "
            "[[recording.person]]; one who is off camera needs no video."
        )
    return reference, unscored


def _example(
    entry: RecordingKeys, recording: Recording, reference: Turns, unscored: Regions
) -> Example:
    if not entry.scored and not len(reference):
        raise InputError(
            f"{entry.reference} has no turns for it. If it is not annotated yet, remove "
            "`reference`; if nobody is active in it, say where with `scored`."
        )
    return Example(
        recording,
        reference,
        without(entry.scored or ALL_TIME, unscored),
        group=entry.group or entry.id,
        meeting=entry.id,
        identities=frozenset(each.identity for each in entry.person if each.identity),
        gaze={each.name: each.gaze for each in recording.people if each.gaze is not None},
    )


def _folds(examples: Sequence[Example], splits: Mapping[str, str | None]) -> tuple[Fold, ...]:
    groups: dict[str, str] = {}
    for example in examples:
        for identity in example.identities:
            if groups.setdefault(identity, example.group) != example.group:
                raise InputError(
                    f"{identity!r} takes part in the groups {groups[identity]!r} and "
                    f"{example.group!r}. Give their recordings the same `group`."
                )
    if not any(splits[each.id] for each in examples):
        return leave_one_group_out(examples)
    if lacking := [each.id for each in examples if not splits[each.id]]:
        raise InputError(
            f"There is no `split` for {some(lacking)}. Give one to every recording that has a "
            "reference, or to none."
        )
    sides: dict[str, str | None] = {}
    for example in examples:
        if sides.setdefault(example.group, splits[example.id]) != splits[example.id]:
            raise InputError(
                f"The group {example.group!r} is in both the {sides[example.group]} and the "
                f"{splits[example.id]} split. Keep each group in one, so that no system is scored "
                "on people that it learnt from."
            )
    train, test, dev = (
        tuple(each for each in examples if splits[each.id] == split)
        for split in ("train", "test", "dev")
    )
    if not test:
        raise InputError('No recording with a reference has split = "test". Add one, or no splits.')
    return (Fold("test", train, test, dev),)
