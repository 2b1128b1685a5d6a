"""Computing features: one decode per camera for all of them, kept in the cache."""

import math
import time
import zipfile
from array import array
from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ... import _BUILT_IN
from ...digests import digest
from ...feature import Feature, Series
from ...locations import cache_folder, replacing
from ...recording import Recording, View
from ..workers.usage import Usage
from . import reads
from .costs import charge, counted
from .keys import files_in_use, source_digest

if TYPE_CHECKING:
    from ...media.frame import Frame

CHUNK = 4096
"""Rows kept as Python objects before they are packed, so that memory stays flat."""


@dataclass(frozen=True)
class Request:
    """One feature of one view over one window."""

    view: View
    feature: Feature
    start: float
    end: float
    files: str
    """Stands for the files of the system, which the feature may read."""

    @classmethod
    def of(cls, recording: Recording, view: View, feature: Feature, files: str) -> "Request":
        # A built-in feature reads no system's files, so all systems share its rows.
        own = "" if type(feature).__module__.startswith(_BUILT_IN) else files
        return cls(view, feature, float(recording.start), float(recording.end), own)

    @property
    def camera(self) -> tuple[View, float, float]:
        """Requests with equal cameras are served by one decode."""
        return self.view.whole, self.start, self.end

    def file(self) -> Path:
        kind, view = type(self.feature), self.view
        code = (kind.version, source_digest(kind), self.files, reads.list_name(kind))
        key = digest(self.camera, (view.box, view.track, view.crop), self.feature, code)
        return cache_folder() / "features" / f"{key}.npz"

    def is_cached(self) -> bool:
        """False also for a file that a power cut has spoilt."""
        return zipfile.is_zipfile(self.file())


def extract(recording: Recording, view: View, feature: Feature) -> Series:
    """A feature of one view over the recording's window: from the cache, or computed now."""
    request = Request.of(recording, view, feature, files_in_use(type(feature)))
    if not zipfile.is_zipfile(file := request.file()):
        decode([request])
    reads.inherit(type(feature))
    with np.load(file) as stored:
        decoding, own, memory = stored["usage"].tolist()
        charge({digest(request.camera): Usage(decoding, memory), file.stem: Usage(own, memory)})
        return Series(stored["times"], stored["values"])


def by_camera(requests: Iterable[Request]) -> list[list[Request]]:
    """The distinct requests, grouped for `decode`."""
    cameras: dict[object, dict[Path, Request]] = {}
    for request in requests:
        cameras.setdefault(request.camera, {})[request.file()] = request
    return [list(each.values()) for each in cameras.values()]


def decode(requests: list[Request]) -> None:
    """Decode one camera, and cache each of its features."""
    from ...media.video import check_box, frames, picture_size

    for request in requests:
        if request.view.box:
            check_box(request.view, picture_size(request.view.path))
    files = [request.file() for request in requests]
    extractions = list(map(_Extraction, requests))
    # A film can hold hundreds of short tracks, of which only those in view get frames.
    waiting, active = sorted(extractions, key=lambda each: -each.first), []
    clock, change = time.perf_counter, -math.inf
    with counted() as costs:
        began = clock()
        for frame in frames(*requests[0].camera):
            if frame.time >= change:
                while waiting and waiting[-1].first <= frame.time:
                    active.append(waiting.pop())
                for each in (each for each in active if each.last <= frame.time):
                    each.finish()
                active = [each for each in active if each.last > frame.time]
                times = (*(each.last for each in active), *(each.first for each in waiting[-1:]))
                change = min(times, default=math.inf)
            for each in active:
                each.push(frame)
        for each in active:
            each.finish()
        elapsed = clock() - began
    for request in requests:
        reads.note(type(request.feature))
    # CPU time is shared out by the wall clock, which is far cheaper to read per frame.
    usage = costs.own
    own = [usage.cpu_seconds * each.seconds / elapsed for each in extractions]
    for file, each, seconds in zip(files, extractions, own, strict=True):
        cost = (usage.cpu_seconds - sum(own), seconds, usage.peak_memory_mb)
        with replacing(file) as scratch:
            np.savez(scratch, times=np.array(each.times), values=each.values(), usage=cost)


class _Extraction:
    """One feature's rows so far, and the seconds that they took."""

    def __init__(self, request: Request) -> None:
        from ...media.video import cutter

        self.first, self.last = -math.inf, math.inf
        """The times between which its view has frames."""
        if (track := request.view.track) is not None and len(track.times):
            self.first, self.last = track.times[0] - 1, track.times[-1] + 1
        # A copy, since a feature that kept state in itself would change its own key.
        self._extractor, self._cut = copy(request.feature).extractor(), cutter(request.view)
        self.times = array("d")
        self.seconds = 0.0
        self._rows: list[Any] = []
        self._chunks: list[Any] = []

    def push(self, frame: "Frame") -> None:
        began = time.perf_counter()
        for part in self._cut(frame):
            self._add(part.time, self._extractor(part))
        self.seconds += time.perf_counter() - began

    def finish(self) -> None:
        began = time.perf_counter()
        self._add(0.0, getattr(self._extractor, "finish", lambda: None)())
        self._extractor = lambda frame: None  # It may hold frames.
        self.seconds += time.perf_counter() - began

    def _add(self, time: float, row: object) -> None:
        if isinstance(row, Series):
            self._pack()
            self.times.extend(row.times.tolist())
            self._chunks.append(row.values.astype(np.float32))
        elif row is not None:
            self.times.append(time)
            self._rows.append(row)
            if len(self._rows) == CHUNK:
                self._pack()

    def values(self) -> Any:
        self._pack()
        return np.concatenate(self._chunks) if self._chunks else np.empty((0, 1), np.float32)

    def _pack(self) -> None:
        if self._rows:
            self._chunks.append(np.array(self._rows, np.float32).reshape(len(self._rows), -1))
            self._rows.clear()
