"""The static site: a front page, and a folder of pages for each signature."""

import hashlib
import warnings
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from ...display import labels
from ...display.rendering import render
from ...errors import InputError
from ...locations import data_roots
from ...results.store import Entry, Store
from ..standings import leaderboard
from .board_pages import Choices, board_files, board_key, result_key
from .folder import locked

FRONT = "index.html"


def write_site(
    store: Store,
    folder: Path | str,
    *,
    data: Iterable[Path | str] = (),
    video: bool = False,
    show_restricted: bool = False,
    quick: bool = False,
    warn: Callable[[str], None] = warnings.warn,
) -> Path:
    """Write the site of a store's results, and return its front page.

    Timelines need the datasets, which are sought in `data`. `video` adds films of the people to
    them, and `show_restricted` draws them for restricted corpora too. `quick` leaves leaderboards
    alone whose results have not changed. What has to be left out is told to `warn`.
    """
    choices = Choices(data_roots(data), video, show_restricted)
    with locked(Path(folder)) as site:
        # Read under the lock, so that the last of several runs to finish shows them all.
        by_board: dict[str, list[Entry]] = {}
        for entry in store.entries():
            by_board.setdefault(board_key(entry.result.task.signature), []).append(entry)
        for problem in store.problems.values():
            warn(f"Left out of the site: {problem}")
        if not by_board:
            where = " or ".join(map(str, store.folders))
            raise InputError(f"There are no results in {where}. `bench run` makes one.")
        site.require_free(FRONT, [FRONT])

        boards = {key: leaderboard(entries) for key, entries in by_board.items()}
        for key, entries in by_board.items():
            stamp = _stamp(entries, choices)
            if not (quick and site.is_current(key, stamp)):
                files = board_files(boards[key], entries, choices, warn, explain=not quick)
                site.write(key, {f"{key}/{name}": each for name, each in files.items()}, stamp)

        order = sorted(boards.items(), key=lambda each: (each[1].task.synthetic, each[1].title))
        front = render(
            FRONT, boards=order, unreadable=len(store.problems), labels=labels, key=result_key
        )
        site.write(FRONT, {FRONT: front})
        site.keep_only([FRONT, *boards])
    return Path(folder) / FRONT


def board_page(folder: Path | str, signature: str) -> Path:
    """Where the site in `folder` has the leaderboard of a signature."""
    return Path(folder) / board_key(signature) / "index.html"


def _stamp(entries: Sequence[Entry], choices: Choices) -> str:
    """A digest of a leaderboard's results, the choices, and the code that lays it out."""
    digest = hashlib.sha256(ascii(choices).encode())
    for entry in entries:
        digest.update(f"{entry.result.model_dump_json()}{entry.rescorable}".encode())
    harness = Path(__file__).parents[2]
    patterns = "report/**/*.py", "display/*.py", "display/templates/*"
    for file in sorted(file for pattern in patterns for file in harness.glob(pattern)):
        digest.update(file.read_bytes())
    return digest.hexdigest()
