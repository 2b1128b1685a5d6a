"""What training data shares with a test fold: recordings, under whatever name, and people."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from pathlib import Path

import numpy as np

from ..digests import file_digest
from ..errors import MediaError, some
from ..formats import folded, full_name
from ..inputs.kinds import inputs_of
from ..protocol import Example, Fold, Protocol
from ..recording import View

_RUN = 12
"""So many successive gaps between turn boundaries are compared at a time."""
_FRAMES = 250


def training_fold(protocol: Protocol) -> Fold:
    """What `--train` takes from a dataset: all that its own folds train on, else all of it."""
    train = {each.id: each for fold in protocol.folds for each in fold.train}
    dev = {each.id: each for fold in protocol.folds for each in fold.dev}
    return Fold(protocol.name, tuple(train.values()) or protocol.examples, (), tuple(dev.values()))


def leaks(folds: Sequence[Fold]) -> tuple[str, ...]:
    """The recordings and people that any fold both learns from and is scored on, in words."""
    recordings: set[str] = set()
    people: set[str] = set()
    marks, persons = cache(_marks), cache(_persons)
    footage = (cache(_sizes), cache(file_digest)), (cache(_timings), cache(_pictures))
    for fold in (fold for fold in folds if fold.train or fold.dev):
        learnt = (*fold.train, *fold.dev)
        seen = {mark for each in learnt for mark in marks(each)}
        recordings |= {each.id for each in fold.test if not seen.isdisjoint(marks(each))}
        for hints, content in footage:
            unseen = [each for each in fold.test if each.id not in recordings]
            recordings |= _same_footage(learnt, unseen, hints, content)
        met = {key for each in learnt for key, _, _ in persons(each)}
        known = {key for each in learnt for key, _, sure in persons(each) if sure}
        for key, name, sure in (person for each in fold.test for person in persons(each)):
            if key in (met if sure else known):
                people.add(name)
    found = {"recordings": recordings, "people": people}
    return tuple(f"{kind} {some(sorted(names), 3)}" for kind, names in found.items() if names)


def _marks(example: Example) -> frozenset[Hashable]:
    """What only the same meeting has, even if it has been renamed, trimmed or encoded anew."""
    # Unrelated corpora can both hold a "session1", so the name alone proves nothing.
    meeting = folded(example.meeting)
    marks: list[Hashable] = [
        (meeting, start, end, folded(who)) for start, end, who in example.reference
    ]
    gaps = _gaps(example)
    for first in range(max(len(gaps) - _RUN, 0) + 1):
        run = gaps[first : first + _RUN]
        # Few or round gaps can be equal by chance.
        if sum(2 if gap % 100 else 1 for gap in set(run)) >= 10:
            marks.append(run)
    return frozenset(map(hash, marks))


def _gaps(example: Example) -> tuple[int, ...]:
    """The milliseconds from each boundary of a turn to the next."""
    turns = example.reference.crop(example.recording.start, example.recording.end)
    boundaries = np.unique((1000 * np.append(turns.starts, turns.ends)).round().astype(int))
    return tuple(np.diff(boundaries).tolist())


def _same_footage(
    learnt: Iterable[Example],
    tests: Iterable[Example],
    hints: Callable[[Example], list[tuple[Hashable, Path]]],
    content: Callable[[Path], str],
) -> set[str]:
    """The tests that overlap what was learnt in a file of equal content.

    A file is read only if it shares its hint, which is cheap to have, with one on the other side.
    """
    sides = [[(*hint, each) for each in side for hint in hints(each)] for side in (learnt, tests)]
    common = set.intersection(*({hint for hint, _, _ in side} for side in sides))
    train, test = ([(content(p), e) for hint, p, e in side if hint in common] for side in sides)
    windows = defaultdict(set)
    for digest, each in train:
        windows[digest].add((each.recording.start, each.recording.end))
    return {
        each.id
        for digest, each in test
        for start, end in windows[digest]
        if start < each.recording.end and each.recording.start < end
    }


def _sizes(example: Example) -> list[tuple[Hashable, Path]]:
    return [(path.stat().st_size, path) for path in example.recording.files() if path.is_file()]


def _timings(example: Example) -> list[tuple[Hashable, Path]]:
    """For a video in another container, which has another size but the same turns."""
    views, gaps = example.recording.views(*inputs_of("picture")), _gaps(example)
    first = round(float(example.reference.starts.min(initial=np.inf)), 3)
    return [((first, gaps), view.path) for view in views if gaps and view.path.is_file()]


def _pictures(path: Path) -> str:
    """A digest of a video's first frames; or of its name, if it is unreadable or stands still."""
    from ..media.video import frames

    try:
        found = [
            hashlib.sha256(f.luma.tobytes()).digest() for f in islice(frames(View(path)), _FRAMES)
        ]
    except MediaError:
        found = []
    return hashlib.sha256(b"".join(found)).hexdigest() if len(set(found)) > 1 else str(path)


def _persons(example: Example) -> list[tuple[Hashable, str, bool]]:
    """Each key that a person goes by, their name, and whether the key is known to be theirs alone.

    A name such as "left" means one person only within a group that the user has named.
    """

    def keys(name: str) -> Iterator[tuple[Hashable, str, bool]]:
        whole = full_name(name)
        yield whole or folded(name), name, bool(whole) or name in example.identities
        if example.group != example.meeting:
            yield (folded(example.group), folded(name)), name, True

    names = sorted({*example.recording.names, *example.reference.people})
    others = example.identities - {full_name(name) for name in names}
    return [key for name in (*names, *others) for key in keys(name)]
