"""MSDWild (Liu et al. 2022): the two protocols. Each function takes the data search path."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from visdiar import (
    Download,
    Example,
    Fold,
    GivenTracks,
    InputError,
    Microphone,
    Paper,
    Protocol,
    PublishedRow,
    Recording,
    Settings,
    Track,
    View,
)
from visdiar.formats import read_turns
from visdiar.scoring import ALL_TIME

from .folders import CorpusFolder, partial_copy

SERVER = "https://raw.githubusercontent.com/X-LANCE/MSDWILD/b9f9794/"
MEDIA = "RELEASED_dark_labels"


def few(roots: Sequence[Path]) -> Protocol:
    """MSDWild: the 490 clips of few.val, scored by dscore; bring your own videos."""
    rows = {
        "Audio only": (21.96, 61.0),
        "Visual only": (23.32, 41.22),
        "Audio-visual, fused": (12.2, 35.01),
    }
    return _protocol(roots, "few", 490, rows)


def many(roots: Sequence[Path]) -> Protocol:
    """MSDWild: the 177 clips of many.val, scored by dscore; bring your own videos."""
    rows = {
        "Audio only": (43.15, 84.28),
        "Visual only": (53.71, 62.71),
        "Audio-visual, fused": (25.86, 54.79),
    }
    return _protocol(roots, "many", 177, rows)


class Clips(CorpusFolder):
    folder = "msdwild"
    marks = (MEDIA,)
    licence = "for research only, by signed form; X-LANCE, Shanghai Jiao Tong University"
    layout = f"""\
  msdwild/
    rttms/few.train.rttm  few.val.rttm  many.val.rttm
    {MEDIA}/00001.mp4  00001.csv ..."""

    def downloads(self, files: Iterable[Path]) -> Sequence[Download]:
        return [self.download(SERVER, f"rttms/{f.name}") for f in files if f.suffix == ".rttm"]

    def advice(self, missing: Sequence[Path]) -> str:
        remedy = (
            "The videos and boxes cannot be fetched. Sign the authors' licence form at "
            "https://github.com/X-LANCE/MSDWILD, download them from the Google Drive link there, "
            "and unpack them as shown. `bench submit` scores saved outputs without them."
        )
        return self.lacks(f"{len(missing)} of its media files", missing, remedy)


@dataclass(frozen=True)
class Boxes(GivenTracks):
    """Rows of `frame,face,face_id,x1,y1,x2,y2,0`, in pixels and with frames from 0."""

    def read(self, recording: Recording) -> dict[str, Track]:
        from visdiar.media import frames, opened

        try:
            columns = (0, 2, 3, 4, 5, 6)
            rows = np.loadtxt(
                self.path, delimiter=",", usecols=columns, encoding="utf-8-sig", ndmin=2
            )
        except (OSError, ValueError) as error:
            raise InputError(
                f"{self.path} is not a file of MSDWild's boxes ({error}). Unpack it again."
            ) from error
        path = recording.views()[0].path
        first = next(frames(View(path))).time
        with opened(path) as container:
            rate = float(container.streams.video[0].guessed_rate or 25)
        rows[:, 4:] -= rows[:, 2:4]
        rows = rows[(rows[:, 4:] > 0).all(axis=1)]
        tracks = {}
        for face in np.unique(rows[:, 1]):
            own = rows[rows[:, 1] == face]
            numbers, once = np.unique(own[:, 0], return_index=True)
            tracks[f"{face:.0f}"] = Track(first + numbers / rate, own[once, 2:])
        return tracks


def _protocol(
    roots: Sequence[Path], part: str, whole: int, rows: Mapping[str, tuple[float, float]]
) -> Protocol:
    clips = Clips(roots, f"msdwild/{part}")
    lists = [clips.find(f"rttms/{name}.rttm") for name in ("few.train", f"{part}.val")]
    clips.require(lists)
    train, test = (_examples(clips, each) for each in lists)
    return Protocol(
        clips.protocol,
        (Fold("val", train, test),),
        settings=Settings(collar=0.25, scorer="dscore"),
        description=f"The clips of MSDWild's {part}.val, with voices off screen "
        "included. Systems are told neither who takes part nor how many, and train on few.train.",
        licence=clips.licence,
        caveat=partial_copy(len(test), whole, "clips"),
        paper=Paper(
            "Liu et al., Interspeech 2022",
            f"results on {part}.val",
            clips.protocol,
            tuple(PublishedRow(k, {"der": der, "jer": jer}) for k, (der, jer) in rows.items()),
            note="That the paper used a collar of 0.25 s is inferred.",
        ),
        source=clips,
        told="nothing",
    )


def _examples(clips: Clips, rttm: Path) -> tuple[Example, ...]:
    examples = []
    for id, reference in sorted(read_turns(rttm).items()):
        video, boxes = (clips.find(f"{MEDIA}/{id}.{suffix}") for suffix in ("mp4", "csv"))
        recording = Recording(
            id, (), cameras=(View(video),), audio=Microphone(video), tracks=Boxes(boxes)
        )
        unseen = frozenset(name for name in reference.people if name.startswith("h"))
        examples.append(Example(recording, reference, ALL_TIME, id, id, unseen=unseen))
    return tuple(examples)
