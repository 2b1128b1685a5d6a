"""The keys of `dataset.toml`, and what each may hold."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from ...errors import InputError, unknown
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
File = Annotated[str, Field(min_length=1), AfterValidator(_path)]
Name = Annotated[str, Field(min_length=1), AfterValidator(_name)]
Seconds = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Span = Annotated[list[float], AfterValidator(_span)]
Rectangle = Annotated[list[int], AfterValidator(_box)]


class Keys(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known(cls, table: Any) -> Any:
        for key in table if isinstance(table, dict) else ():
            if key not in cls.model_fields:
                raise unknown("key", key, cls.model_fields)
        return table

    def require(self, **needs: str) -> Self:
        """Refuse a key that would have no effect without another."""
        for key, other in needs.items():
            if getattr(self, key) is not None and getattr(self, other) is None:
                raise ValueError(f"`{key}` is given, but `{other}` is not.")
        return self


class PersonKeys(Keys):
    name: Name
    identity: Name | None = None
    video: File | None = None
    box: Rectangle | None = None
    side: File | None = None
    side_box: Rectangle | None = None
    headset: File | None = None
    headset_channel: Annotated[int, Field(ge=0)] | None = None
    gaze: File | None = None
    tiers: Annotated[list[str], Field(min_length=1)] | None = None

    @model_validator(mode="after")
    def _complete(self) -> Self:
        return self.require(box="video", side_box="side", headset_channel="headset")


class RecordingKeys(Keys):
    id: Name
    reference: File | None = None
    scored: Annotated[list[Span], Field(min_length=1)] | None = None
    group: Name | None = None
    split: Annotated[Literal["train", "dev", "test"], AnyCase] | None = None
    audio: File | None = None
    screen: File | None = None
    screen_box: Rectangle | None = None
    person: list[PersonKeys] = []

    @model_validator(mode="after")
    def _complete(self) -> Self:
        return self.require(screen_box="screen")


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
    metric: Annotated[Literal["der", "f", "mean_f"], AnyCase] = "der"
    publish_reference: bool = False
    recording: Annotated[list[RecordingKeys], Field(min_length=1)]


def read_keys(path: Path) -> DatasetKeys:
    """The checked keys of a `dataset.toml`."""
    text = read_text(path)
    try:
        table = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        hint = f" {BACKSLASHES}" if "\\" in text else ""
        raise InputError(f"{path} is not valid TOML: {error}.{hint}") from error
    try:
        return DatasetKeys.model_validate(table)
    except ValidationError as error:
        raise InputError(f"{path}{_explain(error.errors()[0], table)}") from error


def _explain(fault: Mapping[str, Any], table: Any) -> str:
    """The place of a fault, with recordings and people by name, and what is wrong there."""
    place = ""
    for step in fault["loc"]:
        table = table[step] if isinstance(step, int) else table.get(step)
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
