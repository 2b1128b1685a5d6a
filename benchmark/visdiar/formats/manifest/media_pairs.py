"""Which media files in a folder belong to which annotation file."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path, PurePath

from ..media_types import media_type
from ..names import folded
from ..tiered.elan import linked_media, parse


class MediaIndex:
    """A folder's media files, to look up by their names."""

    def __init__(self, files: Sequence[Path]) -> None:
        self._by_stem: dict[tuple[str, str], list[Path]] = defaultdict(list)
        self._by_start: dict[tuple[str, str], list[Path]] = defaultdict(list)
        for file in files:
            kind = media_type(file)[:5]
            self._by_stem[kind, folded(file.stem)].append(file)
            for start in _starts(file):
                self._by_start[kind, start].append(file)

    def of(self, annotation: Path) -> list[Path]:
        """The files that it links, in its order; or, if none is a video, those named like it.

        A recording has one clock, so files that are shifted against the first video are left out.
        """
        links = linked_media(parse(annotation)) if annotation.suffix.lower() == ".eaf" else []
        origins: dict[Path, int] = {}
        for link, origin in links:
            converted = self._by_stem[media_type(link)[:5], folded(link.stem)]
            same = [each for each in converted if folded(each.name) == folded(link.name)]
            if found := _nearest(same or converted, annotation):
                origins.setdefault(found[0], origin)
        if not (videos := [each for each in origins if media_type(each).startswith("video")]):
            return list(dict.fromkeys([*origins, *self._named_alike(annotation)]))
        return [each for each in origins if origins[each] == origins[videos[0]]]

    def _named_alike(self, annotation: Path) -> list[Path]:
        """`a.mpg` for `a.eaf` or `a_final.eaf`; failing that, `a_left.mpg` and `a_right.mpg`."""
        found = []
        for kind in ("video", "audio"):
            shorter = (self._by_stem[kind, start] for start in reversed(_starts(annotation)))
            found += _nearest(next(filter(None, shorter), []), annotation)[:1] or _nearest(
                self._by_start[kind, folded(annotation.stem)], annotation
            )
        return found


def _starts(file: PurePath) -> list[str]:
    """Its stem up to the end of each word: "s1" and "s1_final", but never "s"."""
    stem = folded(file.stem)
    return [stem[: end.start()] for end in re.finditer(r"[\W_]|$", stem)]


def _nearest(files: Sequence[Path], to: Path) -> list[Path]:
    """Those in the nearest folder; none if two are as near, since sessions often repeat names."""
    for depth in range(len(to.parts) - 1, 0, -1):
        if near := [each for each in files if each.parts[:depth] == to.parts[:depth]]:
            beside = [each for each in near if len(each.parts) == depth + 1]
            return beside or (near if len({each.parent for each in near}) == 1 else [])
    return []
