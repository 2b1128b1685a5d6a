"""A folder with `dataset.toml`, as a protocol."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...arrays import Regions
from ...errors import InputError, some, unknown
from ...protocol import Example, Protocol
from ...recording import GAZE_OBJECTS, Microphone, Person, Recording, View
from ...regions import ALL_TIME, without
from ...settings import Settings
from ...turns import Turns
from ..names import folded, full_name
from ..rows import with_names
from ..tiered.files import read_tiered
from ..track_table import TrackTable
from ..turn_files import is_tiered
from .files import NOWHERE, Files, Folder, has_sound
from .folds import folds_of
from .schema import (
    MANIFEST,
    OF_PERSON,
    OF_RECORDING,
    DatasetKeys,
    InputKeys,
    Keys,
    RecordingKeys,
    read_keys,
)


def read_manifest(path: Path | str) -> Protocol:
    """The protocol that a `dataset.toml` describes, given that file or its folder."""
    path = _manifest(path)
    keys = read_keys(path)
    try:
        return _protocol(keys, Files(path.parent, keys))
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _manifest(path: Path | str) -> Path:
    path = Path(path).resolve()
    path = Folder(path).locate(MANIFEST) if path.is_dir() else path
    if not path.is_file() or path.suffix.lower() != ".toml":
        raise InputError(
            f"There is no {MANIFEST} in {path.parent}. `bench draft FOLDER` writes a first one."
            if path.name == MANIFEST
            else f"{path} is not a dataset. Name a folder with {MANIFEST}, or a protocol."
        )
    return path


def _protocol(keys: DatasetKeys, files: Files) -> Protocol:
    _distinct("recording id", (entry.id for entry in keys.recording))
    examples, unlabelled = [], []
    for entry in keys.recording:
        try:
            recording = replace(_recording(entry, files), modality=keys.modality)
            if entry.reference is None:
                unlabelled.append(recording)
            else:
                reference, unscored = _reference(entry, entry.reference, recording, files)
                if gap := keys.fill_gaps if entry.fill_gaps is None else entry.fill_gaps:
                    reference = reference.fill_gaps(gap)
                examples.append(_example(entry, recording, reference, unscored))
        except InputError as error:
            raise InputError(f"recording {entry.id!r}: {error}") from error
    return Protocol(
        keys.name,
        folds_of(examples, {entry.id: entry for entry in keys.recording}),
        version=keys.version,
        settings=Settings(keys.collar, keys.skip_overlap, keys.speech_only, keys.scorer),
        metric=keys.metric,
        description=keys.description,
        licence=keys.licence,
        restricted=not keys.publish_reference,
        short_media=keys.short_media,
        unlabelled=tuple(unlabelled),
    )


def _distinct(kind: str, names: Iterable[str]) -> None:
    seen: set[str] = set()
    for name in names:
        if folded(name) in seen:
            raise InputError(f"The {kind} {name!r} occurs twice, letter case aside. Rename one.")
        seen.add(folded(name))


def _recording(entry: RecordingKeys, files: Files) -> Recording:
    if not entry.person and not entry.video:
        raise InputError(
            "It lists nobody and no video. Give its `video`, or add a [[recording.person]] with "
            "a name for each person."
        )
    own = _media(entry, [each for each in OF_RECORDING if each.field != "cameras"], files)
    cameras = tuple(_view(files.locate(file), getattr(entry, "box", None)) for file in entry.video)
    if entry.person:
        recording = Recording(entry.id, _people(entry, cameras, files), **own)
    else:
        if "audio" not in entry.model_fields_set and has_sound(cameras[0].path) is not False:
            own["audio"] = Microphone(cameras[0].path)
        recording = Recording(entry.id, (), cameras=cameras, **own)
    if entry.tracks is None:
        return recording
    if len({view.path for view in recording.views()}) != 1:
        raise InputError("`tracks` are boxes in one picture. Give the recording one `video`.")
    return replace(recording, tracks=TrackTable(files.file(entry.tracks)))


def _media(table: Keys, inputs: Sequence[InputKeys], files: Files) -> dict[str, Any]:
    """The views and microphones that a recording's or a person's keys give, by field."""
    return {
        field: (_view if medium == "picture" else Microphone)(
            files.locate(getattr(table, file)), getattr(table, part)
        )
        for file, part, medium, field in inputs
        if medium != "labels" and getattr(table, file)
    }


def _view(path: Path, box: list[int] | None) -> View:
    return View(path, (box[0], box[1], box[2], box[3]) if box else None)


def _people(entry: RecordingKeys, cameras: Sequence[View], files: Files) -> tuple[Person, ...]:
    _distinct("name", names := [each.name for each in entry.person])
    media = {each.name: _media(each, OF_PERSON, files) for each in entry.person}
    if cameras and (len(cameras) > 1 or any("video" in own for own in media.values())):
        raise InputError(
            "Its own `video` is one that all its people share. Remove it, and give each person "
            "who is on camera a `video`."
        )
    for own in media.values() if cameras else ():
        own["video"] = cameras[0]
    for field in (each.field for each in OF_PERSON if each.medium == "picture"):
        views = {name: own[field] for name, own in media.items() if field in own}
        for name, view in _shared(views).items():
            media[name][field] = view
    return tuple(
        Person(each.name, gaze=_gaze(each.gaze, entry.id, names, files), **media[each.name])
        for each in entry.person
    )


def _shared(views: dict[str, View]) -> dict[str, View]:
    """Each person's view. Those with the same file and box share one, in the order listed."""
    boxed = {view.path for view in views.values() if view.box}
    if lacking := [name for name, view in views.items() if view.path in boxed and not view.box]:
        raise InputError(
            f"{some(lacking)} has no box in a video where others have one. "
            "Give a box to everyone in that video, or to nobody."
        )
    return {
        name: replace(view, people=tuple(other for other in views if views[other] == view))
        for name, view in views.items()
    }


