"""HMM: speaking states from motion alone (Hung and Ba 2009, section 4.2).

It is equation 1 without gaze and slides: p(S_0) ∏ p(m_t | S_t) p(S_t | S_t−1).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from visdiar import Bools, Example, Floats, Ints, Recording, Turns, Unsupported

from ..inference.counting import UNKNOWN
from ..inference.turn_taking import TurnTaking, joint_states
from ..inference.windows import around, known_mean, middles, ratio
from ..parameters import require
from .histograms import Histograms
from .visual_activity import ActivitySystem
from .viterbi import Gaze, most_probable

MOST_PEOPLE = 6
"""Decoding takes about five times as long with each further person."""


@dataclass(frozen=True, eq=False)
class Labelled:
    """A training recording, step by step."""

    example: Example
    times: Floats
    speaking: Bools
    scored: Bools
    context: Ints


class Hmm(ActivitySystem):
    """Hung and Ba's HMM: learnt histograms of motion, decoded over the whole recording."""

    contexts: ClassVar[int] = 1
    """How many values a_t takes."""

    rate: float = 2.0
    """Steps per second."""
    window: float = 1.0
    """Seconds of activity that m_t averages, centred on t."""
    bins: int = 32
    """Bins of the histograms p(m | S)."""
    joint: bool = True
    """Whether people take turns jointly, or each on a chain of their own."""

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self, "rate", 0.1, 25)
        require(self, "window", 0, 600)
        require(self, "bins", 2, 1000)

    def fit(self, examples: Sequence[Example]) -> None:
        self.turn_taking = TurnTaking(self.contexts, self.joint)
        motions, states = [], []
        for each in map(self.labelled, examples):
            self.turn_taking.add(each.speaking, each.context, each.scored)
            motion = self.moving(each.example.recording, each.times)
            usable = each.scored[:, None] & ~np.isnan(motion)
            motions.append(motion[usable])
            states.append(each.speaking[usable])
        self.histograms = Histograms.fit(np.concatenate(motions), np.concatenate(states), self.bins)

    def predict(self, recording: Recording) -> Turns:
        if (people := len(recording.people)) > MOST_PEOPLE:
            raise Unsupported(
                f"{recording.id} has {people} people, and the joint speaking states of at most "
                f"{MOST_PEOPLE} can be decoded; fusion takes more"
            )
        edges, states = recording.edges(self.rate), joint_states(people, people)
        times = middles(edges)
        # p(m_t | S_t) = ∏ p(m_t^k | S_t^k), up to a factor that is the same for every state.
        odds = self.histograms.log_odds(self.moving(recording, times))
        gaze = self.gaze_terms(recording, times, states)
        path = most_probable(
            np.nan_to_num(odds) @ states.T,
            self.turn_taking.transitions(states),
            self.context(recording, times),
            gaze,
        )
        # Where nobody is seen, the best path merely repeats its last state.
        observed = np.hstack([odds, gaze.likelihoods[..., 0]]) if gaze else odds
        unseen = np.isnan(observed).all(axis=1, keepdims=True)
        return Turns.from_mask(edges, states[path] & ~unseen, recording.names)

    def labelled(self, example: Example) -> Labelled:
        recording = example.recording
        times = middles(recording.edges(self.rate))
        speaking = example.reference.mask(times, recording.names)
        context = self.context(recording, times)
        return Labelled(example, times, speaking, example.is_scored(times), context)

    def moving(self, recording: Recording, times: Floats) -> Floats:
        """m_t (times, people), in units of the person's mean so that it suits any camera."""
        motion = around(self.activity(recording), recording, times, self.window)
        return ratio(motion, known_mean(motion))

    def context(self, recording: Recording, times: Floats) -> Ints:
        """a_t at each time."""
        return np.full(len(times), UNKNOWN)

    def gaze_terms(self, recording: Recording, times: Floats, states: Bools) -> Gaze | None:
        """p(θ_t | f_t) and p(f_t | f_t−1, S_t, a_t)."""
        return None
