"""The numbers that describe one person at one step to `fusion`'s classifiers.

Each signal is averaged over several time scales and compared with the other people's. No column
belongs to a seat or a position in the list, so one classifier serves any number of people.
"""

from functools import reduce

import numpy as np

from visdiar import Bools, Floats, Ints, kernel

from ..inference.windows import known_mean, ratio, window_means

RATE = 4.0
"""Steps per second."""

SPANS = ((0, 0), (1.5, 0), (0, 1.5), (1.5, 1.5), (5, 5), (15, 15), (90, 90))
"""Seconds before and after the step that each mean covers."""

COMPARED = {(0, 0), (1.5, 1.5), (5, 5), (15, 15)}
"""The means that are also given relative to the highest among the other people."""

LONGEST_WAIT = 120.0
"""Seconds beyond which the time since an event says no more."""


def over_time(signals: Floats) -> list[Floats]:
    """Blocks of columns (steps, people, signals) for `signals` of that shape."""
    steps, blocks = (np.array(SPANS) * RATE).round().astype(int), []
    means = _means(np.ascontiguousarray(signals, float).reshape(len(signals), -1), steps)
    for span, mean in zip(SPANS, means.reshape(-1, *signals.shape), strict=True):
        blocks += [mean, mean - highest_other(mean)] if span in COMPARED else [mean]
    return blocks


@kernel(error_model="numpy")
def _means(values: Floats, spans: Ints) -> Floats:
    """`window_means` in single precision and a third of the time, of which training needs much."""
    steps, columns = values.shape
    total, count = np.zeros((steps + 1, columns)), np.zeros((steps + 1, columns), np.float32)
    for t in range(steps):
        for c in range(columns):
            known = not np.isnan(values[t, c])
            total[t + 1, c] = total[t, c] + (values[t, c] if known else 0.0)
            count[t + 1, c] = count[t, c] + known
    means = np.empty((len(spans), steps, columns), np.float32)
    for i in range(len(spans)):
        for t in range(steps):
            a, b = max(t - spans[i, 0], 0), min(t + spans[i, 1] + 1, steps)
            for c in range(columns):
                means[i, t, c] = (total[b, c] - total[a, c]) / (count[b, c] - count[a, c])
    return means


def waits(events: Bools) -> list[Floats]:
    """Log seconds since and until each of `events` (steps, people, events), and against others'."""
    steps, blocks = np.arange(len(events), dtype=np.float32)[:, None, None], []
    for way in (1, -1):
        latest = np.maximum.accumulate(np.where(events[::way], steps, -np.inf))
        wait = np.log1p(np.minimum((steps - latest) / RATE, LONGEST_WAIT))[::way]
        blocks += [wait, wait + highest_other(-wait)]
    return blocks


@kernel()
def highest_other(values: Floats) -> Floats:
    """For each person in `values` (steps, people, signals), the others' maximum, or NaN."""
    highest = np.empty(values.shape, values.dtype)
    for t in range(len(values)):
        for signal in range(values.shape[2]):
            first = second = -np.inf
            for value in values[t, :, signal]:
                if not np.isnan(value):
                    first, second = max(first, value), max(second, min(first, value))
            for k, value in enumerate(values[t, :, signal]):
                other = second if value == first else first
                highest[t, k, signal] = other if other > -np.inf else np.nan
    return highest


def mean_other(values: Floats) -> Floats:
    """For each person in `values` (steps, people), the mean of the others who have a value."""
    return np.hstack([known_mean(np.delete(values, k, 1), 1) for k in range(values.shape[1])])


def describe_gaze(looks: Floats) -> list[Floats]:
    """Blocks for `looks` (steps, people, targets): the probability of each target, or NaN.

    The targets are all the people, then the table, the screen, the whiteboard and no focus.
    """
    n = looks.shape[1]
    at_people, (table, screen, board, unfocused) = looks[..., :n], np.moveaxis(looks[..., n:], 2, 0)
    change = np.diff(looks, axis=0, prepend=looks[:1])
    arriving, leaving = np.maximum(change, 0), np.maximum(-change, 0)
    from_a_person = _sum(leaving[..., :n])[..., None]
    lately, habit = window_means(at_people, [(round(s * RATE),) * 2 for s in (1, 120)])
    watched_by_others = (np.nansum(lately, axis=1, keepdims=True) - lately) / max(n - 2, 1)

    received, given, shifts = _received(at_people), _sum(at_people), arriving.sum(axis=2)
    signals = [
        received,
        # A look counts for more from someone who seldom looks at people, or at this person.
        _received(at_people / (0.1 + _sum(habit)[..., None])),
        _received(at_people / np.sqrt(0.005 + known_mean(at_people))),
        _received(arriving[..., :n]),
        _received(arriving[..., :n] * from_a_person),
        _received(leaving[..., :n]),
        given,
        _sum(at_people * np.nan_to_num(at_people).swapaxes(1, 2)),  # Mutual gaze.
        _sum(at_people * watched_by_others),  # Looking where the others look.
        shifts,
        _sum(arriving[..., :n] * from_a_person),  # From one face to another.
        table,
        screen + board,
        unfocused,
    ]
    room = np.stack([mean_other(each) for each in (table, screen + board, received)], axis=2)
    spans = [(round(s * RATE),) * 2 for s in (1.5, 5, 15, 45)]
    shares = [_share(each + 0.002) for each in window_means(received[..., None], spans)]
    events = np.stack([received > 0.5 / n, received > 0.5, given > 0.5, shifts > 0.5], axis=2)
    unseen = np.isnan(np.stack([received, received, given, given], axis=2))
    return [
        *over_time(np.stack(signals, axis=2)),
        *window_means(room, spans[:3]),
        *shares,
        *(np.where(unseen, np.nan, each) for each in waits(events)),
    ]


def describe_guess(guess: Floats) -> list[Floats]:
    """Blocks for a first guess (steps, people) at each person's probability of speaking."""
    return over_time(np.stack([guess, mean_other(guess)], axis=2))


def describe_habits(looks: Floats, guess: Floats) -> list[Floats]:
    """Blocks that adapt to this recording: how its people look while each one seems to speak."""
    seen, n = np.nan_to_num(looks), guess.shape[1]
    speaking, silent = (np.tensordot(p, seen, axes=(0, 0)) for p in (guess, 1 - guess))
    # One second of ordinary looking keeps rare targets from counting for too much.
    ordinary = RATE * _share(seen.sum(axis=0) + 1, axis=1)
    odds = np.log(_share(speaking + ordinary, axis=2) / _share(silent + ordinary, axis=2))
    by_looker = np.einsum("tjf,kjf->tjk", looks, odds, optimize=True)
    attending = _sum(looks[..., :n] * guess[:, None])
    own = by_looker.diagonal(axis1=1, axis2=2)
    return over_time(np.stack([_received(by_looker), own, attending], axis=2))


def _received(given: Floats) -> Floats:
    """From what each person gives each (steps, people, people) to the mean that each one gets."""
    known = ~np.isnan(given) & ~np.eye(given.shape[1], dtype=bool)
    return ratio(_sum(np.where(known, given, 0), 1), _sum(known.astype(float), 1), empty=np.nan)


def _sum(values: Floats, axis: int = 2) -> Floats:
    """Over people. NumPy's own sum is several times slower on so short an axis."""
    return np.asarray(reduce(np.add, np.moveaxis(values, axis, 0)))


def _share(values: Floats, axis: int = 1) -> Floats:
    return ratio(values, np.nansum(values, axis, keepdims=True))
