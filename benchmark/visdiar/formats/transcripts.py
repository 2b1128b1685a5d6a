"""Transcripts that say who speaks: WhisperX's JSON, and WebVTT with voices."""

import html
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from pydantic import AliasChoices, BaseModel, Field, ValidationError

from ..errors import InputError
from ..turns import Turns
from .rows import Contents
from .text import MOST_SECONDS, read_text

_Seconds = Annotated[float, Field(ge=-MOST_SECONDS, le=MOST_SECONDS)]
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]+)>")
_PREFIX = re.compile(r"^\[([^]\n]{1,80})\]:|\A([^:<\n]{1,40}): ")
"""As WhisperX and Zoom write a speaker."""


class _Segment(BaseModel, coerce_numbers_to_str=True):
    start: _Seconds
    end: _Seconds
    speaker: str | None = None


class _Transcript(BaseModel):
    segments: list[_Segment] = Field(validation_alias=AliasChoices("segments", "diarization"))


def read_json(path: Path) -> Contents:
    text = read_text(path)
    try:
        whole = f'{{"segments": {text}}}' if text.lstrip().startswith("[") else text
        segments = _Transcript.model_validate_json(whole).segments
    except ValidationError as error:
        fault = error.errors()[0]
        place = "".join(f"{step + 1 if isinstance(step, int) else step} " for step in fault["loc"])
        raise InputError(
            f"{path} is not JSON as WhisperX writes it ({place}{fault['msg'].lower()}). "
            'Write {"segments": [{"start": 0.5, "end": 2, "speaker": "A"}]}, or RTTM.'
        ) from None
    said = [(each.start, each.end, [each.speaker] if each.speaker else []) for each in segments]
    return _contents(path, said)


def read_webvtt(path: Path) -> Contents:
    import webvtt
    from webvtt.errors import MalformedCaptionError, MalformedFileError

    text = read_text(path).lstrip()
    try:
        cues = webvtt.from_string(text).captions
        if len(cues) < len(re.findall(r"(?m)^[ \t]*\d.*-->", text)):
            webvtt.from_string(text, strict=True)  # It names the cue that was passed over.
    except (MalformedCaptionError, MalformedFileError, ValueError) as error:
        raise InputError(
            f"{path} cannot be read as WebVTT: {str(error)[:200]}. It starts with WEBVTT, and "
            "times read 00:00:01.000 --> 00:00:04.000."
        ) from None
    voices = [_VOICE.findall(cue.raw_text) for cue in cues]
    if not any(voices):
        prefixes = [_PREFIX.findall(cue.raw_text) for cue in cues]
        # A colon in a few cues is punctuation.
        usual = 2 * sum(map(bool, prefixes)) > len(cues)
        voices = [[a or b for a, b in each if a or usual] for each in prefixes]
    voices = [list(map(html.unescape, names)) for names in voices]
    said = [
        (cue.start_time.in_milliseconds() / 1000, cue.end_time.in_milliseconds() / 1000, names)
        for cue, names in zip(cues, voices, strict=True)
    ]
    return _contents(path, said)


def _contents(path: Path, said: Sequence[tuple[float, float, Sequence[str]]]) -> Contents:
    nameless = sum(not names for *_, names in said)
    if said and nameless == len(said):
        raise InputError(
            f"{path} does not say who speaks. Make it with speaker labels (WhisperX's --diarize), "
            "or in WebVTT start each cue with a voice such as <v Ana>."
        )
    try:
        turns = Turns((start, end, name.strip()) for start, end, names in said for name in names)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    note = f"Left out of {path.name}, since they name nobody: {nameless} of {len(said)} segments."
    return Contents({path.stem: turns}, anonymous=True, notes=[note] * bool(nameless))
