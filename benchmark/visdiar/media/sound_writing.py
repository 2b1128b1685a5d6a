"""Writing a microphone's sound: to a WAV file, or as the sound track of a video."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.container import OutputContainer

from ..arrays import Floats
from ..recording import Microphone
from .container import created
from .sound import sample_blocks
from .soundtrack import soundtrack

PLAYED_RATE = 48_000
"""Hz of the AAC sound in a video for people to watch, which is mono or stereo."""


def write_sound(path: Path, microphone: Microphone, end: float, codec: str) -> None:
    """Write a WAV file from time 0 to `end`, with the rate and all the channels of the source."""
    with created(path, "wav", {"rf64": "auto"}) as container:
        SoundTrack(container, microphone, codec, 0.0, end).finish(end)


class SoundTrack:
    """A microphone's file, written beside pictures that come first. `start` is the new time 0."""

    def __init__(
        self,
        container: OutputContainer,
        microphone: Microphone,
        codec: str,
        start: float,
        end: float = math.inf,
    ) -> None:
        _, stored = next(soundtrack(microphone.path, 0.0, math.inf))
        rate, count = stored.rate, stored.layout.nb_channels
        channels: Iterable[int | None] = range(count)
        if codec == "aac":
            rate = PLAYED_RATE
            if count > 2:
                channels, count = [None], 1
        self._layout = {1: "mono", 2: "stereo"}.get(count, f"{count} channels")
        stream = container.add_stream(codec, rate, layout=self._layout)
        assert isinstance(stream, av.AudioStream)
        self._container, self._stream, self._rate, self._start = container, stream, rate, start
        each = (sample_blocks(replace(microphone, channel=c), start, end, rate) for c in channels)
        blocks = (np.stack(parts, axis=1) for parts in zip(*each, strict=True))
        tenth = rate // 10
        self._blocks: Iterator[Floats] = (
            block[i : i + tenth] for block in blocks for i in range(0, len(block), tenth)
        )
        self._written = 0

    def write_until(self, time: float) -> None:
        """Write at least as far as this time."""
        self._write(time, cut=False)

    def finish(self, time: float) -> None:
        self._write(time, cut=True)
        self._container.mux(self._stream.encode())

    def _write(self, time: float, cut: bool) -> None:
        due = (time - self._start) * self._rate
        while self._written + 1 <= due and (block := next(self._blocks, None)) is not None:
            if cut and due - self._written < len(block):
                block = block[: round(due - self._written)]
            frame = av.AudioFrame.from_ndarray(block.reshape(1, -1), "flt", self._layout)
            frame.rate, frame.pts = self._rate, self._written
            frame.time_base = Fraction(1, self._rate)
            self._container.mux(self._stream.encode(frame))
            self._written += len(block)
