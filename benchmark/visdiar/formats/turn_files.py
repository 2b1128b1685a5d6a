"""Turns in any format, chosen by the file's suffix."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from ..arrays import Regions
from ..errors import InputError, some
from ..locations import replacing
from ..regions import union
from ..turns import Turns
from .ava import holds_ava
from .label_files import label_sheet
from .media_types import TYPES
from .names import composed, folded
from .rows import Contents, joined
from .rttm import is_rttm, read_rttm, write_rttm
from .spreadsheet import find_sheet, no_header
from .text import Paths, find_files, read_text
from .tiered.contents import tier_contents
from .tiered.tiers import TierMap
from .turn_columns import is_turn_header
from .turn_table import read_turn_table, write_turn_table

TABLES = (".csv", ".tsv")
TIERED = (".eaf", ".textgrid")
SUFFIXES = (".rttm", *TABLES, *TIERED)
"""What can be written, and is what a folder stands for."""
OTHERWISE = (".json", ".vtt", ".lab", ".txt")
"""A folder without those stands for the first of these that it has."""

_EXPORT = "Export its turns as RTTM, CSV, ELAN or TextGrid"
_NOT_READ = {
    ".npz .npy .mat .h5 .hdf5 .pt .pkl .pickle": "a file of arrays, where turns are needed. Write "
    "turns as RTTM; `bench submit` takes scores in an NPZ file",
    ".xlsx .xls .ods .numbers": 'a workbook. Save its sheet as "CSV UTF-8"',
    ".zip .gz .tgz .bz2 .xz .tar .7z": "an archive. Unpack it",
    ".uem": "a UEM file, which lists scored regions and no turns. Give it with --uem",
    ".srt .sbv .ass .ssa": "a subtitle file (SRT or the like). Convert it to WebVTT with voices",
    ".stm .ctm .mdtm": f"a NIST transcript (STM, CTM or MDTM). {_EXPORT}",
    ".trs": "a Transcriber file. ELAN imports it, and saves it as .eaf",
    ".cha": "a CHAT transcript. ELAN imports it, and saves it as .eaf",
    ".exb": "an EXMARaLDA file. Export it as ELAN or TextGrid",
    ".etf .pfsx": "an ELAN template or preferences file. Give the .eaf file",
    ".aup .aup3": "an Audacity project. Export its labels",
    ".xml .ilex .anvil .flextext": f"an XML file, in a format that is not read. {_EXPORT}",
    ".jsonl .parquet": f"a table in JSON Lines or Parquet. {_EXPORT}",
    ".doc .docx .pdf .rtf .html": f"a document. {_EXPORT}",
    " ".join(TYPES): "a media file. `bench diarize` finds its turns",
}


def is_tiered(path: Path | str) -> bool:
    return Path(path).suffix.lower() in TIERED


def read_turns(paths: Paths, tiers: TierMap | None = None) -> dict[str, Turns]:
    """The turns of each recording in files, folders or globs of any format that is read.

    Where a file names no recording, its stem is the id. `tiers` names each person's tiers.
    """
    return read_contents(paths, tiers).turns


def read_contents(paths: Paths, tiers: TierMap | None = None) -> Contents:
    """As `read_turns`, with the stretches that a reference's `NOSCORE` lines leave out."""
    files = {path: _read(path, tiers) for path in find_files(paths, SUFFIXES, OTHERWISE)}
    unscored: dict[str, Regions] = {}
    for contents in files.values():
        for id, regions in contents.unscored.items():
            unscored[id] = union([*unscored.get(id, ()), *regions])
    return Contents(
        joined({path: contents.turns for path, contents in files.items()}),
        unscored,
        anonymous=[each.anonymous for each in files.values()] == [True],
        tiered=any(each.tiered for each in files.values()),
        notes=[note for each in files.values() for note in each.notes],
    )


def write_turns(path: Path | str, outputs: Mapping[str, Turns]) -> None:
    """Write the format that the suffix names, whole or not at all. RTTM reads back exactly."""
    path = Path(path)
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise InputError(f"{path} names no format. End it in .rttm, .csv, .tsv, .eaf or .TextGrid.")
    if suffix not in TIERED:
        with replacing(path) as scratch:
            (write_turn_table if suffix in TABLES else write_rttm)(scratch, outputs)
    elif len(outputs) == 1:
        from .tiered.elan_writing import write_elan
        from .tiered.textgrid import write_textgrid

        (write_elan if suffix == ".eaf" else write_textgrid)(path, *outputs.values())
    else:
        raise InputError(
            f"{path} can hold one recording, not {len(outputs)}. Write a file for each, or RTTM."
        )


def _read(path: Path, tiers: TierMap | None) -> Contents:
    if path.suffix.lower() == ".rttm" or is_rttm(path):
        return _in_one_spelling(read_rttm(path), path, typed=False)
    return _in_one_spelling(_read_other(path, tiers), path, typed=True)


def _read_other(path: Path, tiers: TierMap | None) -> Contents:
    suffix = path.suffix.lower()
    if suffix in TIERED:
        from .tiered.files import read_tiers

        turns, notes = tier_contents(read_tiers(path), tiers, path)
        return Contents({path.stem: turns}, anonymous=True, tiered=True, notes=notes)
    if suffix in (".json", ".vtt"):
        from .transcripts import read_json, read_webvtt

        return read_json(path) if suffix == ".json" else read_webvtt(path)
    for suffixes, what in _NOT_READ.items():
        if suffix in suffixes.split():
            raise InputError(f"{path} is {what}.")
    text = read_text(path)
    if sheet := find_sheet(path, text, is_turn_header) or label_sheet(path, text):
        return read_turn_table(sheet, tiers)
    if suffix not in TABLES and not text.strip():
        return Contents({})
    if holds_ava(path):
        raise InputError(f"{path} is a file of AVA's. Score AVA's labels against its predictions.")
    wanted = "start, end (or duration), person and, for several recordings, recording"
    raise no_header(path, text, f"{wanted}. Scores, under time and names, are for `bench submit`")


def _in_one_spelling(contents: Contents, path: Path, *, typed: bool) -> Contents:
    """With the spellings of one id or name joined. In RTTM, which programs write, a is not A."""
    turns = {}
    for id, *others in _spellings(contents.turns, path, ids=True, typed=typed):
        own = contents.turns[id]
        if others:
            own = Turns(turn for each in (id, *others) for turn in contents.turns[each])
        names = _spellings(own.people, path, ids=False, typed=typed)
        if len(names) < len(own.people):
            own = own.renamed({name: each[0] for each in names for name in each})
        turns[id] = own
    return replace(contents, turns=turns)


def _spellings(found: Iterable[str], path: Path, *, ids: bool, typed: bool) -> list[list[str]]:
    groups = defaultdict(list)
    for text in found:
        case_may_count = ids or len(text) < 3
        groups[folded(text) if typed or not case_may_count else composed(text)].append(text)
    for group in groups.values():
        if len(group) > 1 and (ids or len(group[0]) < 2) and len({*map(composed, group)}) > 1:
            raise InputError(
                f"{path} has {some(map(repr, group))}, which may be one or several "
                f"{'recordings' if ids else 'people'}. Spell them alike, or rename one."
            )
    return list(groups.values())
