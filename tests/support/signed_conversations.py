"""Conversations with known turns, composed in colour from clips of isolated ASL signs.

Each signer has a tile. In a turn they raise their hands, go to and fro through one to three signs,
and lower them. Between turns they stand as at the end of a clip, and now and then lean to one
side. A real listener, filmed while someone else speaks, can take a third tile.
"""

from itertools import chain, cycle, islice

import cv2
import numpy as np
from pyannote.core import Segment, Timeline
from pyannote.metrics.identification import IdentificationErrorRate

from visdiar import Frame, Person, Recording, Turns, View, frames
from visdiar.media import write_video

RATE, TILE = 25, (360, 576)
SIGNERS = {
    "skull": {
        "again": (6, 13, 61, 68),
        "brother": (6, 13, 48, 58),
        "help": (3, 11, 45, 52),
        "student": (6, 13, 37, 47),
        "yes": (3, 12, 53, 61),
    },
    "pattern": {"eat": (5, 13, 35, 41), "night": (10, 17, 53, 61), "sister": (14, 22, 72, 80)},
    "grey": {
        "bird": (3, 9, 46, 56),
        "milk": (2, 8, 36, 44),
        "please": (2, 9, 62, 70),
        "sorry": (3, 10, 58, 66),
        "thanks": (3, 9, 33, 41),
    },
    "yellow": {"learn": (6, 14, 45, 53), "walk": (3, 11, 72, 82)},
}
"""By their clothes. Model-labelled from contact sheets: the frames at which the hands leave their
rest, are up, start to fall, and rest again."""


def error_by_name(pairs):
    """Missed, false and wrongly named time in percent, over pairs of reference and output."""
    metric = IdentificationErrorRate()
    for reference, output in pairs:
        metric(reference.to_annotation(), output.to_annotation(), uem=Timeline([Segment(0, 1e6)]))
    return 100 * abs(metric)


def script(random, seconds):
    """Turns of 2 to 10 s, with up to 1.5 s of overlap or 3 s of pause between them."""
    turns, start, free = [], 1.0, [0.0, 0.0]
    for who in cycle((0, 1)):
        start = max(start, free[who])
        if (end := min(start + random.uniform(2, 10), seconds - 1)) - start < 2:
            break
        turns.append((start, end, who))
        free[who], start = end + 1.5, end + random.uniform(-1.5, 3)
    return turns


def signer(folder, name, turns, random, tile):
    """Their tile at each frame, without end. `turns` are starts and ends."""
    signs = SIGNERS[name]
    clips = {
        sign: [
            cv2.resize(frame.bgr()[:, 160:460], tile, interpolation=cv2.INTER_AREA)
            for frame in frames(View(folder / f"{sign}.mkv"))
        ]
        for sign in signs
    }

    def rest(sign):
        slowed = [picture for picture in clips[sign][signs[sign][3] :] for _ in range(4)]
        return _leaning(_to_and_fro(slowed), random)

    shown, last = 0, next(iter(signs))
    for start, end in turns:
        chosen = random.choice(list(signs), random.integers(1, 4))
        (lift, up, _, _), (_, _, fall, down) = signs[chosen[0]], signs[chosen[-1]]
        rising, falling = clips[chosen[0]][lift:up], clips[chosen[-1]][fall:down]
        # A turn runs from the middle of the rise to the middle of the fall.
        first, stop = round(start * RATE) - len(rising) // 2, round(end * RATE) + len(falling) // 2
        yield from islice(rest(last), first - shown)
        yield from rising
        for sign, steps in zip(
            chosen,
            np.array_split(range(stop - first - len(rising) - len(falling)), len(chosen)),
            strict=True,
        ):
            yield from islice(_to_and_fro(clips[sign][slice(*signs[sign][1:3])]), len(steps))
        yield from falling
        shown, last = stop, chosen[-1]
    yield from rest(last)


def listener(video, start, box, tile):
    """The tile of someone in that box of a real video, from `start` on."""
    for frame in frames(View(video, box), start):
        yield cv2.resize(frame.bgr(), tile, interpolation=cv2.INTER_AREA)


def compose(path, folder, names, seconds, seed, third=None, shake=0.0, tile=TILE):
    """Write the video, and return its recording and turns. `shake` is a share of the height."""
    random = np.random.default_rng(seed)
    turns, people = script(random, seconds), ("left", "right", "listener")[: 2 + bool(third)]
    tiles = [
        signer(folder, name, [turn[:2] for turn in turns if turn[2] == who], random, tile)
        for who, name in enumerate(names)
    ]
    tiles += [listener(*third, tile)] if third else []

    def pictures():
        for step, parts in enumerate(islice(zip(*tiles, strict=False), seconds * RATE)):
            image, time = np.hstack(parts), step / RATE
            if shake:
                x, y, roll = np.sin(time * np.array([[5, 13], [7, 17], [3, 11]])).mean(axis=1)
                matrix = cv2.getRotationMatrix2D((tile[0], tile[1] / 2), roll * shake * 60, 1)
                matrix[:, 2] += x * shake * tile[1], y * shake * tile[1]
                image = _warped(image, matrix)
            yield Frame.from_bgr(image, time)

    write_video(path, pictures())
    view = View(path, people=people)
    recording = Recording(path.stem, tuple(Person(name, view) for name in people), end=seconds)
    return recording, Turns((start, end, people[who]) for start, end, who in turns)


def _to_and_fro(pictures):
    return cycle(chain(pictures, pictures[::-1]))


def _leaning(pictures, random):
    """Every few seconds, the head goes up to half its height to one side and back, in 2 s."""
    while True:
        yield from islice(pictures, random.integers(RATE, 3 * RATE))
        for shear in random.uniform(-0.08, 0.08) * np.hanning(2 * RATE):
            image = next(pictures)
            yield _warped(image, np.array([[1, shear, -shear * len(image)], [0, 1, 0]]))


def _warped(image, matrix):
    return cv2.warpAffine(image, matrix, image.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
