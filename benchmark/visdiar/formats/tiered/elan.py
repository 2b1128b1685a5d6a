"""Reading ELAN files. pympi parses them; the times are worked out here.

- An annotation that refers to another has the times of that one, through any chain of references.
- Time slots without a value divide the time between the aligned slots around them equally.
- Media time is annotation time plus the `TIME_ORIGIN` of that media file.
"""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path, PurePath, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import unquote
from xml.etree import ElementTree

import numpy as np
from pympi.Elan import Eaf, parse_eaf

from ...errors import InputError
from ..text import require_small
from .tiers import Tier

SCHEMA_LOCATION = "{http://www.w3.org/2001/XMLSchema-instance}noNamespaceSchemaLocation"


def elan_tiers(path: Path, media: Sequence[Path] = ()) -> list[Tier]:
    eaf = parse(path)
    origin = time_origin(eaf, media, path)
    try:
        spans = _spans(eaf, _slot_times(eaf, path))
    except KeyError as error:
        raise _damaged(path, f"it refers to {error}, which has no time") from error
    tiers = []
    for name, (aligned, referring, attributes, _) in eaf.tiers.items():
        texts = {id: each[2] for id, each in aligned.items()}
        texts |= {id: each[1] for id, each in referring.items()}
        tier = Tier(
            name,
            (),
            attributes.get("PARENT_REF"),
            attributes.get("PARTICIPANT", "").strip(),
            symbolic=bool(referring),
            type=attributes.get("LINGUISTIC_TYPE_REF", ""),
        )
        tiers.append(
            tier.holding(
                ((spans[id][0] + origin) / 1000, (spans[id][1] + origin) / 1000, text or "")
                for id, text in texts.items()
            )
        )
    return tiers


def parse(path: Path) -> Any:
    """The file's media links, time slots and tiers, as a `pympi.Eaf`."""
    require_small(path, path.stat().st_size)
    eaf = Eaf()
    eaf.tiers.clear()
    try:
        with TemporaryDirectory() as folder:
            _essentials(path).write(copy := Path(folder, "essentials.eaf"), "utf-8")
            parse_eaf(copy, eaf, suppress_version_warning=True)  # It takes only a path.
    except ElementTree.ParseError as error:
        raise _damaged(path, str(error)) from error
    except (LookupError, ValueError) as error:
        raise _damaged(path, repr(error)) from error
    if not eaf.header and not eaf.tiers:
        raise _damaged(path, "it has neither a header nor tiers")
    if (units := eaf.header.get("TIME_UNITS", "milliseconds")) != "milliseconds":
        raise _damaged(path, f"its times are in {units}, where ELAN writes milliseconds")
    return eaf


def _essentials(path: Path) -> ElementTree.ElementTree:
    """Only what gives times. Elsewhere, as in LICENSE, pympi demands optional attributes."""
    root = ElementTree.parse(path).getroot()
    root.set(SCHEMA_LOCATION, "")
    root[:] = [each for each in root if each.tag in ("HEADER", "TIME_ORDER", "TIER")]
    for header in root.findall("HEADER"):
        header[:] = header.findall("MEDIA_DESCRIPTOR")
    return ElementTree.ElementTree(root)


def linked_media(eaf: Any) -> list[tuple[PurePath, int]]:
    """The name of each linked file, with its `TIME_ORIGIN` in milliseconds. The first is master."""
    return [
        (
            # A Windows path splits at both kinds of slash.
            PurePath(unquote(PureWindowsPath(_url(link)).name)),
            int(link.get("TIME_ORIGIN") or 0),
        )
        for link in eaf.media_descriptors
    ]


def time_origin(eaf: Any, media: Sequence[Path], path: Path) -> int:
    """The milliseconds to add to an annotation's time to get the time in `media`."""
    try:
        links = linked_media(eaf)
    except ValueError as error:
        raise _damaged(path, f"TIME_ORIGIN: {error}") from error
    origins = set() if media else {origin for _, origin in links[:1]}
    for file in media:
        # A file may have been converted, or renamed, since it was linked.
        origins.update(
            [origin for link, origin in links if link.name.lower() == file.name.lower()]
            or [origin for link, origin in links if link.stem.lower() == file.stem.lower()]
            or [origin for _, origin in links]
        )
    if len(origins) > 1:
        offsets = ", ".join(f"{link} {origin} ms" for link, origin in links)
        raise InputError(
            f"{path} gives its media different offsets ({offsets}), so its times fit not all of "
            f"{', '.join(file.name for file in media)}. Use files with one offset, under the "
            "names that it links, or cut them to a common start."
        )
    return origins.pop() if origins else 0


def _url(link: Mapping[str, str]) -> str:
    return link.get("MEDIA_URL") or link.get("RELATIVE_MEDIA_URL", "")


def _slot_times(eaf: Any, path: Path) -> dict[str, float]:
    """Milliseconds for every time slot."""
    times = {slot: time for slot, time in eaf.timeslots.items() if time is not None}
    if len(times) == len(eaf.timeslots):
        return times
    if not times:
        raise InputError(f"No annotation in {path} is aligned with the media. Align them in ELAN.")
    for name in sorted(eaf.tiers, key=lambda name: _depth(eaf, name)):
        _subdivide(((first, last) for first, last, *_ in eaf.tiers[name][0].values()), times)
    # What no chain of annotations ties down is placed by the file's order of slots.
    order = list(eaf.timeslots)
    known = [i for i, slot in enumerate(order) if slot in times]
    placed = np.interp(
        range(len(order)), known, np.maximum.accumulate([times[order[i]] for i in known])
    )
    return dict(zip(order, placed.tolist(), strict=True)) | times


def _depth(eaf: Any, name: str) -> int:
    ancestors: list[str] = []
    while (name := eaf.tiers[name][2].get("PARENT_REF")) in eaf.tiers and name not in ancestors:
        ancestors.append(name)
    return len(ancestors)


def _subdivide(annotations: Iterable[tuple[str, str]], times: dict[str, float]) -> None:
    """Give times to the slots inside each run of annotations that starts and ends aligned."""
    following = dict(annotations)
    for first in [slot for slot in following if slot in times]:
        run = [following.pop(first)]
        while run[-1] not in times and run[-1] in following:
            run.append(following.pop(run[-1]))
        if run[-1] in times:
            step = (times[run[-1]] - times[first]) / len(run)
            times.update((slot, times[first] + i * step) for i, slot in enumerate(run[:-1], 1))


def _spans(eaf: Any, times: Mapping[str, float]) -> dict[str, tuple[float, float]]:
    """Milliseconds from and to, for every annotation."""
    spans: dict[str, tuple[float, float]] = {}
    for name in sorted(eaf.tiers, key=lambda name: _depth(eaf, name)):
        aligned, referring, *_ = eaf.tiers[name]
        spans |= {id: (times[first], times[last]) for id, (first, last, *_) in aligned.items()}
        spans |= {id: spans[parent] for id, (parent, *_) in referring.items()}
    return spans


def _damaged(path: Path, cause: str) -> InputError:
    return InputError(
        f"{path} cannot be read as an ELAN file: {cause}. If ELAN opens it, save it from there."
    )
