"""Telling times in other units, on another clock or past the annotation from a bad output."""

from collections.abc import Mapping

import numpy as np

from ..arrays import Regions
from ..errors import InputError
from ..turns import Turns

_IN_OTHER_UNITS = "seems to be in milliseconds or frames"
_SLOWEST = 12
"""Frames a second. A time in frames or in milliseconds is at least this many times too large."""


def require_one_clock(
    references: Mapping[str, Turns], outputs: Mapping[str, Turns], scored: Mapping[str, Regions]
) -> None:
    """Refuse outputs whose times cannot be seconds on their references' clocks, all by id."""
    pairs = {
        id: (references[id], outputs[id]) for id in scored if references[id] and outputs.get(id)
    }
    apart = []
    for id, (reference, output) in pairs.items():
        stated = scored[id][np.isfinite(scored[id]).all(axis=1)]
        end = stated.max(initial=0)
        if _inflated(output, reference, end):
            raise _refusal(id, reference, output, f"The output {_IN_OTHER_UNITS}")
        # An output that gives up after its first seconds is not what the reference has grown from.
        full = output.ends.max() >= 5 and 3 * len(output) > len(reference) and len(output) > 1
        if full and _whole(reference) and _inflated(reference, output, end):
            raise _refusal(id, reference, output, f"The reference {_IN_OTHER_UNITS}")
        if _apart(reference, output) and not any(output.crop(*region) for region in stated):
            apart.append(id)
    if 2 * len(apart) > len(pairs) and sum(len(outputs[id]) for id in apart) > 1:
        raise _refusal(apart[0], *pairs[apart[0]], "The output seems to be on another clock")


def require_finished(references: Mapping[str, Turns], outputs: Mapping[str, Turns]) -> None:
    """Refuse to score all of a recording whose annotation stops while its output goes on."""
    for id, reference in references.items():
        end = reference.ends.max(initial=0)
        if reference and np.count_nonzero(outputs[id].starts > max(1.5 * end, end + 30)) > 2:
            raise InputError(
                f"The reference of {id} ends at {end:g} s, and the output goes on until "
                f"{outputs[id].ends.max():g} s, so it may be partly annotated. Say what is "
                f"annotated in a file for --uem, with the line: {id} 1 0 {end:g}"
            )


def _inflated(turns: Turns, other: Turns, known_end: float) -> bool:
    """Whether both its end and its turns' lengths are many times the other's, as a unit makes them.

    Turns that go on for too long do not qualify, nor does one that simply runs to a huge time.
    """
    if turns.ends.max() < _SLOWEST * max(other.ends.max(), known_end) or _boundaries(turns) < 3:
        return False
    length, usual = (np.median(each.ends - each.starts) for each in (turns, other))
    return bool(length >= 10 and length > (5 if _whole(turns) else _SLOWEST) * usual)


def _apart(reference: Turns, output: Turns) -> bool:
    """Whether one is over before the other starts, in a way that no system's errors explain."""
    firsts = [each.starts.min() for each in (reference, output)]
    lasts = [each.ends.max() for each in (reference, output)]
    gap, extents = max(firsts) - min(lasts), np.subtract(lasts, firsts)
    alike = 3 * extents.min() > extents.max()
    busy = min(len(reference), len(output)) >= 5
    return bool(gap > 10 * extents.max() or (alike and gap >= (0 if busy else 30)))


def _whole(turns: Turns) -> bool:
    return not (turns.starts % 1).any() and not (turns.ends % 1).any()


def _boundaries(turns: Turns) -> int:
    return int(np.count_nonzero(np.union1d(turns.starts, turns.ends)))


def _refusal(id: str, reference: Turns, output: Turns, cause: str) -> InputError:
    ours, theirs = (
        f"{each.starts.min():,g} to {each.ends.max():,g}" for each in (output, reference)
    )
    return InputError(
        f"{cause}: in {id} the output runs from {ours}, and the reference from {theirs}. Give both "
        "in seconds from the start of the same media. If they are, state what is scored in a UEM."
    )
