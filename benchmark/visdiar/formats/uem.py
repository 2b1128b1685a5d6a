"""UEM, NIST's list of scored regions: `id channel start end`."""

import math
from collections import defaultdict

from ..arrays import Regions
from ..errors import InputError
from ..regions import union
from .text import Paths, bad_line, find_files, number, read_text


def read_uem(paths: Paths) -> dict[str, Regions]:
    """Each recording's scored regions, sorted and disjoint, from files, folders or globs."""
    regions = defaultdict(list)
    files = find_files(paths, [".uem"])
    for path in files:
        for count, line in enumerate(read_text(path).split("\n"), 1):
            fields = line.lstrip("\ufeff").split()
            if not fields or fields[0].startswith(";") or fields[0] == "#":
                continue
            if len(fields) != 4:
                problem = (
                    f"a region has four fields, not {len(fields)}. "
                    "Write id 1 start end, with no space in the id."
                )
                raise bad_line(path, count, line, problem)
            start, end = number(fields[2]), number(fields[3])
            if not (math.isfinite(start) and start <= end):
                problem = "start and end must be seconds, in that order. Write them like 0 12.5."
                raise bad_line(path, count, line, problem)
            regions[fields[0]].append((max(start, 0.0), end))
    if not regions:
        raise InputError(f"{files[0]} lists no region. Add lines of id 1 start end, or omit it.")
    return {id: union(stretches) for id, stretches in regions.items()}
