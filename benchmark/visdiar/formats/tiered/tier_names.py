"""What a tier's name says of what it holds, and of whose it is."""

import re
from dataclasses import dataclass
from typing import Literal, TypeAlias

from ..names import composed

Kind: TypeAlias = Literal["aside", "signs", "translation", "turns", "words", "bare"]
"""An aside is nobody's speech or signing. A bare name has no word that we know, as "Ana" has."""

REMARKS = r"[ck]omment\w*|notes?|notiz\w*|remarks?|opmerking\w*|anmerkung\w*|observations?"
_KINDS: dict[Kind, str] = {
    "aside": REMARKS + r"|markers?|cod(es?|ing)|context|(sub)?sampl\w+|periodic|random|onoff|"
    r"remember|events?|topics?|scenes?|tasks?|trials?|stimul\w+|conditions?|phases?|sections?|"
    r"noises?|music|background|meta(data)?|info|todo|gaze|gest(ures?|en?|ik)|mouth\w*|"
    r"mund(bild|gestik)|eye(s|brows?|gaze)",
    "signs": r"\w*gloss\w*|glos|lexem\w*|geb(ä|ae)rden?|signs?|[lr]h|hands?",
    "translation": r"\w*transl\w*|(ü|ue)bersetzung|vertaling|tradu[cçz]\w+",
    "turns": r"spe?e?ch|speaking|signing|utt(erance)?s?|äußerung(en)?|trans[ck]ri\w+|ortho\w*|"
    r"turns?|te?xt|tx|sentences?|clauses?|phrases?",
    "words": r"words?|phon(em)?es?|tokens?|syllables?",
}
_HAND = r"[lr]|left|right|both|two|links|rechts|non|(non)?dom(inant)?|weak|strong|id"
_FILLER = (
    r"free|lit(eral)?|narrow|into|in|of|tier|en|de|nl|fr|es|engl?(ish|ische?)?|deutsche?|german|"
    r"dutch|french|spanish|asl|bsl|dgs|ngt|lsf|auslan"
)
_ROLE = r"signer|speaker|person|participant|sprecher"


@dataclass(frozen=True)
class TierName:
    kind: Kind
    telling: frozenset[str]
    """The words that give its kind, in lower case."""
    owner: tuple[str, ...]
    """The words that are left: "S1" of "GlossL S1", and none of "Free Translation"."""


def parse_name(name: str, *, sides_are_hands: bool = False) -> TierName:
    """By default, tiers called just "left" and "right" are two people's."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", composed(name))
    words = re.findall(r"[^\W_]+", re.sub(r"(?i)\bon[\W_]off", "onoff", spaced))
    found = {kind: _matching(pattern, words) for kind, pattern in _KINDS.items()}
    if sides_are_hands and _matching(_HAND, words) == words:
        found["signs"] = words
    kind: Kind = next((kind for kind in found if found[kind]), "bare")
    telling = [word for each in found.values() for word in each]
    if kind != "bare":
        spent = telling + _matching(f"{_FILLER}|{_HAND}" if kind == "signs" else _FILLER, words)
        words = [word for word in words if word not in spent]
    owner = [word for word in words if word not in _matching(_ROLE, words)] or words
    return TierName(kind, frozenset(word.lower() for word in telling), tuple(owner))


def _matching(pattern: str, words: list[str]) -> list[str]:
    return [word for word in words if re.fullmatch(pattern, word, re.IGNORECASE)]
