"""Which tiers of a file hold whose turns, going by their names and their times."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from ...regions import union, without
from ..names import folded
from .tier_names import Kind, TierName, parse_name
from .tiers import Tier


@dataclass(frozen=True)
class Cast:
    """The people of one file, in the order of their tiers."""

    people: dict[str, list[Tier]]
    """Their tiers of whole turns where they have any, else their glosses. They may be empty."""
    unclear: list[Tier]
    """Annotated tiers that are left out, though they might be someone's."""
    signed: bool
    """Whether the names of the tiers speak of signing."""
    glossed: bool
    """Whether someone's tiers hold single signs, with gaps between them."""


@dataclass(eq=False)
class _Owner:
    """The tiers whose names have the same owner."""

    words: tuple[str, ...]
    named: list[tuple[Tier, TierName]] = field(default_factory=list)

    def of(self, *kinds: Kind) -> list[Tier]:
        return [tier for tier, name in self.named if not kinds or name.kind in kinds]

    def telling(self) -> set[str]:
        return {word for _, name in self.named for word in name.telling}

    def best(self) -> list[Tier]:
        """A tier of whole turns, unless it leaves out much of what has been glossed."""
        signs = self.of("signs")
        for whole in (self.of("bare"), *([t] for t in self.of("turns") + self.of("translation"))):
            if _spans(whole) and _share(signs, whole) >= 0.7:
                return whole
        parts = signs or self.of("words")
        return parts if _spans(parts) else (self.of("turns", "bare", "translation")[:1] or parts)


def guess_cast(tiers: Sequence[Tier]) -> Cast:
    """`PARTICIPANT` never joins tiers, since different people may share one."""
    owners = _owners(tiers)
    annotated = [each for each in owners if _spans(each.of())] or owners
    annotated = [each for each in annotated if not _is_layer(each, annotated)]
    people, possible = _people(annotated, owners)
    partners = [
        each
        for each in possible
        if not _spans(each.of()) and not any(_extends(each, other) for other in possible)
    ]
    people = [each for each in owners if each in {*people, *partners}]
    # The DGS Corpus has tiers for a moderator, who has no camera and is not one of the pair.
    if {("A",), ("B",)} <= {each.words for each in people if each.of("signs")}:
        people = [each for each in people if each.words != ("Mod",)]

    names = [
        each.of("bare")[0].name if each.of("bare") else " ".join(each.words) for each in people
    ]
    names = [name or f"person{number}" for number, name in enumerate(names, 1)]
    left = [each for each in annotated if each not in people]
    unclear = [tier for each in left for tier in each.of("bare", "turns", "signs")]
    # "Comments Ana" is an aside of Ana's, but "Task giver" may be a person.
    known = {word for each in owners for word in each.words}
    for tier in tiers:
        if not tier.parent and (name := parse_name(tier.name)).kind == "aside":
            unclear += [tier] * any(len(word) > 3 for word in {*name.owner} - known)
    return Cast(
        {name: each.best() for name, each in zip(names, people, strict=True)},
        [tier for tier in unclear if tier.spans],
        signed=any(each.of("signs") or "signing" in each.telling() for each in people),
        glossed=any(_spans(each.best()) and each.best() == each.of("signs") for each in people),
    )


def _owners(tiers: Sequence[Tier]) -> list[_Owner]:
    hands = any(folded(tier.name) == "both" for tier in tiers)
    hands &= {"left", "right"} <= {folded(tier.name) for tier in tiers}
    names = {tier.name: parse_name(tier.name, sides_are_hands=hands) for tier in tiers}
    asides = {name for name in names if names[name].kind == "aside"}
    owners: dict[str, _Owner] = {}
    for tier in tiers:
        name = names[tier.name]
        inner = tier.parent and tier.parent not in asides and name.kind != "signs"
        unused = not tier.spans and (tier.parent or tier.name == "default")
        if not (inner or unused or tier.symbolic or name.kind == "aside"):
            owner = owners.setdefault(folded(" ".join(name.owner)), _Owner(name.owner))
            owner.named.append((tier, name))
    return list(owners.values())


def _people(
    annotated: Sequence[_Owner], owners: Sequence[_Owner]
) -> tuple[list[_Owner], list[_Owner]]:
    """The annotated owners who are people, and all owners whose tiers are named as theirs are.

    Where a file names its tiers as in "Gloss S1", a bare name is no person's; and vice versa.
    """
    bare = [each for each in annotated if each.of("bare")]
    if bare and not any(each.words or each.of("signs") for each in annotated if each not in bare):
        people = _plain(bare)
        styles = set(map(_style, people))
        return people, [each for each in owners if each.of("bare") and _style(each) in styles]
    named = {word for each in annotated if each.words for word in each.telling()}
    people = [each for each in annotated if each.telling() & (named or each.telling())]
    telling = {word for each in people for word in each.telling()}
    return people, [each for each in owners if each.words and each.telling() & telling]


def _is_layer(owner: _Owner, everyone: Sequence[_Owner]) -> bool:
    """Whether these are further tiers of someone else: "W-RGU", or a second translation."""
    own = owner.of()
    for place, other in enumerate(everyone):
        if other is owner or not other.telling():
            continue
        if not owner.telling():
            if _extends(owner, other):
                return True
        elif own == owner.of("translation") and _spans(own) and _share(own, other.of()) > 0.9:
            first = place < everyone.index(owner) or other.of() != other.of("translation")
            if first and _share(other.of(), own) > 0.9:
                return True
    return False


def _plain(owners: Sequence[_Owner]) -> list[_Owner]:
    """Of owners with bare names, those whose tiers look like a person's."""
    lengths = {each: np.median(np.diff(_spans(each.of()) or [(0, 0)])) for each in owners}
    styles = Counter(map(_style, owners))
    people = []
    for each in owners:
        finer = [other for other in owners if 3 * lengths[other] < lengths[each]]
        seconds = np.diff(_spans(each.of())).round(2)
        sampled = finer and len(seconds) > 1 and 30 <= seconds.min() == seconds.max()
        encloses = len(finer) > 1 and _share((t for o in finer for t in o.of()), each.of()) > 0.9
        odd = styles[_style(each)] < max(styles.values())
        extends = any(_extends(each, other) for other in owners)
        if not (sampled or encloses or odd or extends):
            people.append(each)
    return people


def _extends(owner: _Owner, other: _Owner) -> bool:
    """As "Ana (nods)" does "Ana"."""
    return bool(other.words) and {*other.words} < {*owner.words}


def _style(owner: _Owner) -> tuple[str, bool]:
    return owner.of("bare")[0].type, bool(owner.of("bare")[0].participant)


def _spans(tiers: Iterable[Tier]) -> list[tuple[float, float]]:
    return [span for tier in tiers for span in tier.spans]


def _share(inner: Iterable[Tier], outer: Iterable[Tier]) -> float:
    """How much of the time of the first tiers lies within the others."""
    within = union(_spans(inner))
    outside = np.diff(without(within, _spans(outer))).sum()
    return float(1 - outside / np.diff(within).sum()) if len(within) else 1.0
