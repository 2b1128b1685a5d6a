"""Writing ELAN files.

Tiers are added to the XML of an existing file, or of an empty one. pympi's writer is not used: it
drops vocabulary and language references of annotations, and reference links.
"""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path, PurePath
from urllib.parse import quote
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from ...locations import replacing
from ...turns import Turns
from ..media_types import media_type
from .elan import SCHEMA_LOCATION, linked_media, parse, time_origin
from .tiers import new_tiers, require_copy

TYPE = "visdiar"
"""The linguistic type of the tiers that are added."""


def write_elan(
    path: Path | str,
    turns: Turns,
    *,
    people: Sequence[str] = (),
    media: Sequence[Path] = (),
    base: Path | None = None,
) -> None:
    """Write EAF 3.0 with a tier per person, to the millisecond, and link the `media` files.

    `people` come first, and get a tier even without a turn. With `base`, the result is a copy of
    that file with these tiers added; `turns` are on the clock of `media`, as in `read_elan`.
    """
    path = Path(path)
    require_copy(path, base)
    document, origin, linked = _empty(), 0, set()
    if base:
        eaf = parse(base)
        origin = time_origin(eaf, media, base)
        linked = {link.name.lower() for link, _ in linked_media(eaf)}
        builder = ElementTree.TreeBuilder(insert_comments=True, insert_pis=True)
        document = ElementTree.parse(base, ElementTree.XMLParser(target=builder)).getroot()
    header = _section(document, "HEADER", after=("LICENSE",))
    for file in media:
        if file.name.lower() not in linked:
            _insert(header, _link(file, path, origin), after=("MEDIA_DESCRIPTOR",))
    _add_tiers(document, turns, people, origin)
    ElementTree.indent(document, "    ")
    with replacing(path) as scratch:
        ElementTree.ElementTree(document).write(scratch, "UTF-8", xml_declaration=True)


def _empty() -> Element:
    now = datetime.now().astimezone().isoformat(timespec="seconds")
    schema = {SCHEMA_LOCATION: "http://www.mpi.nl/tools/elan/EAFv3.0.xsd"}
    document = Element(
        "ANNOTATION_DOCUMENT", schema, AUTHOR="visdiar", DATE=now, FORMAT="3.0", VERSION="3.0"
    )
    SubElement(document, "HEADER", MEDIA_FILE="", TIME_UNITS="milliseconds")
    return document


def media_url(file: PurePath) -> str:
    """ELAN's form: `file:///C:/a b.mpg`, or `file://server/share/a.mpg` on a Windows share."""
    path = _escaped(file)
    return f"file:{path}" if path.startswith("//") else f"file:///{path.lstrip('/')}"


def _escaped(path: PurePath) -> str:
    """ELAN's own URLs are plain paths, so only what the schema would refuse is escaped."""
    return re.sub(r"[%\[\]\x00-\x1f]|#(?=.*#)", lambda found: quote(found[0]), path.as_posix())


def _link(file: Path, eaf: Path, origin: int) -> Element:
    url = media_url(file if file.anchor == "//" else file.resolve())
    link = Element("MEDIA_DESCRIPTOR", MEDIA_URL=url, MIME_TYPE=media_type(file))
    with suppress(ValueError):  # There is no relative path to another Windows drive.
        relative = _escaped(Path(os.path.relpath(file.resolve(), eaf.resolve().parent)))
        link.set("RELATIVE_MEDIA_URL", relative if relative.startswith("../") else f"./{relative}")
    if origin:
        link.set("TIME_ORIGIN", str(origin))
    return link


def _add_tiers(document: Element, turns: Turns, people: Sequence[str], origin: int) -> None:
    slot_ids = _unused_ids(document, "TIME_SLOT_ID", "ts")
    annotation_ids = _unused_ids(document, "ANNOTATION_ID", "a")
    order = _section(document, "TIME_ORDER", after=("HEADER",))
    slots: list[Element] = []

    def slot(time: int) -> str:
        slots.append(Element("TIME_SLOT", TIME_SLOT_ID=next(slot_ids), TIME_VALUE=str(time)))
        return slots[-1].attrib["TIME_SLOT_ID"]

    taken = [tier.attrib["TIER_ID"] for tier in document.iter("TIER")]
    for person, name in new_tiers(turns, people, taken).items():
        tier = Element("TIER", LINGUISTIC_TYPE_REF=TYPE, PARTICIPANT=person, TIER_ID=name)
        _insert(document, tier, after=("TIME_ORDER", "TIER"))
        for span in zip(*turns.of(person), strict=True):
            start, end = (max(0, round(1000 * time) - origin) for time in span)
            if start < end:
                annotation = SubElement(
                    SubElement(tier, "ANNOTATION"),
                    "ALIGNABLE_ANNOTATION",
                    ANNOTATION_ID=next(annotation_ids),
                    TIME_SLOT_REF1=slot(start),
                    TIME_SLOT_REF2=slot(end),
                )
                SubElement(annotation, "ANNOTATION_VALUE").text = person
    order[:] = _in_time_order(order, slots)

    if document.find(f"LINGUISTIC_TYPE[@LINGUISTIC_TYPE_ID='{TYPE}']") is None:
        kind = Element("LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID=TYPE, TIME_ALIGNABLE="true")
        _insert(document, kind, after=("TIME_ORDER", "TIER", "LINGUISTIC_TYPE"))
    # ELAN numbers the next annotation that a user adds from this.
    for last in document.findall("HEADER/PROPERTY[@NAME='lastUsedAnnotationId']"):
        last.text = str(max(int(next(annotation_ids)[1:]) - 1, _number(last.text or "")))


def _in_time_order(old: Element, new: Sequence[Element]) -> list[Element]:
    """All slots. The old ones keep their order, which is all that places those without a value."""
    waiting = sorted(new, key=lambda slot: int(slot.attrib["TIME_VALUE"]))[::-1]
    merged = []
    for slot in old:
        while waiting and int(waiting[-1].attrib["TIME_VALUE"]) < int(slot.get("TIME_VALUE", 0)):
            merged.append(waiting.pop())
        merged.append(slot)
    return merged + waiting[::-1]


def _unused_ids(document: Element, attribute: str, prefix: str) -> Iterator[str]:
    highest = max(_number(each.get(attribute, "")) for each in document.iter())
    return (f"{prefix}{number}" for number in count(highest + 1))


def _number(id: str) -> int:
    return int("".join(filter(str.isdecimal, id)) or 0)


def _section(document: Element, tag: str, after: Sequence[str]) -> Element:
    if (section := document.find(tag)) is None:
        _insert(document, section := Element(tag), after)
    return section


def _insert(parent: Element, child: Element, after: Sequence[str]) -> None:
    """Insert behind the last of these tags, since the schema fixes their order."""
    behind = max((i for i, each in enumerate(parent, 1) if each.tag in after), default=0)
    parent.insert(behind, child)
