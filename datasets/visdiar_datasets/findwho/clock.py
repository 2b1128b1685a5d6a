"""Putting a clip on the clock of its labels.

The labels go by decoded frame, and a clip's pictures start up to 2.3 s after its sound. Systems get
a copy in which frame i is at i / rate, so the clock is right for whatever program opens the file.
"""

from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import numpy as np

from visdiar import MediaError, replacing


def retime(clip: Path, copy: Path, rate: Fraction) -> None:
    """Copy the packets without decoding them. The sound before the first frame is left out."""
    try:
        with (
            av.open(str(clip.absolute())) as source,
            replacing(copy) as scratch,
            av.open(str(scratch), "w", "mp4", {"movflags": "faststart"}) as target,
        ):
            _copy(source, target, rate)
    except (av.FFmpegError, IndexError, ValueError) as error:
        raise MediaError(f"{clip} is no whole video. Delete it and fetch it again.") from error


def _copy(source: Any, target: Any, rate: Fraction) -> None:
    video, sound = source.streams.video[0], source.streams.audio[:1]
    copies = {each.index: target.add_stream_from_template(each) for each in (video, *sound)}
    packets = [each for each in source.demux(video, *sound) if each.size]
    pictures = [each for each in packets if each.stream is video]
    if len(pictures) < video.frames or any(each.is_corrupt for each in packets):
        raise ValueError("truncated")
    first = min(each.pts for each in pictures if not each.is_discard)
    zero = first * video.time_base

    # Pictures are stored in another order than they are shown, and must be decoded in time.
    stamps = np.array([each.pts for each in pictures])
    shown = stamps.argsort().argsort() - np.count_nonzero(stamps < first)
    lead = int((np.arange(len(shown)) - shown).max())
    for stored, picture in enumerate(pictures):
        picture.time_base, picture.duration = 1 / rate, 1
        picture.pts, picture.dts = int(shown[stored]), stored - lead
    for packet in packets:
        if packet.stream is not video:
            packet.pts = packet.dts = packet.pts - round(zero / packet.time_base)
            if packet.pts < 0:
                continue
        packet.stream = copies[packet.stream_index]
        target.mux(packet)
