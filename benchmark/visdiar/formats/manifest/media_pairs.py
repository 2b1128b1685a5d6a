"""Which media files in a folder belong to which annotation file."""

from collections.abc import Sequence
from pathlib import Path, PurePath

from ..media_types import media_type
from ..tiered.elan import linked_media, parse


def media_of(annotation: Path, media: Sequence[Path]) -> list[Path]:
    """The files that it links, in its order; or, if no video is among them, those named like it.

    Linked files that are shifted against the first video are left out: a recording has one clock.
    """
    links = linked_media(parse(annotation)) if annotation.suffix.lower() == ".eaf" else []
    origins: dict[Path, int] = {}
    for link, origin in links:
        kind = media_type(link)[:5]
        same = [each for each in media if each.name.lower() == link.name.lower()]
        converted = (each for each in media if _stem(each) == _stem(link) and _is(each, kind))
        if found := _nearest(same or list(converted), annotation):
            origins.setdefault(found[0], origin)
    if not (videos := [each for each in origins if _is(each, "video")]):
        return list(dict.fromkeys([*origins, *_named_alike(annotation, media)]))
    return [each for each in origins if origins[each] == origins[videos[0]]]


def _named_alike(annotation: Path, media: Sequence[Path]) -> list[Path]:
    """`a.mpg` for `a.eaf` or `a_final.eaf`; failing that, `a_left.mpg` and `a_right.mpg`."""
    stem, found = _stem(annotation), []
    for kind in ("video", "audio"):
        files = [each for each in media if _is(each, kind)]
        starts = [each for each in files if _extends(stem, _stem(each))]
        longest = max((len(each.stem) for each in starts), default=0)
        found += _nearest([each for each in starts if len(each.stem) == longest], annotation)[
            :1
        ] or (_nearest([each for each in files if _extends(_stem(each), stem)], annotation))
    return found


def _extends(name: str, start: str) -> bool:
    """Whether `name` is `start`, perhaps with a suffix; "s10" is not "s1"."""
    return name.startswith(start) and not name[len(start) : len(start) + 1].isalnum()


def _nearest(files: Sequence[Path], to: Path) -> list[Path]:
    """Those in the nearest folder; none if two are as near, since sessions often repeat names."""
    for depth in range(len(to.parts) - 1, 0, -1):
        if near := [each for each in files if each.parts[:depth] == to.parts[:depth]]:
            beside = [each for each in near if len(each.parts) == depth + 1]
            return beside or (near if len({each.parent for each in near}) == 1 else [])
    return []


def _is(file: Path, kind: str) -> bool:
    return media_type(file).startswith(kind)


def _stem(file: PurePath) -> str:
    return file.stem.lower()
