"""Tiers, which ELAN and Praat files have in common, and how they become people's turns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from ...errors import InputError, unknown
from ...turns import Turns

TierMap: TypeAlias = Mapping[str, Sequence[str]]
"""The names of each person's tiers."""


@dataclass(frozen=True)
class Tier:
    """The annotations of one tier, without their text."""

    name: str
    spans: tuple[tuple[float, float], ...]
    """Start and end of each annotation, in seconds on the media's clock."""
    parent: str | None = None
    participant: str = ""
    """As typed by the annotator: it may be empty, or the same for different people."""
    symbolic: bool = False
    """Whether it borrows all its times from the annotations that it refers to."""


def turns_of(found: Sequence[Tier], chosen: TierMap | None, path: Path) -> Turns:
    """The turns on each person's tiers. By default, each tier without a parent is a person."""
    if chosen is None:
        chosen = {tier.name: [tier.name] for tier in found if tier.parent is None and tier.spans}
    owners: dict[str, str] = {}
    turns = []
    for person, names in chosen.items():
        for name in names:
            tiers = [tier for tier in found if tier.name == name]
            if not tiers:
                raise unknown(f"tier in {path} named", name, (tier.name for tier in found))
            if len(tiers) > 1:
                raise InputError(f"{path} has {len(tiers)} tiers named {name!r}. Rename them.")
            if owners.setdefault(name, person) != person:
                raise InputError(
                    f"The tier {name!r} of {path} is given to both {owners[name]!r} and "
                    f"{person!r}. A tier belongs to one person."
                )
            turns += [(start, end, person) for start, end in tiers[0].spans]
    try:
        return Turns(turns)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def new_tiers(turns: Turns, people: Sequence[str], taken: Sequence[str]) -> dict[str, str]:
    """The tier to write each person on: their name, marked if the file has such a tier already."""
    tiers: dict[str, str] = {}
    for person in dict.fromkeys((*people, *turns.people)):
        name, count = person, 0
        while name in taken or name in tiers.values():
            count += 1
            name = f"{person} (visdiar{f' {count}' if count > 1 else ''})"
        tiers[person] = name
    return tiers


def require_copy(path: Path, base: Path | None) -> None:
    """Refuse to write over the file that tiers are being added to."""
    if base and path.exists() and path.samefile(base):
        raise InputError(f"Tiers are added to a copy of {base}. Give the copy another name.")
