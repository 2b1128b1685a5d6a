"""What the columns of a table of turns mean, going by their headings and their values."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise

import numpy as np

from ..arrays import Bools, Floats
from ..errors import InputError, some
from .media_types import TYPES
from .names import are_answers, folded, is_pause, negatives
from .spreadsheet import NAMING, RECORDING, SPEAKER, Sheet, find_columns, heading
from .text import number

_ROLES = {
    "start": ("start", "begin", "onset", "from", "tbeg", "tmin"),
    "end": ("end", "stop", "offset", "to", "finish", "tend", "tmax"),
    "duration": ("duration", "dur", "length", "tdur"),
    "speaker": SPEAKER,
    **{name: (name,) for name in NAMING},
    "annotation": ("annotation", "text", "value"),
    "recording": RECORDING,
    "id": ("id",),
}
_CLIP = re.compile(r"(clip|video|rec(ording)?|session|meeting|talk|take|file)[\W_]*\d.*")
_ACTIVE = re.compile(r"(is )?(active|speaking|talking|signing|vad)|is (speech|speaker|sign)")
_INACTIVE = re.compile(r"(is )?(inactive|silent|silence|pause|not speaking)")
_STATE = re.compile(r"label|state|status|activity|speech|class|type|event|annotation|prediction")


def is_turn_header(row: list[str]) -> bool:
    roles = find_columns(row, _ROLES).keys()
    return "start" in roles and bool(roles & {"end", "duration"} and roles & {"speaker", *NAMING})


def turn_columns(sheet: Sheet) -> dict[str, int]:
    """The column of each role, with "person" for the one that says whose turn a row is."""
    found = find_columns(sheet.header, _ROLES)
    values = {role: sheet.column(column) for role, column in found.items()}
    if "name" in found and _are_clips(set(values["name"]), sheet):
        found.setdefault("recording", found.pop("name"))
    candidates = [role for role in ("speaker", "tier", *NAMING) if role in found]
    if not candidates:
        raise InputError(f"In {sheet.path}, 'name' holds recordings. Add a column headed 'person'.")
    person, *others = dict.fromkeys(candidates)
    if person == "speaker":
        # One speaker on several tiers is what a shared ELAN participant looks like.
        several = "tier" in found and len({*values["tier"]}) > len({*values[person]}) == 1
        person = "tier" if several else person
    for other in others if person in ("participant", "name") else ():
        pairs = {*zip(values[person], values[other], strict=True)}
        varies = len({*values[other]}) > 1 and len(pairs) > len({*values[person]})
        if varies and not (are_answers(values[other]) or _is_prose(values[other])):
            first, second = sheet.header[found[person]], sheet.header[found[other]]
            raise InputError(
                f"In {sheet.path}, either {first!r} ({some(sorted({*values[person]}))}) or "
                f"{second!r} ({some(sorted({*values[other]}))}) may say whose turn a row is. "
                "Head that column 'person'."
            )
    if person == "label" and _is_prose(values[person]):
        raise sheet.error(0, "these labels are what is said. Label each turn with who says it.")
    return found | {"person": found[person]}


def active_rows(sheet: Sheet, used: Collection[int], windows: Sequence[object]) -> Bools:
    """Which rows are turns, in a table that also lists who is silent. `windows` are their times."""
    kept, unclear = np.ones(len(sheet.rows), bool), []
    shared = len(rows := Counter(windows)) > 1 and min(rows.values()) > 1
    for column in _others(sheet, used):
        words, values = heading(sheet.header[column])[0], sheet.column(column)
        answers = are_answers(values)
        if answers and _INACTIVE.fullmatch(words):
            kept &= np.isin(values, list(negatives(values)))
        elif answers and (_ACTIVE.fullmatch(words) or _STATE.fullmatch(words)):
            kept &= np.isin(values, list(negatives(values)), invert=True)
        elif _ACTIVE.fullmatch(words):
            row = next(i for i, value in enumerate(values) if not are_answers([value]))
            problem = f"{values[row]!r} under {sheet.header[column]!r} is neither yes nor no."
            raise sheet.error(row, f"{problem} Write 1 or 0, or keep only the rows of turns.")
        elif answers or _STATE.fullmatch(words):
            quiet = [value for value in set(values) if len(value) > 2 and is_pause(value)]
            kept &= np.isin(values, quiet, invert=True)
        graded = shared and (answers or 0 <= number(values[0]) <= 1)
        if graded and len({*zip(windows, values, strict=True)}) > len(rows):
            unclear.append(sheet.header[column])
    if unclear and kept.all():
        raise InputError(
            f"{sheet.path} lists several people for every stretch, so {unclear[0]!r} may say who "
            "is active. If so, head it 'active' and fill it with 1 or 0; if not, remove it."
        )
    return kept


def require_one_recording(
    sheet: Sheet, used: Collection[int], starts: Floats, names: Sequence[str]
) -> None:
    """Refuse recordings under an unknown heading, which would otherwise be laid over each other.

    They show as a block of rows for each value, with several people, and a clock that starts anew.
    """
    for column in _others(sheet, used):
        values = sheet.column(column)
        firsts = [i for i in range(1, len(values)) if values[i] != values[i - 1]]
        blocks = pairwise([0, *firsts, len(values)])
        if (
            len(set(values)) == len(firsts) + 1 > 1
            and all(starts[i] < starts[i - 1] for i in firsts)
            and any(len(set(names[first:stop])) > 1 for first, stop in blocks)
        ):
            raise sheet.error(
                firsts[0],
                f"times start anew with each {sheet.header[column]!r}. If that column tells "
                "recordings apart, head it 'recording'; if not, remove it.",
            )


def _others(sheet: Sheet, used: Collection[int]) -> list[int]:
    return [column for column, text in enumerate(sheet.header) if text and column not in used]


def _are_clips(names: Collection[str], sheet: Sheet) -> bool:
    """Whether these are the names of media files or the like. A lone "Ana" in Ana.csv is not."""
    own = "label" in find_columns(sheet.header, _ROLES) and folded(sheet.path.stem)
    return bool(names) and all(
        name == own or name.endswith(tuple(TYPES)) or _CLIP.fullmatch(name)
        for name in map(folded, names)
    )


def _is_prose(values: Sequence[str]) -> bool:
    wordy = sum(len(value.split()) > 2 for value in set(values))
    return 2 * wordy > len(values) > 2
