"""Stored results by name, such that they can be compared."""

from collections.abc import Sequence
from pathlib import Path

from ..errors import InputError, some, unknown
from ..results.entry import Entry
from ..results.store import Store
from .standings import require_one_signature


def choose(store: Store, names: Sequence[str], dataset: str | Path | None) -> list[list[Entry]]:
    """For each name, its result or its system's results, on the one signature that all share."""
    found = [store.matching(name, dataset) for name in names]
    shared = set.intersection(*({e.result.task.signature for e in each} for each in found))
    if not shared:
        require_one_signature([entry.result for each in found for entry in each])
    if len(shared) > 1:
        raise InputError(
            f"There are results of {some(names)} under {len(shared)} signatures: "
            f"{some(sorted(shared))}. Give --dataset the protocol or the signature."
        )
    return [[entry for entry in each if entry.result.task.signature in shared] for each in found]


def entries_named(
    store: Store, names: Sequence[str], first: str | None, dataset: str | Path | None
) -> list[Entry]:
    """`first`, then the named results: all of a system that is named alone, or all for no name."""
    stored = _entries_on(store, dataset)
    if not (names or first):
        return stored
    found = choose(store, [first, *names] if first else names, dataset)
    leading = [only(first, found.pop(0))] if first else []
    chosen = [entry for each in (leading, *found) for entry in each]
    if len(names) <= 1:
        signature = chosen[0].result.task.signature
        chosen += [
            each
            for each in stored
            if each.result.task.signature == signature
            and not each.result.failures
            and (not names or each.result.method.is_called(names[0]))
        ]
    return list({each.result.name: each for each in chosen}.values())


def entries_by_dataset(
    store: Store, names: Sequence[str], datasets: Sequence[str | Path], *, whole_systems: bool
) -> list[list[Entry]]:
    """The named results on each dataset, or all for no name. A name need not be on every one."""
    boards, unmet = [], set(names)
    places: Sequence[str | Path | None] = datasets or [None]
    for dataset in places:
        stored = _entries_on(store, dataset)
        chosen = [] if names else stored
        for name in names:
            exact = [each for each in stored if name in (each.result.name, each.result.label)]
            system = [each for each in stored if each.result.method.is_called(name)]
            chosen += (own := exact + system if whole_systems else exact or system)
            unmet -= {name} if own else set()
        # Of two results with one name, the complete one stays.
        chosen = sorted(chosen, key=lambda each: not each.result.failures)
        boards.append(list({(e.result.task.signature, e.result.name): e for e in chosen}.values()))
    for name in unmet:
        store.matching(name, places[0])
    for dataset, entries in zip(datasets, boards, strict=False):
        if not entries:
            raise InputError(f"There is no result of {some(names)} on {dataset}. Run one first.")
    return boards


def _entries_on(store: Store, dataset: str | Path | None) -> list[Entry]:
    if not (stored := store.entries(dataset)) and dataset:
        known = sorted({entry.result.task.name for entry in store.entries()})
        raise unknown("result on", str(dataset), known)
    return stored


def only(name: str, entries: Sequence[Entry]) -> Entry:
    """The result, where the name must mean just one."""
    if len(entries) > 1:
        listed = some(repr(each.result.name) for each in entries)
        raise InputError(f"{name!r} fits {len(entries)} results: {listed}. Give the full name.")
    return entries[0]
