"""`FaceFeature` gives the same rows however a track is cut into chunks."""

from dataclasses import dataclass

import numpy as np
import pytest

from visdiar import FaceFeature, Frame, InputError


def rows_of(feature, times, levels):
    push = feature.extractor()
    frames = (
        Frame.from_bgr(np.full((8, 8, 3), level, np.uint8), time)
        for time, level in zip(times, levels, strict=True)
    )
    given = [each for each in (*map(push, frames), push.finish()) if each]
    return np.hstack([each.times for each in given]), np.vstack([each.values for each in given])


def blurred(levels, reach):
    return np.convolve(levels, np.ones(2 * reach + 1))[reach : reach + len(levels)]


@pytest.mark.parametrize("step", [0.04, 1.0])
@pytest.mark.parametrize(("size", "reach"), [(1, 0), (2, 3), (7, 3), (20, 9), (500, 9)])
def test_rows_are_those_of_each_unbroken_run_taken_whole(size, reach, step):
    batches = []

    @dataclass(frozen=True)
    class Blur(FaceFeature):
        chunk, context = size, reach

        def rows(self, faces):
            batches.append(len(faces))
            return blurred(faces[:, 0, 0] > 127, reach)

    runs = [np.arange(*each) for each in ((0, 1), (10, 55), (60, 61), (70, 73), (80, 120))]
    bright = [np.random.default_rng(0).random(len(run)) < 0.7 for run in runs]
    times, values = rows_of(Blur(), np.hstack(runs) * step, 255 * np.hstack(bright))
    assert times.tolist() == (np.hstack(runs) * step).tolist()
    assert values[:, 0].tolist() == np.hstack([blurred(each, reach) for each in bright]).tolist()
    assert max(batches) <= size + 2 * reach


def test_colour_crops_and_rows_of_several_columns():
    @dataclass(frozen=True)
    class Colour(FaceFeature):
        colour = True

        def rows(self, faces):
            return faces[:, 0, 0]

    assert Colour().extractor().finish() is None
    _, values = rows_of(Colour(), [0.0], [(200, 100, 50)])
    assert np.allclose(values, [(200, 100, 50)], atol=3)


def test_a_wrong_count_of_rows_is_named():
    @dataclass(frozen=True)
    class Pooled(FaceFeature):
        def rows(self, faces):
            return faces.mean()

    with pytest.raises(InputError, match="gave 1 rows for 3 crops"):
        rows_of(Pooled(), [0, 1, 2], [0, 0, 0])
