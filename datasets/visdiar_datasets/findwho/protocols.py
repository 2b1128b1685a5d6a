"""The two FindWho protocols. Each function takes the data search path."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from visdiar import (
    Download,
    Example,
    InputError,
    Microphone,
    Protocol,
    Recording,
    Turns,
    View,
    cache_folder,
    leave_one_group_out,
)

from ..folders import CorpusFolder

SERVER = "https://raw.githubusercontent.com/yufanLIU/find/8cf110bf7ab720c592d65b89903dc7670014e9b2/"
DATABASE = "Our_database/video_database.mat"
CLIP = "Our_database/raw_videos/{:03}.mp4"
LABELS = "annotated_speaking_feature/mouthMotion{}.mat"

SMALL = (11, 12, 21, 22, 23, 25, 35, 53, 68, 71)
"""The clips of under 4 MiB."""
ALL = tuple(n for n in range(1, 76) if n not in (17, 29, 32, 39, 41, 46, 51, 52, 55, 59))


def small(roots: Sequence[Path]) -> Protocol:
    """FindWho: ten short clips of real conversations, a 31 MB download; nobody is named."""
    return _protocol(Clips(roots, "findwho/small"), SMALL, "Ten short clips (191 s)")


def every_clip(roots: Sequence[Path]) -> Protocol:
    """FindWho: all 65 clips, with up to 27 faces each; nobody is named."""
    return _protocol(Clips(roots, "findwho/all"), ALL, "65 short clips (22 minutes)")


class Clips(CorpusFolder):
    """Systems read copies in the cache, which are on the clock of the labels."""

    folder = "findwho"
    marks = ("Our_database", "annotated_speaking_feature")
    licence = "none stated; by Yufan Liu and Mai Xu, Beihang University"
    layout = f"""\
  findwho/                  laid out as github.com/yufanLIU/find
    {DATABASE}
    {CLIP.format(11)} ...
    {LABELS.format(11)} ..."""

    def __init__(self, roots: Sequence[Path], protocol: str) -> None:
        super().__init__(roots, protocol)
        self._copies: dict[Path, tuple[Path, Fraction]] = {}

    def copy(self, number: int, rate: Fraction) -> Path:
        """Where the copy of a clip goes. A clip that is replaced gets a new copy."""
        clip, stamp = self.find(CLIP.format(number)), "missing"
        if clip.is_file():
            stamp = f"{clip.stat().st_size}-{clip.stat().st_mtime_ns}"
        path = cache_folder() / self.folder / stamp / clip.name
        self._copies[path] = clip, rate
        return path

    def makers(self, files: Iterable[Path]) -> Sequence[Callable[[], None]]:
        from .clock import retime

        wanted = ((file, *self._copies[file]) for file in files)
        return [partial(retime, clip, copy, rate) for copy, clip, rate in wanted if clip.is_file()]

    def downloads(self, files: Iterable[Path]) -> Sequence[Download]:
        names = {Path(name).name: name for n in ALL for name in (CLIP.format(n), LABELS.format(n))}
        return [self.download(SERVER, names.get(file.name, DATABASE)) for file in files]

    def advice(self, missing: Sequence[Path]) -> str:
        return super().advice([self._copies[file][0] for file in missing])


def _protocol(clips: Clips, numbers: Sequence[int], what: str) -> Protocol:
    labels = {number: clips.find(LABELS.format(number)) for number in numbers}
    clips.require([clips.find(DATABASE), *labels.values()])
    videos = _read(clips.find(DATABASE), "video_database")["videos_info"]
    examples = [
        _example(clips, n, path, int(videos["framerate_fps"][n - 1]), videos["duration_s"][n - 1])
        for n, path in labels.items()
    ]
    return Protocol(
        clips.protocol,
        leave_one_group_out(examples),
        description=f"{what} of real conversations, with the corpus's labels of who speaks. "
        "Systems are told neither who takes part nor how many; leaving one clip out.",
        licence=clips.licence,
        source=clips,
    )


def _example(clips: Clips, number: int, labels: Path, whole_rate: int, length: float) -> Example:
    faces = np.atleast_1d(_read(labels, "mouthMotion"))
    speaking = np.column_stack([each["face"] for each in faces])
    # The corpus cuts rates to integers. The frames must fit into the length that it states.
    rate = Fraction(1000 * (whole_rate + 1), 1001) if whole_rate in (23, 29) else whole_rate
    if len(speaking) / rate > length + 0.1:
        rate = Fraction(len(speaking) / length).limit_denominator(1001)
    edges = np.arange(len(speaking) + 1) / float(rate)
    id, path = f"{number:03}", clips.copy(number, Fraction(rate))
    # Inferred: a clip that is exactly as long as its pictures has no sound, as is so for 071.
    audio = Microphone(path) if abs(length - edges[-1]) > 1e-3 else None
    return Example(
        Recording(id, (), end=float(edges[-1]), cameras=(View(path),), audio=audio),
        Turns.from_mask(edges, speaking, [f"face{i}" for i in range(len(faces))]),
        scored=edges[None, [0, -1]],
        group=id,
        meeting=id,
    )


def _read(path: Path, variable: str) -> Any:
    from scipy.io import loadmat

    try:
        return loadmat(path, simplify_cells=True)[variable]
    except Exception as error:  # SciPy has no one type of error for a damaged file.
        raise InputError(
            f"{path} is not FindWho's file of that name ({error}). Delete it and fetch it again."
        ) from error
