"""`fusion`'s model: two stages of classifiers, then the turn-taking model.

A logistic regression makes a first guess from the cues. The second stage sees the cues and that
guess, for everyone and over time. It is a committee of three members, each trained without one
third of the training data. Those thirds then decide how the turn-taking model reads the committee.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from visdiar import GAZE_OBJECTS, Bools, Floats, Ints, Unsupported

from ..inference.odds import probability
from ..inference.windows import known_mean, ratio
from .descriptors import RATE, describe_gaze, describe_guess, describe_habits, over_time
from .durations import Durations
from .trees import Trees

Cues: TypeAlias = Mapping[str, Floats]
"""Signals by cue, each (steps, people, signals) and NaN where there is no evidence."""

GAZE_CUES = ("given gaze", "head pose")
"""Their signals are the probabilities of gaze targets."""
SHARED_CUES = ("slides", "room microphone")
"""Their signals are the same for everyone."""

PARTS = 3
MOST_ROWS = 60_000
"""(Step, person) pairs to learn from. They are spread over all the training data."""
OFFSETS = np.linspace(-2, 1, 31)
"""Candidates for the log odds above which a step counts as evidence of speaking."""
WEIGHTS = np.array([0.25, 1.0, 4.0])
"""Candidates for the weight of that evidence against the turn-taking model."""


@dataclass(frozen=True, eq=False)
class Lesson:
    """One training recording, step by step."""

    cues: Cues
    speaking: Bools
    scored: Bools
    part: Ints
    """The third of the training data that each step belongs to."""

    def silent(self, cue: str) -> Floats:
        return self.cues[cue][~self.speaking & self.scored[:, None]]


class Stack:
    """The model, trained on those cues that any lesson has evidence for."""

    def __init__(self, lessons: list[Lesson], seed: int) -> None:
        self.seed = seed
        self.cues = {
            name: signals.shape[2]
            for lesson in lessons
            for name, signals in lesson.cues.items()
            if np.isfinite(signals[lesson.scored]).any()
        }
        """The number of signals of each cue."""
        if not self.cues.keys() - {"slides"}:
            raise Unsupported("the training data shows nobody in the parts that are scored")
        self.listener = {
            name: known_mean(
                np.vstack([each.silent(name) for each in lessons if name in each.cues])
            )
            for name in self.cues.keys() - {*GAZE_CUES, *SHARED_CUES}
        }
        """The mean signals of someone who is silent."""
        self.durations = Durations(RATE)
        for lesson in lessons:
            self.durations.add(lesson.speaking, lesson.scored)

        self._described: dict[int, Floats] = {}
        """While training. A single cue is never blanked, so its columns serve all three passes."""
        if len(self.cues) == 1:
            self._described = {id(each.cues): self._first_columns(each.cues) for each in lessons}
        rows, speaking, part = self._sample(lessons, self._first_columns)
        if any(len(np.unique(speaking[part != each])) < 2 for each in range(PARTS)):
            raise Unsupported(
                "the training data is too little: people must be both active and silent in it, "
                "in more than one stretch"
            )
        self.first_scale = _Scale(rows)
        self.first = _linear().fit(self.first_scale(rows), speaking)

        rows, speaking, part = self._sample(lessons, self._second_columns)
        self.second_scale = _Scale(rows)
        rows = self.second_scale(rows)
        self.committee = [
            [model.fit(rows[part != i], speaking[part != i]) for model in (_linear(), Trees(seed))]
            for i in range(PARTS)
        ]
        self.offset, self.weight = self._validate(lessons)
        self._described.clear()

    def probabilities(self, cues: Cues) -> Floats:
        """That each person speaks at each step: (steps, people). 0 while nobody is perceived."""
        personal = [signals for name, signals in self._complete(cues).items() if name != "slides"]
        perceived = np.any([np.isfinite(each).any(axis=(1, 2)) for each in personal], axis=0)
        alone = personal[0].shape[1] == 1
        columns = self.second_scale(
            self._second_columns(self._accompanied(cues) if alone else cues)
        )
        odds = _log_odds([model for member in self.committee for model in member], columns)
        odds = odds[:, :1] if alone else odds
        posterior = self.durations.posterior(self.weight * (odds - self.offset))
        return np.where(perceived[:, None], posterior, 0)

    def _accompanied(self, cues: Cues) -> Cues:
        """Many columns compare a person with the others, so someone alone is given a listener."""
        paired = {name: signals.repeat(2, axis=1) for name, signals in cues.items()}
        for name, signals in paired.items():
            if name in GAZE_CUES:
                signals[:, 1] = np.nan
                paired[name] = np.insert(signals, 1, 0 * signals[..., 0], axis=2)
            elif name in self.listener:
                signals[:, 1] = self.listener[name]
        return paired

    def _validate(self, lessons: list[Lesson]) -> tuple[float, float]:
        """The offset, then the weight, with the best F when the member that left it out judges."""
        judged = []
        for lesson in lessons:
            columns = self.second_scale(self._second_columns(lesson.cues))
            judged.append(odds := np.empty(lesson.speaking.shape))
            for part in np.unique(lesson.part):
                own = lesson.part == part
                odds[own] = _log_odds(self.committee[part], columns[own])
        calls = (odds[:, None] > OFFSETS[:, None] for odds in judged)
        offset = float(OFFSETS[_best_f(lessons, calls)])
        calls = (
            np.stack([self.durations.posterior(w * (odds - offset)) > 0.5 for w in WEIGHTS], axis=1)
            for odds in judged
        )
        return offset, float(WEIGHTS[_best_f(lessons, calls)])

    def _sample(
        self, lessons: list[Lesson], describe: Callable[[Cues], Floats]
    ) -> tuple[Floats, Bools, Ints]:
        """Rows, their labels and their parts."""
        draws = np.random.default_rng(self.seed)
        share = MOST_ROWS / sum(each.speaking[each.scored].size for each in lessons)
        rows, labels, parts = [], [], []
        for lesson in lessons:
            cues = _with_gaps(lesson.cues, draws) if len(self.cues) > 1 else lesson.cues
            taken = (draws.random(lesson.speaking.shape) < share) & lesson.scored[:, None]
            rows.append(describe(cues)[taken])
            labels.append(lesson.speaking[taken])
            parts.append(lesson.part[taken.nonzero()[0]])
        return np.concatenate(rows), np.concatenate(labels), np.concatenate(parts)

    def _first_columns(self, cues: Cues) -> Floats:
        if id(cues) in self._described:
            return self._described[id(cues)]
        blocks = []
        for name, signals in self._complete(cues).items():
            blocks += describe_gaze(signals) if name in GAZE_CUES else over_time(signals)
            blocks.append(np.isnan(signals[..., :1]).astype(float))
        return np.concatenate(blocks, axis=2, dtype=np.float32)

    def _second_columns(self, cues: Cues) -> Floats:
        first = self._first_columns(cues)
        guess = probability(_log_odds([self.first], self.first_scale(first)))
        blocks = [first, *describe_guess(guess)]
        for name, signals in self._complete(cues).items():
            if name in GAZE_CUES:
                blocks += describe_habits(signals, guess)
        return np.concatenate(blocks, axis=2, dtype=np.float32)

    def _complete(self, cues: Cues) -> Cues:
        """The cues of training, in their order; one that is absent here is all NaN."""
        steps, people, _ = next(iter(cues.values())).shape
        widths = self.cues | dict.fromkeys(GAZE_CUES, people + len(GAZE_OBJECTS))
        return {
            name: cues[name] if name in cues else np.full((steps, people, widths[name]), np.nan)
            for name in self.cues
        }


class _Scale:
    """Standardises columns. A missing value becomes the mean, and outliers are pulled in."""

    def __init__(self, rows: Floats) -> None:
        self.mean = np.nan_to_num(known_mean(rows)).astype(np.float32)
        spread = np.sqrt(known_mean((rows - self.mean) ** 2))
        self.gain = ratio(np.ones_like(spread), spread * (spread > 1e-6)).astype(np.float32)

    def __call__(self, columns: Floats) -> Floats:
        scaled = columns - self.mean
        scaled *= self.gain
        scaled[np.isnan(scaled)] = 0
        return scaled.clip(-5, 5, out=scaled)


def _linear() -> Any:
    from sklearn.linear_model import LogisticRegression

    return LogisticRegression(C=0.01, solver="newton-cholesky", tol=1e-3)


def _log_odds(classifiers: list[Any], columns: Floats) -> Floats:
    """Their mean opinion of `columns` (steps, people, columns)."""
    rows = columns.reshape(-1, columns.shape[2])
    odds: Floats = np.mean([each.decision_function(rows) for each in classifiers], 0, dtype=float)
    return odds.reshape(columns.shape[:2])


def _best_f(lessons: list[Lesson], calls: Iterable[Bools]) -> int:
    """The best candidate, given each lesson's decisions (steps, candidates, people)."""
    hits, claims = [], []
    for lesson, called in zip(lessons, calls, strict=True):
        ours, truth = called[lesson.scored], lesson.speaking[lesson.scored, None]
        hits.append((ours & truth).sum(axis=(0, 2)))
        claims.append(ours.sum(axis=(0, 2)) + truth.sum())
    return int((np.sum(hits, axis=0) / np.sum(claims, axis=0)).argmax())


def _with_gaps(cues: Cues, draws: np.random.Generator) -> Cues:
    """Each cue lost now and then, for all or for one person, so that no cue is indispensable."""
    gapped = {}
    for name, signals in cues.items():
        block = (np.arange(len(signals)) / (10 * RATE)).astype(int)
        lost = draws.random((block[-1] + 1, signals.shape[1] + 1)) < 0.08
        gapped[name] = np.where((lost[:, :1] | lost[:, 1:])[block, :, None], np.nan, signals)
    return gapped
