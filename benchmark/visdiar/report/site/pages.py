"""The static site: a front page, and a folder of pages for each signature."""

import warnings
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from ...display.rendering import render
from ...errors import InputError
from ...locations import data_roots
from ...results.store import SITE, Store
from . import file_names
from .board_pages import board_files, card
from .file_names import board_key
from .folder import Card, SiteFolder, locked
from .stamps import remember_terms, stamp
from .timeline_files import Choices

FRONT = "index.html"
REPRODUCTIONS = "reproductions"


def write_site(
    store: Store,
    folder: Path | str,
    *,
    data: Iterable[Path | str] = (),
    video: bool = False,
    show_restricted: bool = False,
    quick: bool = False,
    warn: Callable[[str], None] = warnings.warn,
    progress: Callable[[str], None] = lambda step: None,
) -> Path:
    """Write the site of a store's results, and return its front page.

    Timelines need the datasets, which are sought in `data`. `video` adds films of the people to
    them, and `show_restricted` draws them for restricted corpora too. `quick` reads and renews only
    the leaderboards whose results or terms of publication have changed. What has to be left out is
    told to `warn`, and each slow step to `progress`.
    """
    choices = Choices(data_roots(data), video, show_restricted, quick, warn, progress)
    with locked(Path(folder)) as site:
        # Read under the lock, so that the last of several runs to finish shows them all.
        stamps, problems, keys = store.stamps(), store.problems, []
        if stamps:
            site.require_free(FRONT, [FRONT])
        for signature, results in stamps.items():
            key = board_key(signature)
            if not (quick and site.is_current(key, stamp(key, results, choices))):
                entries = store.entries(signature)
                unreadable, problems = store.problems.keys() - problems, problems | store.problems
                if not entries:
                    continue
                remember_terms(key, entries)
                # An unreadable result is told of again at each refresh, until it is mended.
                current = "" if unreadable else stamp(key, results, choices)
                board, files = board_files(entries, choices, site.files_of(key))
                files = {f"{key}/{name}": each for name, each in files.items()}
                site.write(key, files, current, card(board))
            keys.append(key)
        for problem in problems.values():
            warn(f"Left out of the site: {problem}")
        if not keys:
            where = " or ".join(map(str, store.folders))
            raise InputError(f"There are no results in {where}. `bench run` makes one.")
        site.keep_only([FRONT, *keys, *(k for k, c in site.cards().items() if c.of in keys)])
        _write_front(site, len(problems))
    return Path(folder) / FRONT


def site_of(results: Path | str | None) -> Path:
    """Where the site of a results folder is kept, unless another place is named."""
    return Path(results) / "site" if results else SITE


def refresh_site(
    results: Path | str | None = None,
    data: Iterable[Path | str] = (),
    warn: Callable[[str], None] = warnings.warn,
) -> Path:
    """Bring the site of a results folder, or of the default ones, up to date after a change."""
    return write_site(Store(results), site_of(results), data=data, quick=True, warn=warn)


def board_page(folder: Path | str, signature: str) -> Path:
    """Where the site in `folder` has the leaderboard of a signature."""
    return Path(folder) / board_key(signature) / "index.html"


def add_reproduction(
    folder: Path, paper: str, signature: str, title: str, files: Mapping[str, str]
) -> Path:
    """Add a page with its exports, which stays as long as its leaderboard. Returns the page."""
    board = board_key(signature)
    key = f"{REPRODUCTIONS}/{file_names.key(paper, paper + signature)}"
    with locked(folder) as site:
        placed = {f"{key}/{name}": text for name, text in files.items()}
        site.write(key, placed, card=Card(title=title, of=board))
    return folder / key / "index.html"


def _write_front(site: SiteFolder, unreadable: int) -> None:
    cards = sorted(site.cards().items(), key=lambda each: (each[1].place, each[1].title))
    page = render(
        FRONT,
        boards=[(key, card) for key, card in cards if not card.of],
        reproductions=[(key, card) for key, card in cards if card.of],
        unreadable=unreadable,
    )
    site.write(FRONT, {FRONT: page})
