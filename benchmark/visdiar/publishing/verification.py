"""Checking stored results: the Python side of `bench verify`.

Nothing that a results folder holds is run. Against a base, as for a pull request, no link in it is
followed, and it has no say in where a dataset lies.
"""

import filecmp
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from ..errors import InputError, some, unknown
from ..locations import data_roots
from ..results.entry import LOCAL, OUTPUT, RESULT, SCORES, Entry, read_entry
from ..results.result import Result
from ..results.store import Store
from .checker import Checker
from .differences import differences
from .rescoring import (
    contradictions,
)
from .review import Review, Verdict, rank_changes

_MOST_BYTES = 64 * 2**20
_EXPECTED = (RESULT, OUTPUT, SCORES, LOCAL, ".lock", "README.md")


def verify(
    results: Path | str | None = None,
    *,
    names: Sequence[str] = (),
    base: Path | str | None = None,
    datasets: Iterable[Path | str] = (),
    data: Iterable[Path | str] = (),
) -> Review:
    """Rescore the results in a folder (default: under reports/), or only those of these names.

    With `base`, the folder as it was before, only new and altered entries are rescored. `datasets`
    are the folders of any datasets that are not registered.
    """
    store = Store(results)
    if base is not None:
        store = Store(store.folders[-1])
        if not Path(base).is_dir():
            raise InputError(f"There is no folder {base}. Give the results as they were before.")
    entries, verdicts = _read(store.folders, strict=base is not None)
    if not (entries or verdicts or base):
        raise InputError(f"There is no result in {some(store.folders)}. Name one with --results.")
    for name in names:
        # A file that cannot be read may be the one meant, and its verdict says more.
        if name not in (known := {each.result.name for each in entries}) and not verdicts:
            raise unknown("result named", name, sorted(known))
    before = _read([Path(base)], strict=False)[0] if base is not None else []
    earlier = {_key(each): each for each in before}
    checker = Checker(data_roots(data), datasets, trusting=base is None)
    for entry in entries:
        old = earlier.get(_key(entry))
        if (names and entry.result.name not in names) or (old and _same_files(old, entry)):
            continue
        verdict = checker.check(entry)
        if base is not None:
            verdict = replace(verdict, remarks=(*_changes(old, entry), *verdict.remarks))
        verdicts.append(verdict)
    if base is None:
        return Review(tuple(verdicts))
    now = {_key(each) for each in entries}
    verdicts += [
        Verdict(old.result.name, old.result.task.name, "removed", (), ("It was in the base.",))
        for old in before
        if _key(old) not in now
    ]
    return Review(tuple(verdicts), rank_changes(_sound(before), _sound(entries)))


def _sound(entries: Iterable[Entry]) -> list[Result]:
    """The results whose figures add up; no others can be ranked."""
    return [each.result for each in entries if not any(contradictions(each.result))]


def _key(entry: Entry) -> tuple[str, str, bool]:
    return entry.result.task.signature, entry.result.name, bool(entry.result.failures)


def _read(folders: Iterable[Path], strict: bool) -> tuple[list[Entry], list[Verdict]]:
    """Every entry, even one that another would hide, and a verdict on all that is amiss."""
    entries: list[Entry] = []
    faults: dict[Path, str] = {}
    for folder in folders:
        files = [folder, *sorted(folder.rglob("*"))]
        links = [file for file in files if strict and file.is_symlink()]
        faults |= dict.fromkeys(links, "It is a link, which could stand for any file.")
        seen: dict[object, Path] = {}
        for file in files:
            if any(link.parent in file.parents for link in links) or not file.is_file():
                continue
            if strict and file.name not in _EXPECTED and folder / "site" not in file.parents:
                faults[file] = f"A results folder holds only {RESULT}, {OUTPUT} and {SCORES}."
            elif file.name == RESULT and file.stat().st_size > _MOST_BYTES:
                faults[file] = f"It is larger than {_MOST_BYTES >> 20} MB."
            elif file.name == RESULT:
                try:
                    entries.append(read_entry(file.parent))
                except InputError as error:
                    faults[file] = str(error)
                    continue
                if (first := seen.setdefault(_key(entries[-1]), file)) != file:
                    faults[file] = f"It has the name and signature of {first}; one hides the other."
    return entries, [Verdict(str(file), "", "failed", (why,)) for file, why in faults.items()]


def _same_files(old: Entry, new: Entry) -> bool:
    files = [
        n for n in (RESULT, OUTPUT, SCORES) if any((e.folder / n).exists() for e in (old, new))
    ]
    return filecmp.cmpfiles(old.folder, new.folder, files, shallow=False)[0] == files


def _changes(old: Entry | None, new: Entry) -> list[str]:
    """What a reviewer must know of an entry that differs from the base."""
    if old is None:
        remarks = ["New."]
    else:
        found = differences(new.result.model_dump(), old.result.model_dump())
        places = dict.fromkeys(".".join(each.split()[0].split(".")[:2]) for each in found)
        remarks = [f"Alters an existing entry: {some(places) or 'its files'}."]
        remarks += ["Its outputs were removed."] * (old.rescorable and not new.rescorable)
    return remarks + ["It claims to be run by a maintainer."] * (new.result.origin == "run")
