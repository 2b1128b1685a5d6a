"""ELAN and TextGrid files behind one pair of calls."""

from collections.abc import Sequence
from pathlib import Path

from ...turns import Turns
from .elan import elan_tiers
from .textgrid import textgrid_tiers
from .tiers import Tier, TierMap, turns_of


def is_tiered(path: Path | str) -> bool:
    return Path(path).suffix.lower() in (".eaf", ".textgrid")


def read_tiers(path: Path | str, media: Sequence[Path] = ()) -> list[Tier]:
    """Every tier of an `.eaf` or `.TextGrid` file, on the clock of `media` as in `read_elan`."""
    path = Path(path)
    return elan_tiers(path, media) if path.suffix.lower() == ".eaf" else textgrid_tiers(path)


def read_tiered(
    path: Path | str, tiers: TierMap | None = None, media: Sequence[Path] = ()
) -> Turns:
    """`read_elan` or `read_textgrid`, by the file's suffix."""
    return turns_of(read_tiers(path, media), tiers, Path(path))
