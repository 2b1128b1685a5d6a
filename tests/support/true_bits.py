"""The true size of each macroblock: that of its packet, when FFmpeg encodes with `-ps 1`."""

import re
from fractions import Fraction

import av
import numpy as np

from visdiar_baselines.features.body.bitrate import QUANTISER, ResidualCoder
from visdiar_baselines.features.body.picture import Picture

PACKET_START = re.compile(b"\0\0[^\0]")


def sizes_and_bits(frames):
    """True sizes and our residual bits, each of shape (predicted frames, macroblocks)."""
    encoder, coder, sizes, bits = av.CodecContext.create("mpeg4", "w"), None, [], []
    quantiser = str(QUANTISER)
    encoder.options = {"qmin": quantiser, "qmax": quantiser, "g": "600", "bf": "0", "ps": "1"}
    encoder.pix_fmt, encoder.time_base, encoder.thread_count = "yuv420p", Fraction(1, 25), 1
    for number, frame in enumerate(frames):
        picture = Picture.of(frame)
        if coder is None:
            coder, (encoder.height, encoder.width) = ResidualCoder(picture), frame.luma.shape
        plain = frame.picture(encoder.width, encoder.height)
        plain.pts, plain.pict_type = number, av.video.frame.PictureType.NONE
        (packet,), ours = encoder.encode(plain), coder.bits(picture)
        if not packet.is_keyframe:
            starts = [found.start() for found in PACKET_START.finditer(bytes(packet))]
            sizes.append(8 * np.diff([*starts, packet.size]))
            bits.append(ours.ravel())
    return np.array(sizes), np.array(bits)
