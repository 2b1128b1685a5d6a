"""Pictures laid out side by side, with captions."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from ..arrays import Pixels
from ..errors import InputError
from ..locations import replacing

WIDTH, HEIGHT, CAPTION = 352, 288, 22
"""Pixels of a tile's picture, and of the line under it."""
IMAGES = (".png", ".jpg", ".jpeg")
GREY, WHITE, YELLOW = (48, 48, 48), (255, 255, 255), (0, 220, 255)


def blank() -> Pixels:
    """A tile's picture with nothing in it."""
    return np.full((HEIGHT, WIDTH, 3), GREY, np.uint8)


def fitted(image: Pixels, width: int = WIDTH, height: int = HEIGHT) -> tuple[Pixels, float]:
    """The image at the largest size that fits a tile, and the factor by which it was scaled."""
    factor = min(width / image.shape[1], height / image.shape[0])
    size = max(1, round(image.shape[1] * factor)), max(1, round(image.shape[0] * factor))
    return np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_AREA), np.uint8), factor


def label(
    image: Pixels, text: str, x: float, y: float, colour: tuple[int, int, int] = WHITE
) -> None:
    """Write on a dark ground, centred on (x, y) as far as the image allows."""
    font, size = cv2.FONT_HERSHEY_SIMPLEX, 0.45
    (width, height), depth = cv2.getTextSize(text, font, size, 1)
    left = round(max(2, min(x - width / 2, image.shape[1] - width - 2)))
    base = round(max(height + 2, min(y + height / 2, len(image) - depth)))
    cv2.rectangle(
        image, (left - 2, base - height - 2), (left + width + 2, base + depth), (0, 0, 0), -1
    )
    cv2.putText(image, text, (left, base), font, size, colour, 1, cv2.LINE_AA)


def tile(image: Pixels, caption: str, width: int = WIDTH, height: int = HEIGHT) -> Pixels:
    """The image in the middle of a tile, over its caption."""
    image, canvas = (
        fitted(image, width, height)[0],
        np.zeros((height + CAPTION, width, 3), np.uint8),
    )
    top, left = (height - image.shape[0]) // 2, (width - image.shape[1]) // 2
    canvas[top : top + image.shape[0], left : left + image.shape[1]] = image
    label(canvas, caption, width / 2, height + CAPTION / 2)
    return canvas


def sheet(tiles: Sequence[Pixels], columns: int, title: str) -> Pixels:
    """The tiles in rows, under a title."""
    columns = min(columns, len(tiles))
    tiles = [*tiles, *[np.zeros_like(tiles[0])] * (-len(tiles) % columns)]
    rows = [np.hstack(tiles[first : first + columns]) for first in range(0, len(tiles), columns)]
    heading = np.zeros((CAPTION, rows[0].shape[1], 3), np.uint8)
    label(heading, title, 0, CAPTION / 2)
    return np.vstack([heading, *rows])


def write_image(path: Path, image: Pixels) -> None:
    if path.suffix.lower() not in IMAGES:
        raise InputError(f"Cannot write the picture {path}: end its name in {', '.join(IMAGES)}.")
    # OpenCV cannot open a path that is not ASCII on Windows.
    with replacing(path) as scratch:
        scratch.write_bytes(cv2.imencode(path.suffix.lower(), image)[1].tobytes())
