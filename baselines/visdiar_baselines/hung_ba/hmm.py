"""HMM: speaking states from motion alone (Hung and Ba 2009, section 4.2).

It is equation 1 without gaze and slides: p(S_0) ∏ p(m_t | S_t) p(S_t | S_t−1).
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field

from visdiar import Bools, Example, Floats, Ints, Recording

from ..graded import Inference, by_name
from ..inference.counting import UNKNOWN
from ..inference.forward_backward import posteriors
from ..inference.turn_taking import TurnTaking, joint_states
from ..inference.windows import around, known_mean, middles, ratio
from .histograms import Histograms
from .visual_activity import ActivitySystem
from .viterbi import Gaze, most_probable

AT_ONCE = {6: 6, 27: 2}
"""In groups of up to so many, so many may speak at once; in larger ones, one. Four people have 16
speaking states, and 27 would have a hundred million."""
IMPOSSIBLE = -1e4
"""The log odds that someone speaks while the view that follows them has lost their face."""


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

    disclosures = {
        **ActivitySystem.disclosures,
        "ami/gaze": "Its rate and window were changed once after its score here had been seen.",
        "demo/meeting": "Its features, rate and window were chosen with this data in view.",
    }
    contexts: ClassVar[int] = 1
    """How many values a_t takes."""

    rate: Annotated[float, Field(ge=0.1, le=25)] = 2.0
    """Steps per second."""
    window: Annotated[float, Field(ge=0, le=600)] = 1.0
    """Seconds of activity that m_t averages, centred on t."""
    bins: Annotated[int, Field(ge=2, le=1000)] = 32
    """Bins of the histograms p(m | S)."""
    joint: bool = True
    """Whether people take turns jointly, or each on a chain of their own."""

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

    def infer(self, recording: Recording) -> Inference:
        people = len(recording.people)
        at_once = next((most for size, most in AT_ONCE.items() if people <= size), 1)
        edges, states = recording.edges(self.rate), joint_states(people, at_once)
        times = middles(edges)
        moving, context = self.moving(recording, times), self.context(recording, times)
        odds, gaze = self.histograms.log_odds(moving), self.gaze_terms(recording, times, states)
        followed = [bool(each.video and each.video.track) for each in recording.people]
        lost = np.isnan(moving) & followed
        # p(m_t | S_t) = ∏ p(m_t^k | S_t^k), up to a factor that is the same for every state.
        motion = np.where(lost, IMPOSSIBLE, np.nan_to_num(odds)) @ states.T
        dynamics = self.turn_taking.transitions(states)
        path = most_probable(motion, dynamics, context, gaze)
        looks = gaze.by_state(context) if gaze else 0
        chances = (posteriors(motion + looks, dynamics, context) @ states).clip(max=1)
        # Where nobody is seen, the best path merely repeats its last state.
        observed = np.hstack([odds, gaze.likelihoods[..., 0]]) if gaze else odds
        unseen = lost | np.isnan(observed).all(axis=1, keepdims=True)
        terms = self.terms(recording, odds, gaze, context)
        return Inference(edges, states[path] & ~unseen, np.where(unseen, np.nan, chances), terms)

    def terms(self, recording: Recording, odds: Floats, gaze: Gaze | None, context: Ints) -> str:
        """The terms of equation 1 that had evidence, in words."""
        return ""

    def labelled(self, example: Example) -> Labelled:
        example = replace(example, recording=(recording := by_name(example.recording)))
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
