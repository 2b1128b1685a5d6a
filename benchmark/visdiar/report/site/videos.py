"""Everyone's main view in one video that browsers play, which few corpora's own files are."""

import math
from collections.abc import Callable
from pathlib import Path

from ... import inspection, running
from ...digests import digest
from ...errors import VisdiarError, some
from ...locations import cache_folder
from ...protocol import Example, Protocol


def films_of(
    protocol: Protocol, warn: Callable[[str], None], progress: Callable[[str], None]
) -> dict[str, Path]:
    """A cached file for each test recording whose video is here, starting when it starts."""
    films, faults = {}, {}
    for i, example in enumerate(protocol.tests, 1):
        progress(f"Video {i}/{len(protocol.tests)} of {protocol.name}: {example.id}")
        try:
            films[example.id] = _film(protocol, example)
        except (VisdiarError, OSError) as error:
            faults[example.id] = error
    if faults:
        warn(f"{protocol.name} has no video of {some(faults)}. {next(iter(faults.values()))}")
    return films


def _film(protocol: Protocol, example: Example) -> Path:
    [recording] = running.ready(protocol, [example.recording.only({"video"})])
    path = cache_folder() / "films" / f"{digest(recording, protocol.caveat)}.mp4"
    if not path.exists():
        inspection.write_overlay(recording, path, math.inf, protocol.caveat, painter=None)
    return path
