"""A file's pictures with their times, or an error where some are lost."""

import itertools
import math
from collections import deque
from collections.abc import Iterator
from pathlib import Path

import av
from av.container import InputContainer
from av.video.frame import PictureType

from ..errors import MediaError
from .container import headerless, opened, origin, packets, video_stream
from .losses import LONGEST_LOSS, REORDERING, Losses

UNSPECIFIED, BT2020 = 2, 9
CONVERTIBLE = frozenset((0, 1, UNSPECIFIED, 4, 5, 6, 7, BT2020))
"""The colour matrices of ITU-T H.273 that FFmpeg converts. Others are read as the nearest."""
WIDE_GAMUT = (10, 13, 14)


def pictures(path: Path, start: float = 0.0) -> Iterator[tuple[float, av.VideoFrame]]:
    """The intact pictures from `start` or a little earlier, as stored, at strictly rising times."""
    with opened(path) as container:
        stream = video_stream(container)
        if stream is None or stream.codec_context is None or not stream.time_base:
            raise MediaError(f"{path} holds no video that can be decoded, from 0.0 s on.")
        # Cameras are decoded in parallel, one to a core.
        stream.thread_count = 1
        step = 1 / float(stream.guessed_rate or 25)
        numerator, denominator = stream.time_base.numerator, stream.time_base.denominator
        # AVI stores only the order of decoding, which runs ahead of display by the B-frames.
        avi = container.format.name == "avi"
        delay = stream.codec_context.reorder_depth * step if avi else 0.0
        zero = round((origin(container) + delay) / stream.time_base)
        losses, last = Losses(path, container, start), -math.inf
        order = _StoredOrder(stream)

        for packet in _packets_from(container, stream, start - REORDERING):
            if packet.is_corrupt:
                losses.damage(last, short_read=True)
            try:
                decoded = packet.decode()
            except av.FFmpegError:
                losses.damage(last)
                continue
            order.add(packet)
            for picture in decoded:
                if (stamp := picture.dts if avi else order.stamp(picture)) is None:
                    time = max(last + step, 0.0)
                else:
                    time = (stamp - zero) * numerator / denominator
                if picture.is_corrupt:
                    losses.damage(last)
                elif time > last:
                    if time - last > LONGEST_LOSS:
                        losses.gap(last, time)
                    last = time
                    if (matrix := picture.colorspace) not in CONVERTIBLE:
                        picture.colorspace = BT2020 if matrix in WIDE_GAMUT else UNSPECIFIED
                    yield time, picture
        losses.end(last, step)


class _StoredOrder:
    """Some converters stamp pictures in the order of decoding, though B-frames change that order.

    It shows when a B-frame comes from packets whose stamps have only risen. From then on, the
    pictures take the packets' stamps in turn.
    """

    def __init__(self, stream: av.VideoStream) -> None:
        self._decoder, self._rising, self._found = stream.codec_context, True, False
        self._waiting: deque[int] = deque()
        self._latest = -math.inf

    def add(self, packet: "av.Packet[av.VideoStream]") -> None:
        if self._rising and packet.size:
            if (stamp := packet.pts) is None or stamp < self._latest:
                self._rising = False
                return
            self._latest = stamp
            self._waiting.append(stamp)
            if len(self._waiting) > self._decoder.reorder_depth + 1:  # A picture was lost.
                self._waiting.popleft()

    def stamp(self, picture: av.VideoFrame) -> int | None:
        if not (self._rising and self._waiting):
            return picture.pts
        self._found = self._found or picture.pict_type == PictureType.B
        due = self._waiting.popleft()
        return due if self._found else picture.pts


def _packets_from(
    container: InputContainer, stream: av.VideoStream, time: float
) -> Iterator["av.Packet[av.VideoStream]"]:
    """The packets from a key frame before `time`."""
    read = packets(container, stream)
    if time <= 0:
        return read
    target = int((origin(container) + time) / (stream.time_base or 1))
    if not headerless(container):
        # No seek can reach a time before the first picture, which dropped frames may delay.
        if ((first := next(read)).dts or 0) >= target:
            return itertools.chain([first], read)
        container.seek(max(target, stream.start_time or 0), stream=stream)
        return packets(container, stream)
    # Seeking in MPEG streams is guesswork, and reading costs little beside decoding.
    kept: list[av.Packet[av.VideoStream]] = []
    for packet in read:
        if packet.dts is None or packet.dts > target:
            return itertools.chain(kept, [packet], read)
        if packet.is_keyframe:
            kept.clear()
        kept.append(packet)
    return iter(kept)
