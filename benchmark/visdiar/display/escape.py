"""Other people's text, made fit to publish: no control code and no live link."""

import re
from pathlib import Path
from urllib.parse import urlsplit

from ..errors import InputError
from ..locations import replacing

_CONTROLS = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]+"
)


def one_line(text: str) -> str:
    """The text without line ends, terminal escapes or marks that turn its direction."""
    return text if text.isprintable() else _CONTROLS.sub(" ", text)


def is_link(text: str) -> bool:
    """Whether the text is a web address and nothing else."""
    try:
        parts = urlsplit(text)
    except ValueError:
        return False
    return parts.scheme in ("http", "https") and bool(parts.netloc) and text.split() == [text]


def require_suffix(path: Path | str, what: str, *suffixes: str) -> None:
    """Refuse to write one format under the name of another, which may be someone's paper."""
    if Path(path).suffix.lower() not in suffixes and not Path(path).is_dir():
        raise InputError(f"Cannot write {what} to {path}: end its name in {suffixes[0]}.")


def write_text(path: Path | str, text: str) -> Path:
    """Write all of a file or nothing."""
    with replacing(Path(path)) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="\n")
    return Path(path)


def counted(number: int, noun: str) -> str:
    """`1 meeting`, `16 meetings`."""
    return f"{number} {noun}{'' if number == 1 else 's'}"
