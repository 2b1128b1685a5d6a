"""When two spellings are one name, and when a name means one person everywhere."""

import re
import unicodedata

_ROLES = re.compile(
    "(speaker|signer|person|participant|subject|talker|voice|face|seat|camera|tier|gloss|"
    "translation|speech|interview(er|ee)|host|guest|moderator|anchor|manager|designer|expert|"
    "teacher|student|doctor|patient|parent|mother|father|sister|brother|child|adult|wo?m[ae]n|"
    "m[ae]n|girl|boy|(fe)?male|left|right|middle|cent(er|re)|front|back|top|bottom|first|second|"
    "third|one|two|three|four|other|unknown|off|no)s?"
)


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
