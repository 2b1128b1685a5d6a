"""Drawing what the features see, so that a user can tell when they have gone wrong."""

import math
from collections.abc import Callable

import cv2
import numpy as np

from visdiar import Bools, Frame, Pixels, Recording, View

from .features.body.bitrate_peaks import BitratePeaks, unpacked
from .features.body.bodies import Analysis, Body
from .features.body.head_tracker import ASPECT
from .features.body.picture import BLOCK, MACROBLOCK, Picture, resized
from .features.mhi import MotionHistory

RED, GREEN, YELLOW, CYAN = (0, 0, 255), (0, 255, 0), (0, 255, 255), (255, 255, 0)


def painter(recording: Recording, view: View) -> Callable[[Frame], Pixels]:
    """Takes every frame of a view in order, and returns a BGR image of two panels.

    Left: skin blocks in red, boundaries in green, and heads in yellow with their pose in cyan; or,
    on a view of the screen, the latest peak of bitrate in green. Right: the motion history image.
    """
    history = MotionHistory()
    shows_people = view in (*recording.views("video"), *recording.views("side"))
    annotate = _people(max(len(view.people), 1)) if shows_people else _screen()

    def paint(frame: Frame) -> Pixels:
        width, height = Picture.of(frame).size
        image = resized(frame.bgr(), width, height)
        annotate(image, frame)
        history.push(frame)
        motion = cv2.cvtColor(resized(history.image, width, height), cv2.COLOR_GRAY2BGR)
        return np.hstack([image, motion])

    return paint


def _people(count: int) -> Callable[[Pixels, Frame], None]:
    analysis: Analysis | None = None

    def annotate(image: Pixels, frame: Frame) -> None:
        nonlocal analysis
        analysis = analysis or Analysis(frame, count)
        analysis.push(frame)
        _tint(image, analysis.skin, BLOCK, RED)
        for body in analysis.bodies:
            _draw(image, body)

    return annotate


def _screen() -> Callable[[Pixels, Frame], None]:
    push, latest = BitratePeaks().extractor(), np.zeros((1, 1), np.bool_)

    def annotate(image: Pixels, frame: Frame) -> None:
        nonlocal latest
        if (row := push(frame)) is not None:
            latest = unpacked(np.atleast_2d(np.asarray(row)))[1][0] > 0
        _tint(image, latest, MACROBLOCK, GREEN)

    return annotate


def _tint(image: Pixels, blocks: Bools, side: int, colour: tuple[int, int, int]) -> None:
    height, width, _ = image.shape
    covered = blocks.repeat(side, 0).repeat(side, 1)[:height, :width].nonzero()
    image[covered] = 0.65 * image[covered] + 0.35 * np.array(colour)


def _draw(image: Pixels, body: Body) -> None:
    left, right = BLOCK * body.columns.start, BLOCK * body.columns.stop
    if left:
        cv2.line(image, (left, 0), (left, len(image)), GREEN)
    for row in (BLOCK * body.bound, BLOCK * body.split):
        cv2.line(image, (left, row), (right, row), GREEN)
    if body.head is None:
        return
    x, y, height = BLOCK * body.head.x, BLOCK * body.head.y, BLOCK * body.head.height
    cv2.ellipse(image, ((x, y), (ASPECT * height, height), 0), YELLOW)
    pan, tilt = map(math.radians, body.pose)
    if math.isfinite(pan):
        tip = x + height * math.sin(pan) * math.cos(tilt), y - height * math.sin(tilt)
        cv2.arrowedLine(image, (round(x), round(y)), (round(tip[0]), round(tip[1])), CYAN)
