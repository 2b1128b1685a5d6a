"""Tables of turns: a start, an end or a duration, a person, and perhaps a recording."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from ..turns import Turns
from .names import is_pause
from .rows import Contents, by_recording
from .spreadsheet import Sheet, csv_text, heading
from .tiered.contents import tier_contents
from .tiered.tiers import Tier, TierMap
from .turn_columns import active_rows, require_one_recording, turn_columns


def read_turn_table(sheet: Sheet, tiers: TierMap | None = None) -> Contents:
    """The turns of one table. Without a recording column, the file's name is the id."""
    columns = turn_columns(sheet)
    used = {columns.get(role, -1) for role in ("start", "end", "duration", "person", "recording")}
    starts, ends = _times(sheet, columns)
    names, listed = sheet.texts(columns["person"]), _ids(sheet, columns)
    ids = [sheet.path.stem] * len(names) if listed is None else listed
    kept = active_rows(sheet, used, list(zip(ids, starts.tolist(), ends.tolist(), strict=True)))
    nobody = [
        name
        for name in set(names)
        if (len(name) > 2 and is_pause(name)) or name.lower() in ("total", "totals")
    ]
    kept &= np.isin(names, nobody, invert=True)
    rows = np.flatnonzero(kept).tolist()
    if listed is None:
        used |= {columns.get(role, -1) for role in ("id", "participant", "annotation")}
        require_one_recording(sheet.only(kept), used, starts[rows], [names[i] for i in rows])

    turns, notes = dict.fromkeys([sheet.path.stem] if listed is None else listed, Turns()), []
    if tiered := columns["person"] == columns.get("tier"):
        texts = sheet.column(columns["annotation"]) if "annotation" in columns else [""] * len(ids)
        found: dict[str, dict[str, list[tuple[float, float, str]]]] = defaultdict(dict)
        for i in rows:
            found[ids[i]].setdefault(names[i], []).append((starts[i], ends[i], texts[i]))
        for id, own in found.items():
            held = [Tier(name, ()).holding(annotations) for name, annotations in own.items()]
            turns[id], left_out = tier_contents(held, tiers, sheet.path)
            turns[id] = turns[id] if tiers else turns[id].renamed(_participants(sheet, columns))
            notes += left_out
    else:
        turns |= by_recording(
            [ids[i] for i in rows], starts[rows], ends[rows], [names[i] for i in rows]
        )
    return Contents(turns, anonymous=listed is None, tiered=tiered, notes=notes)


def write_turn_table(path: Path, outputs: Mapping[str, Turns]) -> None:
    rows = [(id, *turn) for id, turns in outputs.items() for turn in turns]
    separator = "\t" if path.suffix.lower() == ".tsv" else ","
    text = csv_text([("recording", "start", "end", "person"), *rows], separator)
    # Excel needs the byte-order mark to read UTF-8, and only text beyond ASCII needs it.
    path.write_text(text, encoding="ascii" if text.isascii() else "utf-8-sig", newline="\n")


def looks_like_milliseconds(starts: Sequence[str], lengths: Floats) -> bool:
    """Whole numbers, and turns that would usually last five minutes if they were seconds."""
    whole = all(map(str.isdecimal, starts)) and not (lengths % 1).any()
    return whole and len(set(starts)) > 1 and bool(np.median(lengths) >= 300)


def _times(sheet: Sheet, columns: Mapping[str, int]) -> tuple[Floats, Floats]:
    start, until = columns["start"], columns["end" if "end" in columns else "duration"]
    mark = sheet.decimal_mark((start, until))
    starts, ends = sheet.seconds(start, mark), sheet.seconds(until, mark)
    if "end" not in columns:
        ends = [start + duration for start, duration in zip(starts, ends, strict=True)]
    first, last = np.array(starts, float), np.array(ends, float)
    sheet.refuse(last < first, "this turn ends before it starts. Correct or remove the row.")
    name = sheet.header[start]
    if not heading(name)[1] and looks_like_milliseconds(sheet.column(start), last - first):
        raise InputError(
            f"The times in {sheet.path} look like milliseconds or frames, not seconds. Give "
            f"seconds, or state the unit in a header, as in '{name} (ms)' or '{name} (s)'."
        )
    return first, last


def _ids(sheet: Sheet, columns: Mapping[str, int]) -> list[str] | None:
    if "recording" in columns:
        # ELAN's export of several files gives the name or the path of each.
        return [
            re.sub(r"(?:.*[/\\])?(.+)\.eaf$", r"\1", id) if id.endswith(".eaf") else id
            for id in sheet.texts(columns["recording"])
        ]
    ids = sheet.texts(columns["id"]) if "id" in columns else []
    return ids if len(set(ids)) < len(ids) else None  # An id that never repeats numbers the rows.


def _participants(sheet: Sheet, columns: Mapping[str, int]) -> dict[str, str]:
    """Each tier's participant, if every tier has one of its own."""
    if "participant" not in columns:
        return {}
    pairs = {(row[columns["tier"]], row[columns["participant"]]) for row in sheet.rows}
    return dict(pairs) if len(pairs) == len(dict(pairs)) == len({p for _, p in pairs if p}) else {}