def _gaze(file: str | None, id: str, names: Sequence[str], files: Files) -> Turns | None:
    if file is None:
        return None
    gaze = with_names(files.turns(file, id)[0], targets := (*names, *GAZE_OBJECTS))
    if strangers := [target for target in gaze.people if target not in targets]:
        raise unknown(f"gaze target, as in {file},", strangers[0], targets)
    return gaze


def reference_files(manifest: Path) -> dict[str, Path]:
    """The `reference` of each recording that has one, by id, given the manifest or its folder."""
    path = _manifest(manifest)
    folder = Folder(path.parent)
    entries = read_keys(path).recording
    return {each.id: folder.locate(each.reference) for each in entries if each.reference}


def _reference(
    entry: RecordingKeys, file: str, recording: Recording, files: Files
) -> tuple[Turns, Regions]:
    """Its turns, and the stretches that the file itself leaves unscored."""
    if entry.tiers and entry.person:
        raise InputError("It lists its people, so give `tiers` to each of them.")
    tiers = {each.name: each.tiers or [each.name] for each in entry.person}
    tiers |= {name: [name] for name in entry.tiers or ()}
    if is_tiered(file):
        return read_tiered(files.file(file), tiers or None, recording.files()), NOWHERE
    chosen = entry.tiers or any(each.tiers for each in entry.person)
    reference, unscored = files.turns(file, entry.id, tiers if chosen else None)
    reference = with_names(reference, recording.names)
    strangers = [repr(name) for name in reference.people if name not in recording.names]
    if strangers and recording.people:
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
    listed = [each.identity or full_name(each.name) for each in entry.person]
    return Example(
        recording,
        reference,
        without(entry.scored or ALL_TIME, unscored),
        group=entry.group or entry.id,
        meeting=entry.id,
        identities=frozenset(filter(None, listed or map(full_name, reference.people))),
        gaze={each.name: each.gaze for each in recording.people if each.gaze is not None},
    )
