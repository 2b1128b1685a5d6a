"""Stored results by name, such that they can be compared."""

from collections.abc import Sequence
from pathlib import Path

from ..errors import InputError, some, unknown
from ..results.store import Entry, Store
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
    stored = [entry for entry in store.entries() if entry.is_on(dataset)]
    if dataset and not stored:
        known = sorted({entry.result.task.name for entry in store.entries()})
        raise unknown("result on", str(dataset), known)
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
            and (not names or each.result.method.system == names[0])
        ]
    return list({each.result.name: each for each in chosen}.values())


def only(name: str, entries: Sequence[Entry]) -> Entry:
    """The result, where the name must mean just one."""
    if len(entries) > 1:
        listed = some(repr(each.result.name) for each in entries)
        raise InputError(f"{name!r} fits {len(entries)} results: {listed}. Give the full name.")
    return entries[0]
