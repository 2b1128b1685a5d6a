"""Tiers, which ELAN and Praat files have in common, and how they become people's turns."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self, TypeAlias

from ...errors import InputError, unknown
from ...turns import Turns
from ..names import are_answers, folded, is_pause, negatives, respelling

TierMap: TypeAlias = Mapping[str, Sequence[str]]
"""The names of each person's tiers."""

_WHO = re.compile(r"(speaker|signer|person|spk)s?(.?(id|label|name|turn)s?)?|who|diari[sz]ation")


class NoSuchTier(InputError):
    """A file lacks a tier that was chosen."""


@dataclass(frozen=True)
class Tier:
    """The annotations of one tier, without those that mark a pause."""

    name: str
    spans: tuple[tuple[float, float], ...]
    """Start and end of each annotation, in seconds on the media's clock."""
    parent: str | None = None
    participant: str = ""
    """As typed by the annotator: it may be empty, or the same for different people."""
    symbolic: bool = False
    """Whether it borrows all its times from the annotations that it refers to."""
    texts: tuple[str, ...] = ()
    type: str = ""
    """ELAN's linguistic type."""

    def holding(self, annotations: Iterable[tuple[float, float, str]]) -> Self:
        """With these starts, ends and texts."""
        annotations = list(annotations)
        texts = {text for *_, text in annotations} - {self.name}
        quiet = set(filter(is_pause, texts))
        # "No" may be what someone says, and "0" a speaker's name.
        spoken = {"yes", "no"} & {*map(folded, texts)} or _WHO.fullmatch(folded(self.name))
        quiet |= negatives(texts) if are_answers(texts) and not spoken else set()
        kept = [each for each in annotations if each[2] not in quiet]
        spans = tuple((start, end) for start, end, _ in kept)
        return replace(self, spans=spans, texts=tuple(text for *_, text in kept))


def by_label(tiers: Iterable[Tier]) -> list[Tier]:
    """With a tier such as "speaker", whose texts are people's names, as a tier for each of them."""
    found = []
    for tier in tiers:
        names = dict.fromkeys(tier.texts)
        short = all(0 < len(name.split()) <= 2 for name in names)
        if _WHO.fullmatch(folded(tier.name)) and short and len(names) > 1 and not tier.symbolic:
            spans: dict[str, list[tuple[float, float]]] = {name: [] for name in names}
            for span, name in zip(tier.spans, tier.texts, strict=True):
                spans[name].append(span)
            found += [Tier(who, tuple(own), texts=(who,) * len(own)) for who, own in spans.items()]
        else:
            found.append(tier)
    return found


def tier_map(text: str) -> dict[str, list[str]]:
    """People's tiers as `--tiers` gives them: `Ana,Ben` or `S1=GlossL S1+GlossR S1,S2=Gloss S2`."""
    chosen = {}
    for person in filter(str.strip, text.split(",")):
        name, _, tiers = person.rpartition("=")
        chosen[(name or tiers).strip()] = [each.strip() for each in tiers.split("+")]
    if not chosen:
        raise InputError("Name at least one tier, as in --tiers Ana,Ben.")
    return chosen


def turns_of(found: Sequence[Tier], chosen: TierMap, path: Path) -> Turns:
    """The turns on each person's tiers."""
    owners: dict[str, str] = {}
    turns = []
    for person, names in chosen.items():
        for name in respelling(names, (tier.name for tier in found)).values():
            tiers = [tier for tier in found if tier.name == name]
            if not tiers:
                known = (tier.name for tier in found)
                raise NoSuchTier(str(unknown(f"tier in {path} named", name, known)))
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
        if re.search(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]", person):
            raise InputError(f"No tier can be named {person!r}. Remove its control characters.")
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
