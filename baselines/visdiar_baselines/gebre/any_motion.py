"""The rule behind tables 1 and 4 of Gebre et al. (2014)."""

from collections.abc import Iterable

from visdiar import Feature, Recording, System, Turns, View

from ..features.mhi import energy_features, motion_energy


class AnyMotion(System):
    """Whoever has any pixel in their motion energy image is active (Gebre et al. 2014)."""

    chance = True

    @property
    def latency(self) -> float:
        return 0.0

    def features(self, recording: Recording) -> Iterable[tuple[View, Feature]]:
        return energy_features(recording)

    def predict(self, recording: Recording) -> Turns:
        edges = recording.edges(25)
        return Turns.from_mask(edges, motion_energy(recording, edges[:-1]) > 0, recording.names)
