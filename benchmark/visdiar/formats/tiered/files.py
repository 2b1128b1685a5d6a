"""Reading ELAN and TextGrid files as tiers or as turns."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ...recording import Modality
from ...turns import Turns
from .contents import tier_contents
from .elan import elan_tiers
from .guess import guess_cast
from .textgrid import textgrid_tiers
from .tiers import Tier, TierMap, by_label, turns_of

GLOSS_GAP = 1.0
"""Seconds. Between the signs of one turn, the hands move or hold for up to about this long."""


@dataclass(frozen=True)
class Annotated:
    """What `bench draft` makes of one file."""

    people: tuple[str, ...]
    """In the order of their tiers, those without a turn included."""
    turns: Turns
    modality: Modality | None
    """If the names of the tiers tell it."""


def read_tiers(path: Path | str, media: Sequence[Path] = ()) -> list[Tier]:
    """Every tier of an `.eaf` or `.TextGrid` file, on the clock of `media` as in `read_elan`."""
    path = Path(path)
    is_elan = path.suffix.lower() == ".eaf"
    return by_label(elan_tiers(path, media) if is_elan else textgrid_tiers(path))


def read_elan(path: Path | str, tiers: TierMap | None = None, media: Sequence[Path] = ()) -> Turns:
    """The turns of an `.eaf` file. Every annotation is a turn, unless its text marks a pause.

    `tiers` names each person's tiers; by default they are told from the others, or refused.
    Times are on the clock of `media`; by default, on that of the first file that it links.
    """
    return tier_contents(by_label(elan_tiers(Path(path), media)), tiers, Path(path))[0]


def read_textgrid(path: Path | str, tiers: TierMap | None = None) -> Turns:
    """The turns of a TextGrid, likewise. An interval without text is a pause."""
    return tier_contents(by_label(textgrid_tiers(Path(path))), tiers, Path(path))[0]


def read_tiered(
    path: Path | str, tiers: TierMap | None = None, media: Sequence[Path] = ()
) -> Turns:
    """`read_elan` or `read_textgrid`, by the file's suffix."""
    return tier_contents(read_tiers(path, media), tiers, Path(path))[0]


def read_annotated(
    path: Path | str, media: Sequence[Path] = (), tiers: TierMap | None = None
) -> Annotated:
    """People and whole turns, with glosses joined. Without `tiers`, theirs are guessed."""
    found = read_tiers(path, media)
    cast = guess_cast(found)
    signed, glossed = cast.signed, cast.glossed
    if tiers is None:
        tiers = {name: [tier.name for tier in own] for name, own in cast.people.items()}
    else:
        chosen = {name for own in tiers.values() for name in own}
        glossed = guess_cast([tier for tier in found if tier.name in chosen]).glossed
    turns = turns_of(found, tiers, Path(path))
    turns = turns.fill_gaps(GLOSS_GAP) if glossed else turns
    return Annotated(tuple(tiers), turns, "sign" if signed else None)
