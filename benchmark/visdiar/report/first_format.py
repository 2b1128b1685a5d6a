"""Results of format 1, made fit to show. They may hold local paths, and have no disclosure."""

import hashlib
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PureWindowsPath

from pydantic import JsonValue

from ..results.result import Result

WITHHELD = "its result.json gives the reason"
"""A failure's text of that time may name any file."""


def shown(result: Result) -> Result:
    """Without the folders of its path parameters, and with its disclosure in its own field."""
    if result.format != 1:
        return result
    method = result.method
    paths = sorted(set(_paths([*method.parameters.values(), *method.training])), key=len)[::-1]

    def cut(text: str) -> str:
        for path in paths:
            for written in path, path.replace("\\", "\\\\"):
                text = text.replace(written, f"…/{PureWindowsPath(path).name}")
        return text

    def cut_value(value: JsonValue) -> JsonValue:
        if isinstance(value, dict):
            return {key: cut_value(each) for key, each in value.items()}
        if isinstance(value, list):
            return list(map(cut_value, value))
        return cut(value) if isinstance(value, str) else value

    name, command = cut(result.name), result.command
    if name != result.name:  # Files of one name in two folders are still two results.
        name += f" #{hashlib.sha256(result.name.encode()).hexdigest()[:4]}"
    if paths:
        command = ""
        with suppress(ValueError):
            command = shlex.join(map(cut, shlex.split(result.command)))
    sentences = re.split(r"(?<=\.) ", " ".join([method.description, *result.notes]))
    admitted = [each for each in sentences if "scores" in each and re.search("see(n|ing)", each)]
    changes = {
        "parameters": cut_value(method.parameters),
        "training": tuple(map(cut, method.training)),
        "disclosure": method.disclosure or " ".join(admitted).strip(),
    }
    return result.model_copy(
        update={
            "name": name,
            "command": command,
            "method": method.model_copy(update=changes),
            "notes": tuple(map(cut, result.notes)),
            "failures": dict.fromkeys(result.failures, WITHHELD),
            # It was that of whoever the dataset listed first.
            "task": result.task.model_copy(update={"chance": {}}),
        }
    )


def _paths(value: JsonValue) -> Iterator[str]:
    """The values that are, as a whole, a path from outside the working folder, on any system."""
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _paths(each)
    elif isinstance(value, str):
        path = PureWindowsPath(value)
        if len(path.parts) > 1 and (path.root or path.parts[0] in ("~", "..")):
            yield value
