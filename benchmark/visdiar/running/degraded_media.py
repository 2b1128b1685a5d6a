"""Copies of a recording's media that hold what its views and microphones give, and no more.

A system may open `view.path` or `microphone.path` with any library, so that is where a degraded
run must lead it.
"""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from ..digests import digest
from ..inputs.kinds import inputs_of
from ..inputs.tracks import Track
from ..locations import cache_folder
from ..media import Frame, frames, picture_size
from ..media.container import (
    created,
    frame_rate,
    has_pictures,
    has_sound,
    headerless,
    opened,
    video_stream,
)
from ..media.sound_writing import write_sound
from ..media.video import check_box, scaled_box
from ..media.writing import dubbed_suffix, write_dubbed, write_video
from ..recording import Box, Microphone, Recording, View
from .cache.keys import source_digest
from .workers.executor import Workers
from .workers.process import Failure

ALWAYS = ((0.0, math.inf),)


def degraded(recordings: Sequence[Recording], workers: Workers) -> list[Recording | Failure]:
    """The recordings of a degraded protocol, with paths that lead to copies in the cache.

    Each must have a finite end, and hold only the inputs that are read. Its tracks must have been
    read, since they are scaled here.
    """
    folder = cache_folder() / "degraded"
    wanted = [Copies(each, folder) for each in recordings]
    missing = {path: make for each in wanted for path, make in each.missing().items()}
    jobs = [workers.job(make) for make in missing.values()]
    faults = dict(zip(missing, workers.do("Degrading media", jobs), strict=True))
    return [next(filter(None, map(faults.get, e.makers)), None) or e.recording() for e in wanted]


@dataclass
class Copies:
    """The copies of one recording's media, named by their content. They end where it ends."""

    source: Recording
    folder: Path
    everything: bool = False
    """Whether to copy also the files that hold nothing more than the recording gives."""

    def __post_init__(self) -> None:
        self.makers: dict[Path, Callable[[], None]] = {}
        self._paths: dict[View | Microphone, Path] = {}
        self._microphones: list[Microphone] = []
        self.source.mapped(lambda view: view, self._noted)
        for view in self.source.views(*inputs_of("picture")):
            self._paths[view] = self._video(view)
        for microphone in self._microphones:
            self._paths[microphone] = self._sound(replace(microphone, channel=None))

    def missing(self) -> dict[Path, Callable[[], None]]:
        return {path: make for path, make in self.makers.items() if not path.exists()}

    def recording(self) -> Recording:
        """The recording on its copies, which must have been made."""
        scaled = cache(Track.scaled)

        def view(each: View) -> View:
            path, box = self._paths[each], scaled_box(each)
            if box and each.scale != 1:  # Rounding may take it a pixel beyond the picture.
                (x, y, width, height), (right, bottom) = box, picture_size(path)
                x, y = min(x, right - 1), min(y, bottom - 1)
                box = x, y, min(width, right - x), min(height, bottom - y)
            track = each.track and scaled(each.track, each.scale)
            return replace(each, path=path, box=box, track=track, scale=1.0, max_fps=None)

        def microphone(each: Microphone) -> Microphone:
            return replace(each, path=self._paths[each], silenced=())

        people = tuple(
            replace(p, track=scaled(p.track, p.video.scale)) if p.track and p.video else p
            for p in self.source.people
        )
        return replace(self.source, people=people).mapped(view, microphone)

    def _noted(self, microphone: Microphone) -> Microphone:
        self._microphones.append(microphone)
        return microphone

    def _video(self, view: View) -> Path:
        # Its sound falls silent with the microphones. If the system has none, it is silent.
        lost = {stretch for each in self._microphones for stretch in each.silenced}
        sound = Microphone(view.path, None, tuple(sorted(lost)) if self._microphones else ALWAYS)
        shrunk = view.scale != 1 or view.max_fps
        if self.everything and not shrunk and _can_be_cut(view.path):
            return self._add(dubbed_suffix(view.path), _write_start, view.path, self.source.end)
        if shrunk or self.everything:
            boxes = {v.box for v in self.source.views(*inputs_of("picture")) if v.path == view.path}
            window = self.source.start, self.source.end
            kept = sound if self._microphones else None
            return self._add(".nut", _write_pictures, view.whole, frozenset(boxes), window, kept)
        if sound.silenced and has_sound(view.path):
            return self._add(dubbed_suffix(view.path), write_dubbed, sound)
        return view.path

    def _sound(self, microphone: Microphone) -> Path:
        if not (microphone.silenced or self.everything or has_pictures(microphone.path)):
            return microphone.path
        # Every library reads 16 bits, and floats keep untouched sound exactly as it was.
        codec = "pcm_s16le" if microphone.silenced else "pcm_f32le"
        end = self.source.end if self.everything else math.inf
        return self._add(".wav", write_sound, microphone, end, codec)

    def _add(self, suffix: str, write: Callable[..., None], *arguments: Any) -> Path:
        path = self.folder / f"{digest(arguments, source_digest(Copies))}{suffix}"
        self.makers[path] = partial(write, path, *arguments)
        return path


def _can_be_cut(video: Path) -> bool:
    """Whether the file's first packets are its first pictures, with no sound to set the clock."""
    with opened(video) as container:
        stream = video_stream(container)
        if not stream or len(container.streams) > 1 or stream.codec_context is None:
            return False
        unusual = stream.codec_context.reorder_depth or headerless(container)
        return not unusual and next(container.demux()).dts == 0


def _write_start(path: Path, video: Path, end: float) -> None:
    """Copying packets is exact too, and takes a fraction of the time of lossless encoding."""
    with opened(video) as source, created(path) as copy:
        stream = copy.add_stream_from_template(source.streams[0], opaque=True)
        for number, packet in enumerate(source.demux()):
            if packet.dts is None or (number and packet.dts * packet.time_base >= end):
                break
            packet.stream = stream
            copy.mux(packet)


def _write_pictures(
    path: Path,
    camera: View,
    boxes: frozenset[Box | None],
    window: tuple[float, float],
    sound: Microphone | None,
) -> None:
    for box in boxes:
        check_box(replace(camera, box=box), picture_size(camera.path))
    rate = min(frame_rate(camera.path), camera.max_fps or math.inf)
    write_video(path, _from_zero(camera, *window, rate), lossless=True, sound=sound, rate=rate)


def _from_zero(camera: View, start: float, end: float, rate: float) -> Iterator[Frame]:
    """Black frames lead up to the window, for readers that tell the time by counting."""
    shown = frames(camera, start, end)
    first = next(shown, None)
    if start > 0 or not first:
        sample = first or next(frames(camera))
        black = Frame.from_bgr(np.zeros((*sample.luma.shape, 3), np.uint8), 0.0)
        for number in range(max(round(start * rate), 1)):
            black.time = number / rate
            yield black
    yield from itertools.chain([first] if first else [], shown)
