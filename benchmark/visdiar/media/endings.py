"""Whether a file's own framing shows that its end is missing.

FFmpeg reads such files to their last byte without complaint, above all where the cut falls in the
sound, and they would pass for a camera that ended early.
"""

import re
import struct
from pathlib import Path
from typing import BinaryIO

TAIL = 1 << 17
"""Bytes. A packet of a program stream has at most half as many."""
UNKNOWN_SIZE = 0x7FFF_0000
"""Recorders that cannot go back to the header of a WAV file write 0 there, or this and more."""
SLACK = 64
"""Bytes by which a RIFF header may overstate the file: some writers count the header itself."""
ASF_PROPERTIES = bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")


def cut_short(path: Path, format_name: str) -> bool:
    """False also for formats, by FFmpeg's name, whose framing is not known here."""
    checks = {"mpegts": _transport, "mpeg": _program, "mov": _boxes, "asf": _asf}
    checks |= {"wav": _riff, "avi": _riff}
    if (check := checks.get(format_name.partition(",")[0])) is None:
        return False
    with Path(path).open("rb") as file:
        return check(file, Path(path).stat().st_size)


def avi_pictures(path: Path) -> int:
    """The pictures that an AVI file holds before any damage.

    A dropped frame is an empty chunk. It counts here, whereas FFmpeg gives no packet for it.
    """
    count, size = 0, Path(path).stat().st_size
    with Path(path).open("rb") as file:
        while len(header := file.read(8)) == 8:
            name, length = struct.unpack("<4sI", header)
            if name in (b"RIFF", b"LIST"):
                file.seek(4, 1)
            elif name.strip().isalnum() and file.seek(length + length % 2, 1) <= size + 1:
                count += name[2:] in (b"dc", b"db")
            else:
                break
    return count


def _tail(file: BinaryIO, size: int) -> bytes:
    file.seek(max(size - TAIL, 0))
    return file.read()


def _transport(file: BinaryIO, size: int) -> bool:
    """Packets have 188 bytes from their sync byte on, or 204 with error correction."""
    tail = _tail(file, size)
    syncs = tail[-188:][:1], tail[-204:][:1]
    return b"\x47" not in syncs and any(tail[-204:])


def _program(file: BinaryIO, size: int) -> bool:
    """Each packet of the last pack states its length."""
    tail, packet = _tail(file, size), re.compile(rb"\x00\x00\x01[\xbb-\xff](..)", re.DOTALL)
    if (reached := tail.rfind(b"\x00\x00\x01\xba")) < 0:
        return False
    while found := packet.search(tail, reached):
        reached = found.end() + int.from_bytes(found[1])
    return reached > len(tail)


def _boxes(file: BinaryIO, size: int) -> bool:
    """The box of media states its length. What some cameras append after it may be no box."""
    reached, header = 0, b""
    while reached < size:
        file.seek(reached)
        header = file.read(16)
        length = int.from_bytes(header[:4])
        if (length := int.from_bytes(header[8:]) if length == 1 else length) < 8:
            return False
        reached += length
    return reached > size and header[4:8] == b"mdat"


def _asf(file: BinaryIO, size: int) -> bool:
    """The header states the file's size, unless it was written as a broadcast."""
    properties = file.read(TAIL).partition(ASF_PROPERTIES)[2]
    broadcast = int.from_bytes(properties[72:73]) & 1
    return not broadcast and size < int.from_bytes(properties[24:32], "little")


def _riff(file: BinaryIO, size: int) -> bool:
    """WAV and AVI files state their size. An AVI file of over 1 GB is a series of such parts."""
    end = 0
    while (header := file.read(8))[:4] == b"RIFF":
        if (length := int.from_bytes(header[4:], "little")) >= UNKNOWN_SIZE:
            break
        end = file.seek(end + 8 + length + length % 2)
    return size + SLACK < end
