"""Where labels go. No file is ever overwritten."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from ..errors import InputError, some, unknown
from ..formats import read_tiers, write_elan, write_textgrid, write_turns
from ..formats.turn_files import SUFFIXES, TIERED
from ..media.writing import check_video_name
from ..recording import Recording
from ..turns import Turns

FORMATS = ("eaf", "TextGrid", "rttm", "csv", "tsv")


@dataclass(frozen=True)
class Destination:
    """The files to write."""

    output: Path | str = "."
    """A file whose suffix names a format, or a folder that gets a file for each recording."""
    format: str | None = None
    """Of the files in a folder: one of `FORMATS`, by default ELAN's."""
    add_to: Path | str | None = None
    """An ELAN or TextGrid file. The output is a copy of it with tiers added."""
    video: Path | str | None = None
    """A video file, or a folder for several, in which the labels are drawn."""

    @property
    def is_folder(self) -> bool:
        return Path(self.output).suffix.lower() not in SUFFIXES

    def files(self, recordings: Sequence[Recording], begun: Mapping[str, Path]) -> dict[str, Path]:
        """The file for each recording. Raises if they could not be written as asked.

        In a folder, a file that someone has `begun` is finished in its own format by default.
        """
        output, suffix = Path(self.output), self._suffix()
        if self.is_folder:
            files = _in_folder(output, recordings, suffix)
            for id, theirs in begun.items():
                if not self.format and theirs.suffix.lower() in TIERED:
                    files[id] = files[id].with_suffix(theirs.suffix)
                if files[id].exists() and files[id].samefile(theirs):
                    files[id] = files[id].with_suffix(f".finished{files[id].suffix}")
        elif output.exists():
            raise InputError(
                f"{output} exists, and is never overwritten. Choose another name; "
                f"to add tiers to a copy of an ELAN or TextGrid file, also give --add-to."
            )
        elif len(recordings) > 1 and suffix.lower() in TIERED:
            raise InputError(
                f"{output} can hold one session, and there are {len(recordings)}. Give -o a "
                "folder, or add --together if the videos are cameras of one session."
            )
        else:
            files = {each.id: output for each in recordings}
        if self.add_to:
            base = Path(self.add_to)
            if len(recordings) > 1 or not base.suffix.lower() == suffix.lower() in TIERED:
                raise InputError(
                    f"Tiers can be added to {base} for one session only, and only if both it and "
                    "the output end in .eaf, or both in .TextGrid."
                )
            read_tiers(base)
        return files

    def videos(self, recordings: Sequence[Recording]) -> dict[str, Path]:
        """The annotated video for each recording, if any is wanted."""
        if self.video is None or not recordings:
            return {}
        path = Path(self.video)
        if path.is_dir() or not path.suffix:
            videos = _in_folder(path, recordings, ".diarized.mp4")
        elif len(recordings) > 1:
            raise InputError(f"{path} can show one session, not {len(recordings)}. Name a folder.")
        else:
            check_video_name(path)
            videos = {recordings[0].id: path}
        if taken := [each for each in videos.values() if each.exists()]:
            raise InputError(
                f"{some(taken)} exists, and is never overwritten. Choose another name."
            )
        return videos

    def picture(self, file: Path, id: str, shared: bool) -> Path:
        """A free name, beside one of `files`, for the picture of a recording's people."""
        stem = f"{file.stem}.{_safe(id)}" if shared else file.stem
        names = (f"{stem}.people{'' if n == 1 else f'-{n}'}.png" for n in count(1))
        return next(path for path in map(file.with_name, names) if not path.exists())

    def write(
        self, path: Path, labels: Sequence[tuple[Recording, Turns]], base: Path | None = None
    ) -> None:
        """Write the turns of these recordings, whose ends are known, to one of `files`."""
        if path.exists():
            raise InputError(f"{path} has appeared meanwhile. Run again with another name.")
        (recording, turns), base = labels[0], Path(self.add_to) if self.add_to else base
        if path.suffix.lower() == ".eaf":
            write_elan(path, turns, people=recording.names, media=recording.files(), base=base)
        elif path.suffix.lower() == ".textgrid":
            write_textgrid(path, turns, people=recording.names, end=recording.end, base=base)
        else:
            write_turns(path, {each.id: own for each, own in labels})

    def _suffix(self) -> str:
        output, suffixes = Path(self.output), {name.lower(): f".{name}" for name in FORMATS}
        wanted = (self.format or "").lower().lstrip(".")
        if wanted and wanted not in suffixes:
            raise unknown("format", wanted, FORMATS)
        if not self.is_folder:
            if wanted and f".{wanted}" != output.suffix.lower():
                raise InputError(f"{output} is no {wanted} file. Leave --format out.")
            return output.suffix
        if not output.is_dir() and (output.exists() or output.suffix[1:].isalpha()):
            raise InputError(
                f"{output} is no folder, and its name ends in none of .{', .'.join(FORMATS)}."
            )
        return suffixes[wanted] if wanted else Path(self.add_to or "").suffix or ".eaf"


def _safe(id: str) -> str:
    return re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", id)


def _in_folder(folder: Path, recordings: Sequence[Recording], suffix: str) -> dict[str, Path]:
    names = {each.id: _safe(each.id) for each in recordings}
    if len({name.lower() for name in names.values()}) < len(names):
        raise InputError(f"Two of {some(names, 20)} would get the same file name. Rename one.")
    return {id: folder / f"{name}{suffix}" for id, name in names.items()}
