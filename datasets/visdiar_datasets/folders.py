"""Where a corpus's files are on this computer, and where the missing ones can be had."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import ClassVar

from visdiar import Download, Source, some
from visdiar.fetching import MissingAnnotations


class CorpusFolder(Source):
    """The files of one protocol, each from the first folder of the search path that has it.

    A folder of the path holds the corpus's folder, or is that folder. A missing file belongs in
    the first that can be written to.
    """

    folder: ClassVar[str]
    marks: ClassVar[tuple[str, ...]]
    """Subfolders by which the corpus's folder is known under another name."""
    layout: ClassVar[str]
    licence: ClassVar[str]

    def __init__(self, roots: Sequence[Path], protocol: str) -> None:
        self.roots, self.protocol = tuple(roots), protocol
        places = [root if self._is_corpus(root) else root / self.folder for root in roots]
        self.places = [place for place in places if place.is_dir()]
        self.home = writable(places)

    def find(self, relative: str) -> Path:
        """The path of a file or folder of the corpus."""
        found = (place / relative for place in self.places if (place / relative).exists())
        return next(found, None) or self.home / relative

    def require(self, files: Iterable[Path]) -> None:
        """Refuse to go on without these files of the annotations."""
        if missing := [file for file in files if not file.exists()]:
            advice = self.lacks("its annotations", missing, self.how_to_fetch())
            raise MissingAnnotations(advice, self.downloads(missing), self.licence)

    def advice(self, missing: Sequence[Path]) -> str:
        return self.lacks(f"{len(missing)} of its media files", missing, self.how_to_fetch())

    def lacks(self, what: str, missing: Sequence[Path], remedy: str) -> str:
        return (
            f"{self.protocol} lacks {what}: {some(missing, 3)}.\n"
            f"Sought in {some(self.roots)}. A data folder should hold:\n{self.layout}\n"
            f"{remedy} Or name the folder of your own copy with --data or VISDIAR_DATA."
        )

    def how_to_fetch(self) -> str:
        return (
            f"Download them with `bench fetch {self.protocol}` and the same --data (add --system "
            "NAME for only what one system reads, or --annotations-only to score saved outputs)."
        )

    def download(self, server: str, relative: str) -> Download:
        """A file of a server that is laid out as the corpus's folder is. So is a mirror's copy."""
        mirrored = f"{self.folder}/{relative}"
        return Download(server + relative, self.find(relative), mirrored=mirrored)

    def _is_corpus(self, root: Path) -> bool:
        within = root.name.lower() == self.folder or any((root / m).is_dir() for m in self.marks)
        return within and not (root / self.folder).is_dir()


def partial_copy(found: int, whole: int, what: str) -> str:
    """The caveat for a copy of a corpus that is not the one that published figures are on."""
    return "" if found == whole else f"Not the whole corpus: {found} of its {whole} {what}."


def writable(folders: Sequence[Path]) -> Path:
    """The first that can be written to or made; failing that, the first."""
    for folder in folders:
        nearest = next((each for each in (folder, *folder.parents) if each.exists()), folder)
        if os.access(nearest, os.W_OK):
            return folder
    return folders[0]
