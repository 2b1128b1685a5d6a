"""Keeping the folders of the submitter's computer out of an entry."""

import os
import shlex
from collections.abc import Iterator
from pathlib import PureWindowsPath

from pydantic import JsonValue

from ..results.result import Result


def without_folders(text: str) -> str:
    """A path as its last part. So too the end of a text, from a word that starts a path."""
    words = text.split(" ")
    for first in range(len(words)):
        tail = " ".join(words[first:])
        if _is_rooted(tail) or os.path.exists(tail):  # noqa: PTH110
            return " ".join([*words[:first], PureWindowsPath(tail).name or tail])
    return text


def without_parameter_folders(result: Result) -> Result:
    """A run with each path among its parameters cut short, as runs of format 1 did not."""
    paths = sorted(_paths(result.method.parameters), key=len, reverse=True)

    def cut(value: JsonValue) -> JsonValue:
        if isinstance(value, dict):
            return {key: cut(each) for key, each in value.items()}
        if isinstance(value, list):
            return list(map(cut, value))
        for path in paths if isinstance(value, str) else ():
            value = str(value).replace(path, PureWindowsPath(path).name)
        return value

    if not paths:
        return result
    command = shlex.join(str(cut(word)) for word in shlex.split(result.command))
    texts = cut(result.model_dump(mode="json", include={"name", "method", "notes"}))
    assert isinstance(texts, dict)
    return Result.model_validate({**dict(result), **texts, "command": command})


def _paths(value: JsonValue) -> Iterator[str]:
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _paths(each)
    elif isinstance(value, str) and _is_rooted(value):
        yield value


def _is_rooted(text: str) -> bool:
    """Whether it is a path from a root or from the home folder, on any system."""
    path = PureWindowsPath(text)
    rooted = bool(path.root) or path.parts[:1] == ("~",)
    return rooted and len(path.parts) > 1 and not text.startswith("/ ")
