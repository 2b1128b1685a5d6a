"""Telling a good file from a cut or wrong one. Corpus servers publish few checksums."""

from pathlib import Path

import pooch

from ..protocol import Download

RIFF_FORMS = {".avi": b"AVI ", ".wav": b"WAVE"}
SLACK = 64
"""Bytes by which a RIFF header may overstate the file: some writers count the header itself."""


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
    if wanted.sha256 and (found := pooch.file_hash(str(file))) != wanted.sha256.lower():
        return f"its SHA-256 is {found}, not {wanted.sha256}"
    if form := RIFF_FORMS.get(wanted.path.suffix.lower()):
        if (head[:4], head[8:12]) != (b"RIFF", form):
            return f"it is no {wanted.path.suffix} file"
        if size + SLACK < (whole := _riff_size(file)):
            return f"it is cut short, at {size:,} of {whole:,} bytes"
    return None


def _riff_size(file: Path) -> int:
    """The bytes that its headers announce. An AVI file of over 1 GB is a series of RIFF chunks."""
    end = 0
    with file.open("rb") as stream:
        while (header := stream.read(8))[:4] == b"RIFF":
            length = int.from_bytes(header[4:], "little")
            if length == 0xFFFFFFFF:  # Written to a pipe, with no length.
                break
            end = stream.seek(end + 8 + length + length % 2)
    return end
