"""A file's sound as it is stored, with its times, or an error where some is lost."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn

import av
from av.container import InputContainer

from ..errors import MediaError
from .container import opened, origin, packets, sound_stream, stated_length, survey
from .endings import cut_short
from .losses import LONGEST_LOSS, REORDERING


def soundtrack(path: Path, start: float, end: float) -> Iterator[tuple[float, av.AudioFrame]]:
    """The frames of the first audio track, from about `start` to about `end`."""
    with opened(path) as container:
        if (stream := sound_stream(container)) is None:
            raise MediaError(
                f"{path} has no audio track that can be decoded. Name a file that has sound."
            )
        zero, unit = origin(container), float(stream.time_base or 0)
        reached, damaged = 0.0, -math.inf
        for packet in packets(container, stream):
            # Reading up to a window costs little, and is exact in formats where seeking is not.
            if packet.pts is not None and (time := packet.pts * unit - zero) < start:
                reached = time + (packet.duration or 0) * unit
                if reached < start:
                    continue
            try:
                decoded = packet.decode()
            except av.FFmpegError:
                damaged = reached
                continue
            for frame in decoded:
                time = reached if frame.pts is None else frame.pts * unit - zero
                # A gap without damage is sound that starts late or was never recorded.
                if time - reached > LONGEST_LOSS and _lost(path, reached, time, damaged):
                    _fail(path, reached, f"the sound from there to {time:.1f} s is damaged")
                if time >= end:
                    return
                reached = time + frame.samples / frame.rate
                yield time, frame
        if cut_short(path, container.format.name) or _ends_early(path, container, reached, damaged):
            _fail(path, reached, "it is truncated or damaged")


def _lost(path: Path, start: float, end: float, damaged: float) -> bool:
    earliest = start - REORDERING
    return damaged >= earliest or any(earliest <= hole <= end for hole in survey(path).holes)


def _ends_early(path: Path, container: InputContainer, reached: float, damaged: float) -> bool:
    if container.format.name == "wav":
        # FFmpeg fits the duration of a WAV file to its size, so that says nothing.
        return not reached
    due = (stated_length(container) or 0) - LONGEST_LOSS
    if reached >= due:
        return False
    # The pictures may account for the rest.
    return damaged >= reached or origin(container) + survey(path).end < due


def _fail(path: Path, time: float, cause: str) -> NoReturn:
    raise MediaError(
        f"{path} cannot be decoded at {time:.1f} s: {cause}. Copy it again from its source, or "
        "convert it with a sound editor to keep what is left."
    )
