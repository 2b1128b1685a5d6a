"""Full: speaking states from motion, gaze and slides (Hung and Ba 2009, section 4.2).

It finds the speaking states S and gaze targets f that maximise

    p(S_0, f_0) ∏ p(m_t | S_t) p(θ_t | f_t) p(S_t, f_t | S_t−1, f_t−1, a_t)                  (1)
    p(S_t, f_t | S_t−1, f_t−1, a_t) = p(f_t | f_t−1, S_t, a_t) p(S_t | S_t−1, a_t)           (2)

given motion m, head pose θ and the time a since the last slide change. `Hmm` holds the terms
without f and a. A term for which a recording has no evidence is dropped.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from visdiar import Bools, Example, Feature, Floats, Input, Ints, Recording, Unsupported, View

from ..features.pose import pose_features
from ..features.slides import slide_age, slide_features
from ..graded import GradedSystem
from ..inference.counting import UNKNOWN
from ..naming import listed
from .gaze_dynamics import UNSEEN, Attention, looked_at, targets
from .gaze_evidence import gaze_likelihoods, gaze_source, learn_poses
from .hmm import Hmm
from .viterbi import Gaze

SLIDE_AGES = np.array([0.0, 5.0, 20.0, 60.0])
"""Seconds since the last slide change at which each value of a_t begins."""


class Full(Hmm):
    """Hung and Ba's Full: motion, gaze and slide changes in one model of who speaks."""

    optional_inputs = ("video", "side", "screen", "gaze")
    contexts = len(SLIDE_AGES) + 1

    motion: bool = True
    """Whether to use p(m | S)."""
    gaze: bool = True
    """Whether to use the terms in f, from given gaze or else from head pose."""
    slides: bool = True
    """Whether the dynamics depend on a_t."""

    def uses(self, offered: frozenset[Input]) -> frozenset[Input]:
        used: set[Input] = set()
        cameras = offered & {"side"} or offered & {"video"}
        if self.motion and (cameras or self.feature != "auto"):
            used |= super().uses(offered)
        if self.gaze:
            used |= offered & {"gaze"} or cameras
        if not used:
            raise Unsupported(
                "there is no video and no given gaze"
                if self.motion and self.gaze
                else "the terms that are switched on have no evidence about who speaks"
            )
        return frozenset(used | offered & {"screen"} if self.slides else used)

    def features(self, recording: Recording) -> Iterable[tuple[View, Feature]]:
        if self._reads_motion(recording):
            yield from super().features(recording)
        if self.gaze and gaze_source(recording) == "head pose":
            yield from pose_features(recording)
        if self.slides:
            yield from slide_features(recording)

    def fit(self, examples: Sequence[Example]) -> None:
        super().fit(examples)
        watched = examples if self.gaze else ()
        self.attention, self.poses = Attention(self.contexts), learn_poses(watched)
        for each in map(self.labelled, watched):
            recording = each.example.recording
            for k, person in enumerate(recording.people):
                if labels := person.gaze or each.example.gaze.get(person.name):
                    gaze = looked_at(labels, targets(recording.names, k), each.times)
                    self.attention.add(k, gaze, each.speaking, each.context, each.scored)
        if self.attention.counts.any():
            return
        # Without any gaze label, the target that best explains each pose stands in for one.
        for each in map(self.labelled, (e for e in watched if gaze_source(e.recording))):
            looks = gaze_likelihoods(each.example.recording, each.times, self.poses)
            guesses = np.where(np.isnan(looks[..., 0]), UNSEEN, looks.argmax(axis=2))
            for k, gaze in enumerate(guesses.T):
                self.attention.add(k, gaze, each.speaking, each.context, each.scored)

    def moving(self, recording: Recording, times: Floats) -> Floats:
        if self._reads_motion(recording):
            return super().moving(recording, times)
        return np.full((len(times), len(recording.people)), np.nan)

    def context(self, recording: Recording, times: Floats) -> Ints:
        if not self.slides:
            return super().context(recording, times)
        age = slide_age(recording, times)
        return np.where(np.isnan(age), UNKNOWN, SLIDE_AGES.searchsorted(age, "right"))

    def gaze_terms(self, recording: Recording, times: Floats, states: Bools) -> Gaze | None:
        if not (gaze_source(recording) and self.attention.counts.any()):
            return None
        looks = gaze_likelihoods(recording, times, self.poses)
        if not (watched := np.flatnonzero(~np.isnan(looks).all(axis=(0, 2))).tolist()):
            return None
        transitions = [self.attention.transitions(states, k) for k in watched]
        return Gaze(np.stack(transitions, axis=2), looks[:, watched])

    def terms(self, recording: Recording, odds: Floats, gaze: Gaze | None, context: Ints) -> str:
        motion = self.measure(recording.inputs) if self.feature == "auto" else "motion"
        found = {
            motion: np.isfinite(odds).any(),
            gaze_source(recording): gaze is not None,
            "slides": (context != UNKNOWN).any(),
        }
        return listed([term for term, used in found.items() if used])

    evidence = GradedSystem.evidence

    def _reads_motion(self, recording: Recording) -> bool:
        return self.motion and bool(recording.inputs & {"video", "side"})
