"""Keeping this computer's folders out of a result, which may be published."""

import os
from collections.abc import Iterable
from pathlib import Path

from ..digests import digest
from ..locations import cache_folder

CACHE = "<cache>"
"""Stands for the cache folder, so that a terminal can still say where a log is."""


def parameter_path(path: Path) -> str:
    """What a result records of an absolute path: its name, and a hash to tell it by."""
    return f"{'…' if path == Path.home() else path.name}#{digest(path)[:8]}"


def without_folders(message: str, known: Iterable[Path] = ()) -> str:
    """An error's message with each local folder cut to `…`.

    Text counts as a folder if the file system has that folder, or if a `known` path lies in it. So
    spaces, commas or any other characters in a folder's name make no difference.
    """
    message = message.replace(str(cache_folder()), CACHE)
    if os.sep == "\\":  # An OSError quotes its file with doubled backslashes.
        message = message.replace("\\\\", "\\")
    folders = {str(folder) for path in known for folder in path.parents if folder.name}
    kept, start = "", 0
    while start < len(message):
        inside_word = start and (message[start - 1].isalnum() or message[start - 1] in "/.>_-")
        end = start if inside_word else _folder_end(message, start, folders)
        kept += "…" if end > start else message[start]
        start = max(end, start + 1)
    return kept


def _folder_end(text: str, start: int, folders: set[str]) -> int:
    """Where the longest absolute folder that begins at `start` ends; `start` if none does."""
    if not os.path.isabs(text[start : start + 3]):  # noqa: PTH117
        return start
    home = str(Path.home())
    end = start + len(home) if text.startswith(home, start) and Path.home().name else start
    for stop in range(start + 2, min(len(text), start + 1000)):
        if text[stop] in "/\\":
            folder = text[start:stop]
            if folder in folders or (folder.strip("/\\") and os.path.isdir(folder)):  # noqa: PTH112
                end = max(end, stop)
    return end
