"""The chance rows."""

from dataclasses import replace

import numpy as np
import pytest

from simulated_meetings import decisions
from visdiar import InputError, Person, Recording
from visdiar.running import configure
from visdiar_baselines.chance import Everyone, OnePerson, Random

WINDOW = Recording("w", (Person("Zoe"), Person("Al"), Person("Mo")), 300.0, 3300.5)


def test_one_person_needs_no_people_and_everyone_is_all():
    assert list(OnePerson().predict(replace(WINDOW, people=()))) == [(300, 3300.5, "someone")]
    assert set(Everyone().predict(WINDOW)) == {(300, 3300.5, name) for name in WINDOW.names}


def test_random_gives_every_moment_to_one_person_and_shares_time_evenly():
    active = decisions(Random().predict(WINDOW), WINDOW, 10)
    assert (active.sum(axis=1) == 1).all()
    assert np.allclose(active.mean(axis=0), 1 / 3, atol=0.05)


def test_random_depends_on_seed_and_recording_alone():
    turns = Random().predict(WINDOW)
    assert turns == Random().predict(WINDOW)
    assert turns != Random(seed=1).predict(WINDOW)
    assert turns != Random().predict(replace(WINDOW, id="other"))
    with pytest.raises(InputError, match="seconds"):
        configure("random", {"seconds": 0})
