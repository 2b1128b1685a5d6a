"""Telling a good file from a cut or wrong one. Corpus servers publish few checksums."""

from pathlib import Path

from ..digests import file_digest
from ..media.endings import cut_short
from ..protocol import Download

RIFF_FORMS = {".avi": b"AVI ", ".wav": b"WAVE"}


def is_there(wanted: Download) -> bool:
    """Whether a good copy is in place. Whoever asks for an archive lacks something in it."""
    return wanted.path.is_file() and not fault(wanted.path, wanted)


def fault(file: Path, wanted: Download) -> str | None:
    """Why `file` is not the one that is wanted, if it is not."""
    size = file.stat().st_size
    with file.open("rb") as stream:
        head = stream.read(512)
    if not size:
        return "it is empty"
    if head.lower().removeprefix(b"\xef\xbb\xbf").lstrip().startswith((b"<!doctype", b"<html")):
        return "it is a web page, as from a login portal or a proxy"
    if wanted.size is not None and size != wanted.size:
        return f"it has {size:,} bytes, not {wanted.size:,}"
    if wanted.sha256 and (found := file_digest(file)) != wanted.sha256.lower():
        return f"its SHA-256 is {found}, not {wanted.sha256}"
    if form := RIFF_FORMS.get(wanted.path.suffix.lower()):
        if (head[:4], head[8:12]) != (b"RIFF", form):
            return f"it is no {wanted.path.suffix} file"
        if cut_short(file, wanted.path.suffix.lower()[1:]):
            return f"it is cut short, at {size:,} bytes"
    return None
