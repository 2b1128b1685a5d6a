"""Turns in any format, chosen by the file's suffix."""

from collections.abc import Mapping
from pathlib import Path

from ..arrays import Regions
from ..errors import InputError
from ..locations import replacing
from ..regions import union
from ..turns import Turns
from .rows import Contents, joined
from .rttm import read_rttm, write_rttm
from .text import Paths, find_files, require_small
from .turn_table import read_turn_table, write_turn_table

TABLES = (".csv", ".tsv")
TIERED = (".eaf", ".textgrid")
SUFFIXES = (".rttm", *TABLES, *TIERED)


def is_tiered(path: Path | str) -> bool:
    return Path(path).suffix.lower() in TIERED


def read_turns(paths: Paths) -> dict[str, Turns]:
    """The turns of each recording in files, folders or globs of RTTM, CSV, TSV, ELAN or TextGrid.

    Any other suffix is read as RTTM. Where a file names no recording, its stem is the id.
    """
    return read_contents(paths).turns


def read_contents(paths: Paths) -> Contents:
    """As `read_turns`, with the stretches that a reference's `NOSCORE` lines leave out."""
    files = {path: _read(path) for path in find_files(paths, SUFFIXES)}
    turns = joined({path: contents.turns for path, contents in files.items()})
    unscored: dict[str, Regions] = {}
    for contents in files.values():
        for id, regions in contents.unscored.items():
            unscored[id] = union([*unscored.get(id, ()), *regions])
    return Contents(turns, unscored, [each.anonymous for each in files.values()] == [True])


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


def _read(path: Path) -> Contents:
    suffix = path.suffix.lower()
    if suffix in TIERED:
        from .tiered.files import read_tiered

        require_small(path, path.stat().st_size)
        return Contents({path.stem: read_tiered(path)}, anonymous=True)
    return read_turn_table(path) if suffix in TABLES else read_rttm(path)
