"""The turns of a file's tiers, whether or not anyone has said which are people's."""

import re
from collections.abc import Sequence
from pathlib import Path

from ...errors import InputError, some
from ...turns import Turns
from .guess import guess_cast
from .tier_names import REMARKS
from .tiers import Tier, TierMap, turns_of


def tier_contents(
    tiers: Sequence[Tier], chosen: TierMap | None, path: Path
) -> tuple[Turns, list[str]]:
    """The turns on the chosen tiers; or else on the people's, with a note on those left out."""
    if chosen is not None:
        return turns_of(tiers, chosen, path), []
    top = [tier for tier in tiers if tier.parent is None and tier.spans]
    chosen = _people_tiers(tiers, top, path)
    taken = [name for names in chosen.values() for name in names]
    left = [tier.name for tier in top if tier.name not in taken]
    note = f"Read from {path.name}: the tiers {some(taken, 20)}, and not {some(left, 20)}."
    return turns_of(tiers, chosen, path), [note] * bool(left)


def _people_tiers(tiers: Sequence[Tier], top: Sequence[Tier], path: Path) -> TierMap:
    """Refuses a file that leaves a doubt. A tier that repeats its name, as ours do, leaves none."""
    if len(top) < 2 or all(
        set(tier.texts) == {tier.name} and not re.fullmatch(REMARKS, tier.name, re.IGNORECASE)
        for tier in top
    ):
        return {tier.name: [tier.name] for tier in top}
    cast = guess_cast(tiers)
    chosen = {
        own[0].name if len(own) == 1 else name: [tier.name for tier in own]
        for name, own in cast.people.items()
        if any(tier.spans for tier in own)
    }
    if cast.unclear or not chosen:
        example = ",".join("+".join(each) for each in chosen.values()) or top[0].name
        raise InputError(
            f"{path} has tiers that may or may not be people: "
            f"{some((tier.name for tier in cast.unclear or top), 20)}. Name the people's tiers, as "
            f'in `bench score --tiers "{example}"`, or with `tiers` in dataset.toml.'
        )
    return chosen
