"""Putting a clip on the clock of its labels.

The labels go by decoded frame, and a clip's pictures start up to 2.3 s after its sound. Systems get
a copy in which frame i is at i / rate, so the clock is right for whatever program opens the file.
"""

from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from visdiar import MediaError
from visdiar.media import created, opened


def retime(clip: Path, copy: Path, rate: Fraction) -> None:
    """Copy the packets without decoding them. The sound before the first frame is left out."""
    with opened(clip) as source:
        videos = source.streams.video
        packets = [
            each for each in source.demux(*videos[:1], *source.streams.audio[:1]) if each.size
        ]
        pictures = [each for each in packets if each.stream.type == "video"]
        if not pictures or len(pictures) < videos[0].frames or any(p.is_corrupt for p in packets):
            raise MediaError(f"{clip} is no whole video. Delete it and fetch it again.")
        with created(copy, "mp4", {"movflags": "faststart"}) as target:
            _copy(packets, pictures, target, rate)


def _copy(packets: list[Any], pictures: list[Any], target: Any, rate: Fraction) -> None:
    video = pictures[0].stream
    streams = {each.stream_index: each.stream for each in packets}
    copies = {index: target.add_stream_from_template(streams[index]) for index in sorted(streams)}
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
