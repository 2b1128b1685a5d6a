"""The keys of `dataset.toml`, and what each may hold."""

import tomllib
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    create_model,
    model_validator,
)

from ...errors import InputError, unknown
from ...inputs.kinds import INPUTS, Input, Medium
from ...settings import RankingMetric, Scorer
from ..text import read_text

MANIFEST = "dataset.toml"

BACKSLASHES = (
    "Between double quotes a backslash starts an escape: "
    "write paths with / or between single quotes."
)


def _path(text: str) -> str:
    if any(character < " " for character in text):
        raise ValueError(f"{text!r} holds a control character. {BACKSLASHES}")
    return text.replace("\\", "/")


def _name(text: str) -> str:
    if text != text.strip() or any(character < " " for character in text):
        raise ValueError(f"{text!r} starts or ends with a space, or holds a control character.")
    return text


def _span(span: list[float]) -> list[float]:
    if len(span) != 2 or not 0 <= span[0] < span[1]:
        raise ValueError(f"{span} is not [start, end] in seconds, with 0 <= start < end.")
    return span


def _box(box: list[int]) -> list[int]:
    if len(box) != 4 or min(box) < 0 or 0 in box[2:]:
        raise ValueError(f"{box} is not [x, y, width, height] in pixels.")
    return box


AnyCase = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)
OneOrMore = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
OrFalse = BeforeValidator(lambda value: None if value is False else value)
File = Annotated[str, Field(min_length=1), AfterValidator(_path)]
Name = Annotated[str, Field(min_length=1), AfterValidator(_name)]
Seconds = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Span = Annotated[list[float], AfterValidator(_span)]
Rectangle = Annotated[list[int], AfterValidator(_box)]
Tiers = Annotated[list[str], Field(min_length=1), OneOrMore]
Table = TypeVar("Table", bound="Keys")


class Keys(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known(cls, table: Any) -> Any:
        for key in table if isinstance(table, dict) else ():
            if key not in cls.model_fields:
                raise unknown("key", key, cls.model_fields)
        return table


class InputKeys(NamedTuple):
    """The keys that give one kind of input, and the field that it fills."""

    file: str
    part: str
    """The key of a picture's box, or of a sound's channel."""
    medium: Medium
    field: str


def _input_keys(kind: Input, field: str) -> InputKeys:
    medium = INPUTS[kind].medium
    file = kind if medium == "picture" else field
    part = {"picture": f"{file}_box".removeprefix("video_"), "sound": f"{file}_channel"}
    return InputKeys(file, part.get(medium, ""), medium, field)


OF_PERSON = [_input_keys(kind, row.of_person) for kind, row in INPUTS.items() if row.of_person]
OF_RECORDING = [
    _input_keys(kind, row.of_recording) for kind, row in INPUTS.items() if row.of_recording
]


def _with_inputs(inputs: Sequence[InputKeys], model: type[Table]) -> type[Table]:
    """The model with the keys of these inputs, where it does not declare them itself."""

    def complete(table: Table) -> Table:
        for file, part, *_ in inputs:
            if getattr(table, part, None) is not None and not getattr(table, file):
                raise ValueError(f"`{part}` is given, but `{file}` is not.")
        return table

    parts = {"picture": Rectangle, "sound": Annotated[int, Field(ge=0)]}
    kinds: dict[str, Any] = {each.file: File for each in inputs}
    kinds |= {each.part: parts[each.medium] for each in inputs if each.part}
    fields: dict[str, Any] = {
        key: (kind | None, None) for key, kind in kinds.items() if key not in model.model_fields
    }
    checks: dict[str, Any] = {"complete": model_validator(mode="after")(complete)}
    return create_model(model.__name__, __base__=model, __validators__=checks, **fields)


@partial(_with_inputs, OF_PERSON)
class PersonKeys(Keys):
    name: Name
    identity: Name | None = None
    gaze: File | None = None
    tiers: Tiers | None = None


@partial(_with_inputs, OF_RECORDING)
class RecordingKeys(Keys):
    id: Name
    reference: File | None = None
    tiers: Tiers | None = None
    scored: Annotated[list[Span], Field(min_length=1)] | None = None
    fill_gaps: Seconds | None = None
    group: Name | None = None
    split: Annotated[Literal["train", "dev", "test"], AnyCase] | None = None
    video: Annotated[list[File], OneOrMore] = []
    audio: Annotated[File | None, OrFalse] = None
    tracks: File | None = None
    person: list[PersonKeys] = []


class DatasetKeys(Keys):
    name: Name
    version: Annotated[int, Field(ge=1)] = 1
    description: str = ""
    licence: str = ""
    modality: Annotated[Literal["speech", "sign"], AnyCase] = "speech"
    collar: Seconds = 0.0
    speech_only: bool = False
    skip_overlap: bool = False
    fill_gaps: Seconds = 0.0
    metric: Annotated[RankingMetric, AnyCase] = "der"
    scorer: Annotated[Scorer, AnyCase] = "pyannote"
    short_media: bool = False
    publish_reference: bool = False
    recording: Annotated[list[RecordingKeys], Field(min_length=1)]


def read_keys(path: Path) -> DatasetKeys:
    """The checked keys of a `dataset.toml`."""
    text = read_text(path)
    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        hint = f" {BACKSLASHES}" if "\\" in text else ""
        cause = str(error).partition("; use")[0]  # The rest is advice for programmers.
        raise InputError(f"{path} is not valid TOML: {cause}.{hint}") from error
    try:
        return DatasetKeys.model_validate(table)
    except ValidationError as error:
        raise InputError(f"{path}{_explain(error.errors()[0], table)}") from error


def _explain(fault: Mapping[str, Any], table: Any) -> str:
    """The place of a fault, with recordings and people by name, and what is wrong there."""
    place = ""
    for step in fault["loc"]:
        if isinstance(table, list | dict):
            table = table[step] if isinstance(table, list) else table.get(step)
        if isinstance(step, str):
            place += f", {step}"
        elif isinstance(table, dict):
            place += f" {table.get('id', table.get('name', step + 1))!r}"
    if fault["type"] == "value_error":
        return f"{place}: {fault['ctx']['error']}"
    if fault["type"] == "missing":
        return f"{place}: this key is required."
    if fault["type"] == "list_type" and isinstance(table, dict):
        return f"{place}: write its heading in double brackets, as in [[recording]]."
    if fault["type"] == "list_type" and "scored" in fault["loc"]:
        return f"{place}: write a list of [start, end] pairs, as in [[90.0, 300.0]]."
    return f"{place}: {fault['msg']}, not {fault['input']!r}."
