"""Everyone's main view in one video that browsers play, which few corpora's own files are."""

import math
from collections.abc import Callable
from pathlib import Path

from ... import inspection, running
from ...digests import digest
from ...errors import VisdiarError, some
from ...locations import cache_folder
from ...protocol import Protocol
from ...recording import Recording


def films_of(
    protocol: Protocol, warn: Callable[[str], None], progress: Callable[[str], None]
) -> dict[str, Path]:
    """A cached file for each test recording whose video is here, starting when it starts."""
    films, faults = {}, {}
    for i, example in enumerate(protocol.tests, 1):
        try:
            [recording] = running.ready(protocol, [example.recording.only({"video"})])
            if recording.views():
                progress(f"Video {i}/{len(protocol.tests)} of {protocol.name}: {example.id}")
                films[example.id] = _film(recording, protocol.caveat)
        except (VisdiarError, OSError) as error:
            faults[example.id] = error
    if faults:
        warn(f"{protocol.name} has no video of {some(faults)}. {next(iter(faults.values()))}")
    return films


def _film(recording: Recording, caveat: str) -> Path:
    path = cache_folder() / "films" / f"{digest(recording, caveat)}.mp4"
    if not path.exists():
        inspection.write_overlay(recording, path, math.inf, caveat, painter=None)
    return path
