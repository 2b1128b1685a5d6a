"""What names and labels mean: which are one name, one person everywhere, or a pause."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

_ROLES = re.compile(
    "(speaker|signer|person|participant|subject|talker|voice|face|seat|camera|tier|gloss|"
    "translation|speech|interview(er|ee)|host|guest|moderator|anchor|manager|designer|expert|"
    "teacher|student|doctor|patient|parent|mother|father|sister|brother|child|adult|wo?m[ae]n|"
    "m[ae]n|girl|boy|(fe)?male|left|right|middle|cent(er|re)|front|back|top|bottom|first|second|"
    "third|one|two|three|four|other|unknown|off|no)s?"
)
_ACTIVE = "speech|speak(ing)?|talk(ing)?|sign(ing)?|sound(ing)?|voiced?|active"
_PAUSE = re.compile(rf"sil|silent|silence|pause|inactive|(not|non|no)[ _-]?({_ACTIVE})|[#_-]")
_NO = re.compile(rf"{_PAUSE.pattern}|0(\.0+)?|false|no?|off|listening")
_ANSWER = re.compile(rf"{_NO.pattern}|{_ACTIVE}|1(\.0+)?|true|y(es)?|on")


def composed(text: str) -> str:
    """With each accent part of its letter. macOS writes it as a character of its own."""
    return unicodedata.normalize("NFC", text)


def folded(name: str) -> str:
    """What all spellings of a name share, whatever their letter case, accent form and spacing."""
    return composed(" ".join(name.casefold().split()))


def words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", folded(name))


def full_name(name: str) -> str | None:
    """A first and last name in one spelling, or None for the likes of "Ann" and "Signer A"."""
    parts = words(name)
    if len(parts) < 2 or min(len(parts[0]), len(parts[-1])) < 2:
        return None
    named = all(part.isalpha() and not _ROLES.fullmatch(part) for part in parts)
    return " ".join(sorted(parts)) if named else None


def respelling(found: Iterable[str], known: Iterable[str]) -> dict[str, str]:
    """For each found name, the one known name that it is another spelling of; else itself."""
    found, known = list(found), set(known)
    unmatched = defaultdict(list)
    for name in known.difference(found):
        unmatched[folded(name)].append(name)
    meant = {name: unmatched[folded(name)] for name in found if name not in known}
    return {name: meant[name].pop() if len(meant.get(name, ())) == 1 else name for name in found}


def is_pause(label: str) -> bool:
    """Whether it says that nobody is active, as "silent" and "<sil>" do. Sil is a name."""
    text = label.strip("<>[](){}* ")
    return text == "sp" or (text != "Sil" and bool(_PAUSE.fullmatch(folded(text))))


def negatives(answers: Iterable[str]) -> set[str]:
    """Those of these answers that say no."""
    return {answer for answer in set(answers) if _NO.fullmatch(folded(answer))}


def are_answers(labels: Iterable[str]) -> bool:
    """Whether all of these say yes or no, as 1, "false", "sounding" and "not speaking" do."""
    return all(_ANSWER.fullmatch(folded(label)) for label in set(labels))
