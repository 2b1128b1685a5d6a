"""Chance rows: what a system scores without looking or listening."""

import zlib
from typing import Annotated

import numpy as np
from pydantic import Field

from visdiar import Recording, System, Turns


class OnePerson(System):
    """Chance: one person is active throughout, and is taken to be the one who is most active."""

    inputs = ()
    chance = True
    finds_people = True
    named = False  # So the scorer's mapping chooses the person, and no list's order does.

    def predict(self, recording: Recording) -> Turns:
        return Turns([(recording.start, recording.end, "someone")])


class Everyone(System):
    """Chance: everyone is active throughout."""

    inputs = ()
    chance = True

    def predict(self, recording: Recording) -> Turns:
        return Turns((recording.start, recording.end, name) for name in recording.names)


class Random(System):
    """Chance: one person at a time, drawn afresh every few seconds."""

    inputs = ()
    chance = True

    seconds: Annotated[float, Field(ge=0.01, le=86_400)] = 3.0
    """Time between draws."""
    seed: Annotated[int, Field(ge=0)] = 0

    def predict(self, recording: Recording) -> Turns:
        # Seeded by id, so that a recording's draws do not depend on the order of the run.
        draws = np.random.default_rng([self.seed, zlib.crc32(recording.id.encode())])
        edges, names = recording.edges(1 / self.seconds), sorted(recording.names)
        chosen = draws.integers(len(names) or 1, size=(len(edges) - 1, 1))
        return Turns.from_mask(edges, chosen == np.arange(len(names)), names)
