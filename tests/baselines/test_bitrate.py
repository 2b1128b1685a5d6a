"""Residual coding bitrate."""

import cv2
import numpy as np
import pytest

import numbered_video
from true_bits import sizes_and_bits
from visdiar import Frame, View, frames
from visdiar_baselines.features.body.bitrate import ResidualCoder
from visdiar_baselines.features.body.picture import Picture


def bits_of(images):
    pictures = [Picture.of(Frame.from_bgr(image, 0)) for image in images]
    coder = ResidualCoder(pictures[0])
    return np.array([coder.bits(picture) for picture in pictures])


def texture(height, width, seed=0):
    noise = np.random.default_rng(seed).integers(0, 256, (height // 4, width // 4, 1), np.uint8)
    return cv2.resize(noise.repeat(3, axis=2), (width, height))


@pytest.mark.parametrize("camera", ["is1002b-four/Closeup3", "is1002b-two/Closeup1"])
def test_bits_follow_the_encoders_true_sizes_on_real_video(real_data, camera):
    sizes, bits = sizes_and_bits(frames(View(real_data / f"excerpts/{camera}.m4v"), 100, 110))
    assert np.corrcoef(sizes.ravel(), bits.ravel())[0, 1] >= 0.9


def test_packets_are_told_apart_under_violent_motion():
    """Long vectors lengthen the resync marker, and a cut makes macroblocks intra-coded."""
    images = [np.roll(texture(96, 160, seed=i // 10), i * i, axis=1) for i in range(30)]
    sizes, bits = sizes_and_bits(Frame.from_bgr(image, 0) for image in images)
    assert bits.min() >= 0
    assert np.corrcoef(sizes.ravel(), bits.ravel())[0, 1] >= 0.9


def test_only_the_macroblock_that_changes_has_bits_and_no_frame_is_a_key_frame():
    images = np.full((700, 48, 64, 3), 128, np.uint8)
    for i, image in enumerate(images):
        image[16:32, 32:48] = texture(16, 16, seed=i)
    bits = bits_of(images)
    assert not bits[0].any()
    assert bits[1:, 1, 2].min() > 100
    assert bits.sum() == bits[:, 1, 2].sum()


def test_motion_that_vectors_explain_leaves_little_residual():
    scene = texture(96, 256)
    gliding = bits_of([scene[:, 2 * i : 2 * i + 160] for i in range(20)])
    boiling = bits_of([texture(96, 160, seed=i) for i in range(20)])
    assert gliding.sum() < boiling.sum() / 10


def test_the_inputs_codec_and_rate_control_do_not_matter(tmp_path):
    totals = []
    for name, codec in (("a.avi", "mpeg4"), ("b.mpg", "mpeg2video"), ("c.mp4", "libx264")):
        path = numbered_video.write(tmp_path / name, codec, options={"b": "2M"})
        totals.append(bits_of(frame.bgr() for frame in frames(View(path)))[:, 0].sum(axis=1))
    assert np.corrcoef(totals).min() > 0.95
