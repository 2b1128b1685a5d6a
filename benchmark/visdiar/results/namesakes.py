"""Results that share a name and a leaderboard, such as a local run and a published result."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from .entry import Entry

LOCAL_RUN, PUBLISHED_RESULT = "local", "published"
Placed = tuple[str, Entry]
"""One of those two words, and a result."""


def told_apart(namesakes: Iterable[Placed]) -> Iterator[Entry]:
    """Those that no later one stands for, oldest first. If several are left, names say which."""
    by_age = sorted(namesakes, key=lambda each: each[1].result.created)
    kept = [a for i, a in enumerate(by_age, 1) if not any(_stands_for(b, a) for b in by_age[i:])]
    places = [place for place, _ in kept]
    for place, entry in kept:
        if places.count(place) > 1 and entry.result.format == 1:
            place += ", format 1"
        marked = entry.result.model_copy(update={"name": f"{entry.result.name} ({place})"})
        yield replace(entry, result=marked) if len(kept) > 1 else entry


def _stands_for(later: Placed, earlier: Placed) -> bool:
    """Whether it is a rerun of the earlier result, or that very run as it was submitted."""
    a, b = later[1].result, earlier[1].result
    if later[0] == earlier[0]:
        return a.format == b.format or a.command == b.command != ""
    # No two runs take the same CPU time.
    return later[0] == PUBLISHED_RESULT and (a.cost, a.recordings) == (b.cost, b.recordings)
