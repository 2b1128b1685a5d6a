"""The one door to media files; what a file says about itself, and what its packets say."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import av
from av.container import InputContainer, OutputContainer
from av.format import Flags
from av.stream import Disposition

from ..errors import MediaError
from ..locations import replacing
from .endings import avi_pictures

OWN_CLOCK = "visdiar_clock"
"""A file with this tag counts time from timestamp 0, not from its first picture or sound."""

# Tags are often not UTF-8. PyAV 19 allows that unasked, but Python 3.11 has only PyAV 18.
_ANY_TAGS: dict[str, Any] = {"metadata_errors": "replace"} if av.__version__ < "19" else {}


@contextmanager
def opened(path: Path) -> Iterator[InputContainer]:
    """A media file to read. Whatever FFmpeg raises meanwhile becomes a `MediaError`."""
    try:
        # FFmpeg would take the start of a relative name such as `take:1.mp4` for a protocol.
        with av.open(str(Path(path).absolute()), **_ANY_TAGS) as container:
            yield container
    except av.FFmpegError as error:
        raise MediaError(
            f"{path} cannot be read, from 0.0 s on: {error.strerror}. "
            "Check that it is a complete video or sound file."
        ) from error


@contextmanager
def created(
    path: Path, format: str | None = None, options: dict[str, str] | None = None
) -> Iterator[OutputContainer]:
    """A media file to write: all of it, or nothing. Whatever FFmpeg raises names the file."""
    with replacing(Path(path).absolute()) as scratch:
        try:
            with av.open(str(scratch), "w", format, options) as container:
                yield container
        except av.FFmpegError as error:
            raise MediaError(f"{path} cannot be written: {error.strerror}.") from error


def has_sound(path: Path) -> bool:
    """Whether the file has a sound track that can be decoded."""
    with opened(path) as container:
        return sound_stream(container) is not None


def has_pictures(path: Path) -> bool:
    with opened(path) as container:
        return video_stream(container) is not None


def frame_rate(path: Path) -> float:
    """A video's usual frames a second."""
    with opened(path) as container:
        stream = video_stream(container)
        return float((stream and (stream.average_rate or stream.guessed_rate)) or 25)


def sound_stream(container: InputContainer) -> av.AudioStream | None:
    """The first audio track, if it can be decoded."""
    stream = next(iter(container.streams.audio), None)
    return stream if stream and stream.codec_context is not None and stream.time_base else None


def origin(container: InputContainer) -> float:
    """The timestamp, in seconds, of time 0: where the first picture or sound starts."""
    return 0.0 if OWN_CLOCK in container.metadata else (container.start_time or 0) / av.time_base


def video_stream(container: InputContainer) -> av.VideoStream | None:
    """The first video that is not cover art."""
    videos = container.streams.video
    return next((each for each in videos if Disposition.attached_pic not in each.disposition), None)


def headerless(container: InputContainer) -> bool:
    """Whether the format has neither length nor index, like MPEG program and transport streams."""
    return bool(Flags(container.format.flags) & (Flags.ts_discont | Flags.no_timestamps))


def stated_length(container: InputContainer) -> float | None:
    """Seconds according to the header, if there is one."""
    stream = video_stream(container)
    if container.format.name == "avi" and stream and stream.frames and stream.time_base:
        # FFmpeg shortens the duration of a truncated AVI file to fit its size.
        return max(
            float(stream.frames * stream.time_base), (container.duration or 0) / av.time_base
        )
    # Of bare sound, FFmpeg only guesses the length from the first bit rate.
    guessed = container.format.name in ("aac", "mp3") and not container.start_time
    if guessed or headerless(container) or not container.duration:
        return None
    return container.duration / av.time_base


def packets(container: InputContainer, *streams: Any) -> Iterator["av.Packet[Any]"]:
    """The packets of some streams or all. Time runs on where MPEG files were joined end to end."""
    read = container.demux(*streams)
    return _joined(read) if headerless(container) else read


def _joined(read: Iterator["av.Packet[Any]"]) -> Iterator["av.Packet[Any]"]:
    clocks: dict[int, tuple[int, int]] = {}
    for packet in read:
        if packet.dts is not None:
            shift, due = clocks.get(packet.stream_index, (0, packet.dts))
            if (due - packet.dts - shift) * float(packet.time_base) > 0.5:
                shift = due - packet.dts
            packet.dts += shift
            if packet.pts is not None:
                packet.pts += shift
            clocks[packet.stream_index] = shift, packet.dts + (packet.duration or 0)
        yield packet


@dataclass(frozen=True)
class Survey:
    """What reading every packet, without decoding any, tells of a file."""

    end: float
    """Seconds from time 0 to the end of the last packet, or of dropped frames after it."""
    ends: dict[int, float]
    """The same for each stream, by its index."""
    holes: list[float]
    """The times after which a Matroska or WebM file holds bytes that belong to no packet."""


def survey(path: Path) -> Survey:
    with opened(path) as container:
        zero, matroska = origin(container), container.format.name.startswith("matroska")
        units = [float(stream.time_base or 0) for stream in container.streams]
        ends, holes, reached = dict.fromkeys(range(len(units)), zero), [], 0
        for packet in packets(container):
            if not packet.size or (index := packet.stream_index) not in ends:
                continue
            if matroska and packet.pos is not None:
                # Matroska's reader passes over damage in silence. Framing takes far less than this.
                if reached and packet.pos - reached > 256:
                    holes.append(ends[index] - zero)
                reached = max(packet.pos, reached) + packet.size
            stamp = packet.dts if packet.pts is None else packet.pts
            start = ends[index] if stamp is None else stamp * units[index]
            ends[index] = max(ends[index], start + (packet.duration or 1) * units[index])
        end = max(ends.values(), default=zero) - zero
        if matroska and not container.duration and (container.size or 0) - reached > 16:
            holes.append(end)
        if container.format.name == "avi" and (stream := video_stream(container)):
            counted = zero + avi_pictures(path) * units[stream.index]
            ends[stream.index], end = max(ends[stream.index], counted), max(end, counted - zero)
        return Survey(end, {index: each - zero for index, each in ends.items()}, holes)


def duration(path: Path, medium: Literal["picture", "sound"] | None = None) -> float:
    """The length of a file in seconds or, in a file with both, that of its pictures or sound."""
    with opened(path) as container:
        part = (
            {"picture": video_stream, "sound": sound_stream}[medium](container) if medium else None
        )
        if part and len(container.streams) > 1 and not _lasts_throughout(container, part):
            return survey(path).ends[part.index]
        stream, stated = video_stream(container), stated_length(container)
        steady = not stream or stream.average_rate == stream.base_rate
        # A stated length may leave out a late start, or the last frames of a variable rate.
        if stated and steady and (container.start_time or 0) <= 0:
            return stated
    if (end := survey(path).end) <= 0:
        raise MediaError(f"{path} holds no picture and no sound. Check that it is complete.")
    return end


def _lasts_throughout(container: InputContainer, stream: av.stream.Stream) -> bool:
    """Whether the header says so, which spares reading the whole file."""
    seconds = float((stream.duration or 0) * (stream.time_base or 0))
    if container.format.name.startswith("matroska"):  # It has no such field, but most have a tag.
        tag = re.fullmatch(r"(\d+):(\d+):(\d+)\.?\d*", stream.metadata.get("DURATION", ""))
        seconds = int(tag[1]) * 3600 + int(tag[2]) * 60 + int(tag[3]) + 0.5 if tag else 0
    elif not container.format.name.startswith("mov"):  # FFmpeg fills it in with the file's.
        return False
    return seconds > (stated_length(container) or math.inf) - 1
