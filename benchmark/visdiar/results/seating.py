"""Telling from a result's errors that a dataset lists its people in the wrong places."""

from collections.abc import Mapping

from ..scoring.tally import Tally

_LEAST_GAIN = 0.1
"""The share of the reference's time that another assignment must put right."""


def misplaced(tally: Tally, confused: Mapping[str, Mapping[str, float]]) -> dict[str, str]:
    """Each name that is given to another person's turns, and that person; or nothing.

    A weak system scatters its errors, or gives one name to everybody. Wrong seating shows as two
    or more people who each go by a name of their own, twice as often as by all other names.
    """
    gain = (tally.misnamed or 0.0) - tally.confusion
    if gain <= max(_LEAST_GAIN * tally.reference, tally.confusion):
        return {}
    usual: dict[str, list[str]] = {}
    for person in tally.people:
        if person.name is not None:
            seconds = {**confused.get(person.name, {}), person.name: person.correct}
            label = max(seconds, key=seconds.__getitem__)
            if seconds[label] > 2 / 3 * sum(seconds.values()):
                usual.setdefault(label, []).append(person.name)
    wrong = {label: who[0] for label, who in usual.items() if len(who) == 1 and who != [label]}
    return wrong if len(wrong) > 1 else {}
