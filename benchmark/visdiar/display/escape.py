"""Other people's text, made fit to publish: no local path, no control code, no live link."""

import re
from pathlib import Path
from urllib.parse import urlsplit

from ..locations import replacing

_CONTROLS = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]+"
)
_PATH = re.compile(
    r"""
    (?:
        file:/+
      | (?<![\w/\\.~…])                       # not inside a word or a URL
        (?: [a-z]:[\\/]+                      # a Windows drive
          | \\{2,}                            # a Windows share
          | ~\w*[\\/]+
          | (?:\.\.?[\\/]+)+
          | /(?!/)
        )
    )
    (?P<folders>(?:
        (?![\s.]+[\\/])[^\s\\/"<>|:]+         # a folder's name may hold spaces,
        (?:(?<![,;'.])(?<!\.\w\w)(?<!\.\w{3})  # but not after a clause or a file name has ended,
           \ (?!--|[.~]+[\\/])[^\s\\/"<>|:]+  # nor before an option or another path
        )*[\\/]+
    )+)
    (?P<name>[^\s\\/"'<>|:,;)]*)
    """,
    re.VERBOSE | re.IGNORECASE,
)
_HOMES = re.compile(r"(?:^|[\\/])(?:home|users)[\\/]+$", re.IGNORECASE)


def one_line(text: str) -> str:
    """The text without line ends, terminal escapes or marks that turn its direction."""
    return text if text.isprintable() else _CONTROLS.sub(" ", text)


def public(text: str) -> str:
    """The text on one line, with each local path cut to its last part: `…/clip.avi`."""
    text = one_line(text)
    return _PATH.sub(_last_part, text) if "/" in text or "\\" in text else text


def _last_part(path: re.Match[str]) -> str:
    return "…" if _HOMES.search(path["folders"]) else f"…/{path['name']}"


def is_link(text: str) -> bool:
    """Whether the text is a web address and nothing else."""
    try:
        parts = urlsplit(text)
    except ValueError:
        return False
    return parts.scheme in ("http", "https") and bool(parts.netloc) and text.split() == [text]


def write_text(path: Path | str, text: str) -> Path:
    """Write all of a file or nothing."""
    with replacing(Path(path)) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="\n")
    return Path(path)


def counted(number: int, noun: str) -> str:
    """`1 meeting`, `16 meetings`."""
    return f"{number} {noun}{'' if number == 1 else 's'}"
