"""Where AMI's files are on this computer, and where the missing ones can be had."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from visdiar import Download, data_folder
from visdiar.fetching import MissingAnnotations

from ..folders import CorpusFolder, writable

LICENCE = "CC BY 4.0, AMI Consortium; references from BUT's AMI-diarization-setup, Apache-2.0"
SERVER = "https://groups.inf.ed.ac.uk/ami/"
ANNOTATIONS = "AMICorpusAnnotations/ami_public_manual_1.6.2.zip"
ANNOTATIONS_SHA256 = "b56e5babb2496b8795deeeda7e71178d7fbc9963f94276cf2a3f4b56ebbc9f9d"
ANNOTATIONS_SIZE = 22_887_865
SETUP = "AMI-diarization-setup/archive/2509d8933721023fab4def2618aabd5c28eb82e9.zip"
SETUP_SERVER = "https://github.com/BUTSpeechFIT/"

WITHOUT_CLOSEUPS = "TS3003d"
DEAD_LINKS = tuple(f"{WITHOUT_CLOSEUPS}.Closeup{n}.avi" for n in (1, 2, 3))
"""These files are missing from the corpus's server."""

MEETINGS = "corpusResources/meetings.xml"
TEST_LIST = "lists/test.meetings.txt"

LAYOUT = f"""\
  ami/
    annotations/            {SERVER}{ANNOTATIONS}, unzipped
      {MEETINGS}
      focus/
    diarization-setup/      {SETUP_SERVER}{SETUP}, unzipped
      lists/  only_words/  uems/
    amicorpus/              {SERVER}AMICorpusMirror/amicorpus/
      IS1009b/video/IS1009b.Closeup1.avi ...
      IS1009b/audio/IS1009b.Headset-0.wav ..."""


class Tree(CorpusFolder):
    """The files of one protocol, each from the first folder of the search path that has it.

    A folder of the path holds `ami/`, is `ami/`, or is a bare `amicorpus/`. A missing file belongs
    in the first that can be written to.
    """

    layout = LAYOUT

    def __init__(self, roots: Sequence[Path], protocol: str) -> None:
        self.protocol = protocol
        # A bare amicorpus has no place for annotations.
        self.roots = (*roots, data_folder()) if all(map(_is_bare, roots)) else tuple(roots)
        corpora = [root if _is_bare(root) else _ami(root) / "amicorpus" for root in self.roots]
        self._corpora = [folder for folder in corpora if folder.is_dir()]
        self._new_media = writable(corpora)

        beside = [root.parent if _is_bare(root) else _ami(root) for root in self.roots]
        home = writable([_ami(root) for root in self.roots if not _is_bare(root)] or beside)

        def find(name: str, mark: str) -> Path:
            found = (each / name for each in beside if (each / name / mark).is_file())
            return next(found, home / name)

        self.annotations = find("annotations", MEETINGS)
        self.setup = find("diarization-setup", TEST_LIST)
        self.require([self.annotations / MEETINGS, self.setup / TEST_LIST])

    def media(self, meeting: str, name: str) -> Path:
        """The path of a file such as `Closeup1.avi` or `Headset-0.wav`."""
        relative = f"{meeting}/{'video' if name.endswith('.avi') else 'audio'}/{meeting}.{name}"
        found = (folder / relative for folder in self._corpora if (folder / relative).is_file())
        return next(found, None) or self._new_media / relative

    def require(self, files: Iterable[Path]) -> None:
        """Refuse to go on without these files of the annotations or the set-up."""
        if missing := [file for file in files if not file.is_file()]:
            pinned = ANNOTATIONS_SHA256, ANNOTATIONS_SIZE
            archives = (
                Download(SERVER + ANNOTATIONS, self.annotations, *pinned, ANNOTATIONS, unzip=True),
                Download(SETUP_SERVER + SETUP, self.setup, mirrored=SETUP, unzip=True),
            )
            needed = [each for each in archives if any(each.path in f.parents for f in missing)]
            advice = self.lacks("its annotations", missing, self.how_to_fetch())
            raise MissingAnnotations(advice, needed, LICENCE)

    def downloads(self, files: Iterable[Path]) -> Sequence[Download]:
        files = [file for file in files if file.name not in DEAD_LINKS]
        places = {file: "/".join(("AMICorpusMirror/amicorpus", *file.parts[-3:])) for file in files}
        return [Download(SERVER + place, file, mirrored=place) for file, place in places.items()]

    def advice(self, missing: Sequence[Path]) -> str:
        if any(file.name in DEAD_LINKS for file in missing):
            return (
                f"{self.protocol} cannot be run from video, because three close-ups of "
                f"{WITHOUT_CLOSEUPS} are missing from AMI's server. Use --dataset ami/video, which "
                "is the same without that meeting. `bench fetch ami/video` downloads it."
            )
        return super().advice(missing)


def _is_bare(root: Path) -> bool:
    if root.name.lower() == "amicorpus":
        return True
    return any(root.glob("[EIT][BNS][0-9][0-9][0-9][0-9]*/[av][ui]d[ie]o"))


def _ami(root: Path) -> Path:
    if (root / "ami").is_dir():
        return root / "ami"
    within = any((root / name).is_dir() for name in ("amicorpus", "diarization-setup"))
    return root if within or root.name.lower() == "ami" else root / "ami"
