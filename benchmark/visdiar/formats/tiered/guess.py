"""Which tiers of a file hold whose turns: a guess, for the user to check."""

import re
from collections.abc import Sequence

from .tiers import Tier

KINDS = (
    "gloss|lexem|geb(ä|ae)rde",
    "spe?e?ch|utter|transcri|ortho|sign|turn|text",
    "transl|übersetz|vertal|traduc",
)
"""What the names of tiers with turns contain, best first. Glosses follow the hands most closely."""
SIGNED = f"{KINDS[0]}|sign"
REMARKS = "comment|note|remark|marker|code|context"
HAND = re.compile(
    r"(?<=gloss)[lr]\b|(?<![a-z0-9])(?:[lr]h?|left|right|both|(?:non-?)?dom(?:inant)?)(?![a-z0-9])",
    re.IGNORECASE,
)
"""As in `GlossL S1`, `Lexem_Gebärde_r_A` and `RH-IDgloss`."""


def guess_people(tiers: Sequence[Tier]) -> dict[str, list[Tier]]:
    """People's tiers by a name for each. `PARTICIPANT` never joins tiers: people may share one."""
    by_owner: dict[str, list[Tier]] = {}
    for tier in _chosen(tiers):
        handed = re.search(KINDS[0], tier.name, re.IGNORECASE)
        by_owner.setdefault(HAND.sub("", tier.name) if handed else tier.name, []).append(tier)
    # What tells the owners apart is their name: "S1" of "Gloss S1" and "Gloss S2".
    words = {owner: re.findall(r"[^\W_]+", owner) for owner in by_owner}
    shared = {
        word for each in words.values() for word in each if all(word in o for o in words.values())
    }
    names = [" ".join(word for word in each if word not in shared) for each in words.values()]
    if "" in names or len({name.lower() for name in names}) < len(names):
        names = [f"person{number}" for number in range(1, len(names) + 1)]
    return dict(zip(names, by_owner.values(), strict=True))


def is_signed(tiers: Sequence[Tier]) -> bool:
    """Whether the names of these tiers speak of signing."""
    return any(re.search(SIGNED, tier.name, re.IGNORECASE) for tier in tiers)


def _chosen(tiers: Sequence[Tier]) -> list[Tier]:
    timed = [
        tier
        for tier in tiers
        if tier.spans and not tier.symbolic and not re.search(REMARKS, tier.name, re.IGNORECASE)
    ]
    top = [tier for tier in timed if tier.parent is None]
    candidates = [[t for t in timed if re.search(kind, t.name, re.IGNORECASE)] for kind in KINDS]
    best = next(filter(None, [*candidates, [tier for tier in top if tier.participant]]), top)
    return [tier for tier in best if tier.parent not in {each.name for each in best}]
