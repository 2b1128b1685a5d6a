"""The frames of a view: upright, 8-bit and all of one size, whatever the file holds."""

import math
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter

from ..errors import InputError
from ..recording import Box, View
from .decoding import pictures
from .frame import Frame


def frames(view: View, start: float = 0.0, end: float = math.inf) -> Iterator[Frame]:
    """The frames with `start <= time < end`. Time 0 is the file's first picture or sound.

    Raises `MediaError` on reaching a part that is missing or cannot be decoded.
    """
    cut = cutter(view)
    for frame in _whole_frames(view, start, end):
        yield from cut(frame)


def cutter(view: View) -> Callable[[Frame], Iterable[Frame]]:
    """A function from each whole frame of the camera, in turn, to the view's frames."""
    if view.track is not None and view.crop is not None:
        from .following import Follower

        return Follower(view.track.scaled(view.scale), view.crop)
    box = scaled_box(view)
    return lambda frame: (frame.cropped(box),)


def _whole_frames(view: View, start: float, end: float) -> Iterator[Frame]:
    _, first = next(pictures(view.path))
    width, height, turns = first.width, first.height, _turns(first)
    check_box(view, _upright_size(first))
    size = max(round(width * view.scale), 2), max(round(height * view.scale), 2)
    plain = size == (width, height) and first.color_range != ColorRange.JPEG
    reformatter, turn = VideoReformatter(), _turner(turns, *size) if turns else None
    due, max_fps = start - 1e-6, view.max_fps
    for time, picture in pictures(view.path, start):
        if time >= end:
            return
        if time < due:
            continue
        if max_fps:
            due = (math.floor(time * max_fps + 1e-6) + 1) / max_fps - 1e-6
        stored = picture.format
        if not (plain and stored.width == width and stored.height == height) or (
            stored.name != "yuv420p"
        ):
            picture = reformatter.reformat(
                picture,
                *size,
                "yuv420p",
                dst_colorspace=Colorspace.ITU601 if stored.is_rgb or stored.has_palette else None,
                dst_color_range=ColorRange.MPEG,
                interpolation="AREA",
                threads=1,
            )
        yield Frame(turn(picture) if turn else picture, time)


def picture_size(path: Path) -> tuple[int, int]:
    """The width and height of a video's upright picture."""
    return _upright_size(next(pictures(path))[1])


def check_box(view: View, size: tuple[int, int]) -> None:
    """Refuse a box that is not wholly inside a picture of this width and height."""
    if view.box:
        x, y, width, height = view.box
        if not (0 <= x < x + width <= size[0] and 0 <= y < y + height <= size[1]):
            raise InputError(
                f"The box {list(view.box)} is not inside {view.path}, whose upright picture is "
                f"{size[0]}×{size[1]}. A box is x, y, width and height, in pixels."
            )


def scaled_box(view: View) -> Box | None:
    """The view's box in pixels of the frames that it yields."""
    if view.box is None:
        return None
    x, y, width, height = (side * view.scale for side in view.box)
    return int(x), int(y), max(round(width), 1), max(round(height), 1)


def _turns(picture: av.VideoFrame) -> list[str]:
    """The filters that apply its display matrix, which phones set instead of turning pixels."""
    if (matrix := picture.side_data.get("DISPLAYMATRIX")) is None:
        return []
    a, b, _, c, d = np.frombuffer(memoryview(matrix), np.int32)[:5]
    sideways = abs(b) > abs(a)
    wanted = {"transpose": sideways, "hflip": (c if sideways else a) < 0}
    wanted["vflip"] = (b if sideways else d) < 0
    return [name for name in wanted if wanted[name]]


def _upright_size(picture: av.VideoFrame) -> tuple[int, int]:
    sideways = "transpose" in _turns(picture)
    return (picture.height, picture.width) if sideways else (picture.width, picture.height)


def _turner(turns: list[str], width: int, height: int) -> Callable[[av.VideoFrame], av.VideoFrame]:
    graph = av.filter.Graph()
    source = graph.add("buffer", f"video_size={width}x{height}:pix_fmt=yuv420p:time_base=1")
    # vflip only negates the stride, and `Frame` needs rows in order.
    graph.link_nodes(source, *map(graph.add, [*turns, "copy", "buffersink"])).configure()

    def turn(picture: av.VideoFrame) -> av.VideoFrame:
        graph.vpush(picture)
        return graph.vpull()

    return turn
