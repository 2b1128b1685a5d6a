"""Thres and its threshold."""

from dataclasses import replace

import numpy as np
import pytest

from simulated_meetings import conversation, decisions, example_of, given
from visdiar import Unsupported
from visdiar_baselines.hung_ba.thres import Thres

RNG = np.random.default_rng(0)
SPEAKING = conversation(RNG, 20_000, 3, turn=100)
ACTIVITY = RNG.gamma(1 + 2 * SPEAKING) * [1, 30, 900]
EXAMPLE = example_of(SPEAKING, 25)


def test_precision_equals_recall_on_the_training_data_whatever_each_camera_s_scale():
    system = given(Thres, {"m": ACTIVITY})
    system.fit([EXAMPLE])
    found = decisions(system.predict(EXAMPLE.recording), EXAMPLE.recording, 25)
    assert found.sum() == pytest.approx(SPEAKING.sum(), rel=0.003)
    assert (found == (ACTIVITY / ACTIVITY.max(axis=0) > system.threshold)).all()


def test_it_learns_only_where_the_reference_is_complete():
    half = replace(EXAMPLE, reference=EXAMPLE.reference.crop(0, 400), scored=np.array([[0, 400.0]]))
    system = given(Thres, {"m": ACTIVITY})
    system.fit([half])
    found = decisions(system.predict(half.recording), half.recording, 25)
    assert found[:10_000].sum() == pytest.approx(SPEAKING[:10_000].sum(), rel=0.003)


def test_training_without_any_picture_is_refused():
    with pytest.raises(Unsupported, match="no camera"):
        given(Thres, {"m": ACTIVITY * np.nan}).fit([EXAMPLE])
