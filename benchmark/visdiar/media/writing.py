"""Writing frames to a video file."""

import itertools
import math
from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

import av

from ..errors import InputError
from ..recording import Microphone
from .container import OWN_CLOCK, created, has_sound, opened, origin, packets, video_stream
from .frame import Frame
from .sound_writing import SoundTrack

SUFFIXES = (".mp4", ".mov", ".mkv")

FLICK = Fraction(1, 705_600_000)
"""A unit of time of which every common frame rate's step is a whole number."""


def write_video(
    path: Path,
    frames: Iterable[Frame],
    *,
    lossless: bool = False,
    sound: Path | Microphone | None = None,
    rate: float | None = None,
) -> None:
    """Write frames at their own times: the whole file, or nothing.

    The file is H.264, and starts at the first frame. With `lossless` it is a NUT file whatever its
    name, and `frames` reads back the same pixels at the same times. `sound`, if that file has any,
    is kept for as long as the frames last. `rate` is the frame rate that the file states.
    """
    if not lossless:
        check_video_name(path)
    frames = iter(frames)
    if (first := next(frames, None)) is None:
        raise InputError(f"There are no frames to write to {path}.")
    height, width = first.luma.shape
    with created(path, "nut" if lossless else None) as container:
        if lossless:
            container.metadata[OWN_CLOCK] = "yes"
            codec, options = "libx264", {"preset": "ultrafast", "qp": "0"}
            if width % 2 or height % 2:  # H.264 is faster and smaller, but has no odd sizes.
                codec, options = "ffv1", {}
            unit, zero = FLICK, 0.0
        else:
            codec, options = "libx264", {"preset": "veryfast"}
            unit, zero = Fraction(1, 90_000), first.time
            width, height = width // 2 * 2, height // 2 * 2
        stated = Fraction(rate).limit_denominator(1001) if rate else None
        stream = container.add_stream(codec, stated, options)
        assert isinstance(stream, av.VideoStream)
        stream.width, stream.height, stream.pix_fmt = width, height, "yuv420p"
        stream.time_base = stream.codec_context.time_base = unit
        stream.codec_context.colorspace = first.picture(2, 2).colorspace
        stream.thread_count = int(lossless)
        microphone = Microphone(sound) if isinstance(sound, Path) else sound
        track = None
        if microphone and has_sound(microphone.path):
            track = SoundTrack(container, microphone, "pcm_s16le" if lossless else "aac", zero)
        last = step = 0.0
        for frame in itertools.chain([first], frames):
            picture = frame.picture(width, height)
            picture.pts, picture.time_base = round((frame.time - zero) / unit), unit
            container.mux(stream.encode(picture))
            last, step = frame.time, frame.time - last if frame is not first else 0.0
            if track:
                track.write_until(last - 1)
        container.mux(stream.encode())
        if track:
            track.finish(last + step)


def check_video_name(path: Path) -> None:
    """Refuse a name that `write_video` would, before the work of making the frames."""
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"Cannot write the video {path}: end its name in {', '.join(SUFFIXES)}.")


def dubbed_suffix(video: Path) -> str:
    """The end of the name for a dubbed copy: a format that keeps the pictures' times."""
    with opened(video) as source:
        family = source.format.name.partition(",")[0]
    return {"mov": ".mov", "avi": ".avi", "matroska": ".mkv"}.get(family, ".nut")


def write_dubbed(path: Path, sound: Microphone) -> None:
    """Copy the file of a microphone: the pictures as they are stored, the sound as it is heard."""
    with opened(sound.path) as source, created(path) as container:
        pictures = video_stream(source)
        assert pictures and pictures.time_base
        stream = container.add_stream_from_template(pictures, opaque=True)
        stream.codec_context.codec_tag = "\0\0\0\0"
        track = SoundTrack(container, sound, "pcm_s16le", 0.0)
        zero, unit = round(origin(source) / pictures.time_base), float(pictures.time_base)
        time = 0.0
        for packet in packets(source, pictures):
            if packet.size:
                packet.dts = None if packet.dts is None else packet.dts - zero
                packet.pts = packet.dts if packet.pts is None else packet.pts - zero
                time = max(time, (packet.pts or 0) * unit)
                packet.stream = stream
                container.mux(packet)
                track.write_until(time - 1)
        track.finish(math.inf)
