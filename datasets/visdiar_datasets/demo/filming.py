"""Renders one camera to a video file: MPEG-4 in `.avi`, as AMI has it, or MPEG-2 in `.mpg`."""

from bisect import bisect_right
from collections.abc import Iterator
from pathlib import Path

import av
import cv2
import numpy as np

from visdiar import Floats, Pixels
from visdiar.media import created

from .acting import perform
from .figure import figure
from .painting import brushes, paint
from .projection import Placement
from .scenery import backdrop
from .script import FPS, Camera, Script

FORMATS = {".avi": ("avi", "mpeg4", 250), ".mpg": ("vob", "mpeg2video", 12)}
"""Container, codec, and frames from one key frame to the next."""
NOISE = 1.3
"""The sensor's standard deviation, in grey levels."""


def film(script: Script, name: str, path: Path) -> None:
    container, codec, key_interval = FORMATS[path.suffix]
    with created(path, container) as file:
        stream = file.add_stream(codec, FPS, {"qmin": "3", "qmax": "3", "g": str(key_interval)})
        assert isinstance(stream, av.VideoStream)
        stream.width, stream.height = script.cameras[name].size
        stream.thread_count = 1
        for picture in _pictures(script, name):
            file.mux(stream.encode(av.VideoFrame.from_numpy_buffer(picture, "yuv420p")))
        file.mux(stream.encode(None))


def _pictures(script: Script, name: str) -> Iterator[Pixels]:
    """Each frame as stacked Y, U and V planes."""
    camera = script.cameras[name]
    width, height = camera.size
    slides = script.slides if camera.backdrop == "screen" else ()
    scenes = [
        np.asarray(cv2.cvtColor(backdrop(script, name, slide), cv2.COLOR_RGB2YUV_I420), np.uint8)
        for slide in range(len(slides) + 1)
    ]
    random = np.random.default_rng(list(f"{script.id} {name}".encode()))
    # Negative noise wraps round, and back again when it is added: video levels leave room for it.
    noise = random.normal(0, NOISE, 3 * width * height).round().astype(np.int8).view(np.uint8)
    depth = np.empty((height, width), np.float32)
    for frame, rows in enumerate(_brushes(script, camera)):
        picture = scenes[bisect_right(slides, frame / FPS)].copy()
        luma, (u, v) = picture[:height], picture[height:].reshape(2, height // 2, width // 2)
        depth.fill(1e6)
        paint(luma, u, v, depth, rows)
        luma += noise[random.integers(2 * luma.size) :][: luma.size].reshape(luma.shape)
        yield picture


def _brushes(script: Script, camera: Camera) -> Floats:
    """Everyone's ellipsoids: shape (frames, ellipsoids, numbers)."""
    frames, height = round(script.seconds * FPS), camera.size[1]
    found = []
    for actor in (script.actors[name] for name in camera.people):
        placement = Placement.of(camera, actor)
        for blob in figure(actor.name, perform(script, actor)):
            last_row = (blob.part == "trunk" and camera.table_row) or height
            found.append(brushes(blob, placement, frames, last_row))
    return np.stack(found, axis=1)
