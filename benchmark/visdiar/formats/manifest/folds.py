"""The groups and folds of a `dataset.toml`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ...errors import InputError, some
from ...groups import connected
from ...protocol import Example, Fold, leave_one_group_out
from ..names import folded
from .schema import RecordingKeys


def folds_of(examples: Sequence[Example], entries: Mapping[str, RecordingKeys]) -> tuple[Fold, ...]:
    """One fold if there are splits; otherwise each group is tested with the others to train on."""
    _require_one_group_each(entries)
    splits = {each.id: entries[each.id].split for each in examples}
    if not any(splits.values()):
        return leave_one_group_out(_grouped(examples, entries, by_name=True))
    if lacking := [id for id, split in splits.items() if not split]:
        raise InputError(
            f"There is no `split` for {some(lacking)}. Give one to every recording that has a "
            "reference, or to none."
        )
    examples = _grouped(examples, entries, by_name=False)
    sides: dict[str, str | None] = {}
    for example in examples:
        if sides.setdefault(example.group, splits[example.id]) != splits[example.id]:
            raise InputError(
                f"The group {example.group!r} is in both the {sides[example.group]} and the "
                f"{splits[example.id]} split. Keep each group in one, so that no system is scored "
                "on people that it learnt from."
            )
    train, test, dev = (
        tuple(each for each in examples if splits[each.id] == split)
        for split in ("train", "test", "dev")
    )
    if not test:
        raise InputError('No recording with a reference has split = "test". Add one, or no splits.')
    return (Fold("test", train, test, dev),)


def _require_one_group_each(entries: Mapping[str, RecordingKeys]) -> None:
    groups: dict[str, str] = {}
    for entry in entries.values():
        for identity in (each.identity for each in entry.person):
            if identity and entry.group and entry.reference:
                first = groups.setdefault(folded(identity), entry.group)
                if folded(first) != folded(entry.group):
                    raise InputError(
                        f"{identity!r} takes part in the groups {first!r} and {entry.group!r}. "
                        "Give their recordings the same `group`."
                    )


def _grouped(
    examples: Sequence[Example], entries: Mapping[str, RecordingKeys], by_name: bool
) -> list[Example]:
    """Recordings that share a group in any spelling, or a person, all take the first one's group.

    With splits, a shared name moves no recording: the leak check marks whatever trains on it.
    """

    def links(example: Example) -> list[str]:
        given = [each.identity for each in entries[example.id].person if each.identity]
        people = example.identities if by_name else given
        return [f"group {folded(example.group)}", *(f"person {folded(each)}" for each in people)]

    roots = connected({each.id: links(each) for each in examples})
    names: dict[str, str] = {}
    return [replace(each, group=names.setdefault(roots[each.id], each.group)) for each in examples]
