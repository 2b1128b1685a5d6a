"""Cutting a part out of a frame and resizing it, at a cost that depends on the part alone."""

from dataclasses import dataclass

import cv2
import numpy as np

from visdiar import Frame, Pixels


@dataclass(frozen=True)
class Window:
    """Whole pixels of a frame. Beyond the picture, its edge is repeated."""

    left: int
    top: int
    width: int
    height: int

    def cut(self, plane: Pixels, size: tuple[int, int]) -> Pixels:
        """This part of a plane, resized to (width, height)."""
        rows, columns = plane.shape
        top, left = min(max(self.top, 0), rows - 1), min(max(self.left, 0), columns - 1)
        bottom, right = max(self.top + self.height, 1), max(self.left + self.width, 1)
        part = plane[top:bottom, left:right]
        if part.shape != (self.height, self.width):
            above = min(max(-self.top, 0), self.height - 1)
            before = min(max(-self.left, 0), self.width - 1)
            below, after = self.height - above - len(part), self.width - before - part.shape[1]
            part = np.pad(part, ((above, below), (before, after)), "edge")
        shrinking = size[0] < self.width
        resized = cv2.resize(
            part, size, interpolation=cv2.INTER_AREA if shrinking else cv2.INTER_LINEAR
        )
        return np.asarray(resized, np.uint8)

    def bgr(self, frame: Frame, size: tuple[int, int]) -> Pixels:
        """This part in colour, without converting the rest of the frame."""
        half = Window(self.left // 2, self.top // 2, -(-self.width // 2), -(-self.height // 2))
        blue, red = (half.cut(plane, size) for plane in frame.chroma())
        planes = cv2.merge([self.cut(frame.luma, size), red, blue])
        return np.asarray(cv2.cvtColor(planes, cv2.COLOR_YCrCb2BGR), np.uint8)
