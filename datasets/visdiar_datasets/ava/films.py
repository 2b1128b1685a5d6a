"""Where AVA's labels and films are on this computer, and where they can be had."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

from visdiar import Download

from ..folders import CorpusFolder

SERVER = "https://s3.amazonaws.com/ava-dataset/"
NAMES = "annotations/ava_speech_file_names_v1.txt"
LABELS = "annotations/ava_activespeaker_{}_v1.0"
SUFFIX = "-activespeaker.csv"


class Films(CorpusFolder):
    folder = "ava"
    marks = ("trainval",)
    licence = "labels reported as CC BY 4.0, Google; the films keep their copyright"
    layout = f"""\
  ava/                      laid out as {SERVER}
    {NAMES}
    {LABELS.format("val")}/     the .tar.bz2, unpacked: ID{SUFFIX} ...
    trainval/ID.mkv ..."""

    def labels(self, split: str) -> dict[str, Path]:
        """The file of each film's labels. Folders inside the archive's own do not count."""
        folder = self.find(LABELS.format(split))
        files = sorted(folder.rglob(f"[!.]*{SUFFIX}"))
        if not files:
            self.require([folder / f"ID{SUFFIX}", self.find(NAMES)])
        return {file.name.removesuffix(SUFFIX): file for file in files}

    def film(self, id: str) -> Path:
        return self._on_disk.get(id) or self.find(f"trainval/{self._listed.get(id, id)}")

    def downloads(self, files: Iterable[Path]) -> Sequence[Download]:
        return list(dict.fromkeys(map(self._download, files)))

    def _download(self, file: Path) -> Download:
        if file.name.endswith(SUFFIX):
            splits = (LABELS.format(split) for split in ("val", "train"))
            labels = next(each for each in splits if self.find(each) in file.parents)
            archive = f"{labels}.tar.bz2"
            return Download(
                SERVER + archive, self.find(labels), mirrored=f"ava/{archive}", unzip=True
            )
        # Only the list of names tells a film's suffix.
        film = file.parent.name == "trainval" and file.suffix
        return self.download(SERVER, f"trainval/{file.name}" if film else NAMES)

    @cached_property
    def _on_disk(self) -> dict[str, Path]:
        files = (file for place in self.places[::-1] for file in place.glob("trainval/*.*"))
        return {file.stem: file for file in files if file.suffix in (".mp4", ".mkv", ".webm")}

    @cached_property
    def _listed(self) -> dict[str, str]:
        names = self.find(NAMES).read_text("utf-8").split() if self.find(NAMES).is_file() else []
        return {Path(name).stem: Path(name).name for name in names}
