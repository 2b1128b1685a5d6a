"""Showing and clearing the cache. Results are not kept in it."""

import shutil
from collections.abc import Iterable

from ...errors import unknown
from ...locations import cache_folder

PARTS = {
    "features": "features of each camera",
    "steps": "face tracks, and other cached steps",
    "models": "trained systems",
    "outputs": "each recording's output",
    "demo": "rendered demo media",
    "degraded": "degraded copies of media",
    "films": "videos for timelines",
    "templates": "compiled page templates",
    "boards": "where the datasets of leaderboards are defined",
    "digests": "checksums of media files",
    "reads": "lists of the files that systems read",
    "plugins": "pointers to systems in files",
    "logs": "tracebacks of failures",
}


def cache_sizes() -> dict[str, tuple[int, int]]:
    """The number of files and of bytes in each part."""
    sizes = {
        part: [path.stat().st_size for path in (cache_folder() / part).rglob("*") if path.is_file()]
        for part in PARTS
    }
    return {part: (len(each), sum(each)) for part, each in sizes.items()}


def clear_cache(parts: Iterable[str] = PARTS) -> None:
    """Delete these parts, and nothing else in the folder."""
    parts = list(parts)
    for part in parts:
        if part not in PARTS:
            raise unknown("part of the cache named", part, PARTS)
    for part in parts:
        if (folder := cache_folder() / part).exists():
            shutil.rmtree(folder)
