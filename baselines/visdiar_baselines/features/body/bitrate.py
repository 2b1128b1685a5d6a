"""Residual coding bitrate (Hung and Ba, section 3.1), counted in a real MPEG-4 stream.

Each picture is encoded again, I-P-P at a fixed quantiser, so the input's codec and rate control
do not matter. FFmpeg reports no bits per block, but two error-resilience tools of MPEG-4 lay them
open. With the smallest packet size, each macroblock gets a packet of its own. With data
partitioning, a marker in that packet parts the motion vectors from the residual:

    resync marker | macroblock number, quantiser | mode, vectors | motion marker | residual | 01…1
"""

from fractions import Fraction

import av
import numpy as np

from visdiar import Floats, Pixels, kernel

from .picture import MACROBLOCK, Picture

QUANTISER = 4
NEVER = str(10**9)
OPTIONS = {
    "qmin": str(QUANTISER),
    "qmax": str(QUANTISER),
    "bf": "0",
    "g": NEVER,
    "sc_threshold": NEVER,
    "strict": "experimental",  # Otherwise every 600th picture is intra-coded.
    "flags": "+bitexact",
    "ps": "1",
    "data_partitioning": "1",
}
MOTION_MARKER = 0x1F001
MARKER_MASK = 0x1FFFF


class ResidualCoder:
    """Encodes the pictures of one view, in order."""

    def __init__(self, first: Picture) -> None:
        height, width = first.y.shape
        self._shape = height // MACROBLOCK, width // MACROBLOCK
        self._coded = 0
        self._encoder = av.CodecContext.create("mpeg4", "w")
        self._encoder.width, self._encoder.height = width, height
        self._encoder.pix_fmt, self._encoder.time_base = "yuv420p", Fraction(1, 25)
        self._encoder.thread_count, self._encoder.options = 1, dict(OPTIONS)

    def bits(self, picture: Picture) -> Floats:
        """The bits of each macroblock's residual, shape (rows, columns). The first has none."""
        frame = av.VideoFrame.from_numpy_buffer(picture.planes, "yuv420p")
        frame.pts = self._coded
        self._coded += 1
        (packet,) = self._encoder.encode(frame)
        bits = np.zeros(self._shape, np.float32)
        if not packet.is_keyframe:
            stream = np.frombuffer(bytes(packet), np.uint8)
            _count(stream, bits.ravel(), (bits.size - 1).bit_length())
        return bits


@kernel()
def _count(stream: Pixels, bits: Floats, number_bits: int) -> None:
    """Fill `bits` (macroblocks,) from the bytes of one predicted picture."""
    start = 0
    for block in range(len(bits)):
        # The next packet starts at a whole byte, with 16 or more zeros, a one and its number.
        end = start + 3
        while end + 4 < len(stream):
            if stream[end] == 0 and stream[end + 1] == 0 and stream[end + 2] != 0:
                header = (stream[end + 2] << 16) | (stream[end + 3] << 8) | stream[end + 4]
                while header >> (number_bits + 1):
                    header >>= 1
                if header == (1 << number_bits) + block + 1:
                    break
            end += 1
        else:
            end = len(stream)
        position, window = 8 * (start + 3), 0
        while window != MOTION_MARKER and position < 8 * end:
            bit = (stream[position >> 3] >> (7 - (position & 7))) & 1
            window = (window << 1 | bit) & MARKER_MASK
            position += 1
        stuffing = 1
        while (stream[end - 1] >> (stuffing - 1)) & 1:
            stuffing += 1
        bits[block] = 8 * end - stuffing - position
        start = end
