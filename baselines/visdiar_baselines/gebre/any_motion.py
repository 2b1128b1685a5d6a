"""The rule behind tables 1 and 4 of Gebre et al. (2014)."""

from collections.abc import Iterable

from visdiar import Feature, Recording, View

from ..features.mhi import energy_features, motion_energy
from ..graded import GradedSystem, Inference


class AnyMotion(GradedSystem):
    """Whoever has any pixel in their motion energy image is active (Gebre et al. 2014)."""

    chance = True

    @property
    def latency(self) -> float:
        return 0.0

    def features(self, recording: Recording) -> Iterable[tuple[View, Feature]]:
        return energy_features(recording)

    def infer(self, recording: Recording) -> Inference:
        edges = recording.edges(25)
        energy = motion_energy(recording, edges[:-1])
        return Inference(edges, energy > 0, energy.clip(max=1))
