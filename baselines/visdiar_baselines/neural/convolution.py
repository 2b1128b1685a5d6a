"""Convolutions with fewer multiplications, by Winograd's method (Lavin and Gray, CVPR 2016).

A convolution is a product of polynomials. So a tile of the input and the kernel are each evaluated
at a few points, multiplied point by point, and interpolated. Seven outputs of a kernel of five then
take 11 multiplications in place of 35, and in two dimensions 121 in place of 1,225. With few
channels the evaluation costs more than it saves, so those layers convolve directly.

Pictures are (frames, height, width, channels). Each layer pads with zeros, and ends in a ReLU.
"""

from collections.abc import Iterable, Iterator
from itertools import chain

import torch
from torch import Tensor
from torch.nn import functional

TILE = 7
"""Outputs along each side of a tile. It divides the sides of all of the network's pictures."""


class _Layer:
    """`kernel` is (outputs, inputs, size) or (outputs, inputs, size, size)."""

    def __init__(self, kernel: Tensor, bias: Tensor) -> None:
        self.inputs, size = kernel.shape[1:3]
        self.reach, self.points, self.bias = size // 2, TILE + size - 1, bias
        self.kernel = kernel.view(*kernel.shape[:3], -1).to(memory_format=torch.channels_last)
        self.spread = _powers(self.points, self.points).inverse().T.contiguous().to(bias)
        self.gather = _powers(self.points, TILE).T.contiguous().to(bias)
        values = kernel.cpu().double().transpose(0, 1)
        for _ in kernel.shape[2:]:
            values = (values @ _powers(self.points, size).T).movedim(-1, 0)
        self.values = values.flatten(0, -3).contiguous().to(bias)

    def products(self, tiles: Tensor) -> Tensor:
        return (tiles.view(len(self.values), -1, self.inputs) @ self.values).view(self.points, -1)

    def directly(self, pictures: Tensor, stride: int = 1, padding: int = 0) -> Tensor:
        planes = pictures.permute(0, 3, 1, 2)
        planes = functional.conv2d(planes, self.kernel, self.bias, stride, padding)
        return planes.relu_().permute(0, 2, 3, 1)


class OverSpace(_Layer):
    def __call__(self, pictures: Tensor, stride: int = 1) -> Tensor:
        if self.inputs < 32 or stride > 1:
            return self.directly(pictures, stride, self.reach)
        (frames, height, width, _), n = pictures.shape, self.points
        padded = functional.pad(pictures, (0, 0, *[self.reach] * 4))
        tiles = padded.unfold(1, n, TILE).unfold(2, n, TILE).permute(4, 5, 0, 1, 2, 3)
        products = self.products(self.spread @ (self.spread @ tiles.reshape(n, -1)).view(n, n, -1))
        tiles = self.gather @ (self.gather @ products).view(TILE, n, -1)
        tiles = tiles.view(TILE, TILE, frames, height // TILE, width // TILE, -1)
        outputs = tiles.permute(2, 3, 0, 4, 1, 5).reshape(frames, height, width, -1)
        return outputs.add_(self.bias).relu_()


class OverTime(_Layer):
    def __call__(self, pieces: Iterable[Tensor]) -> Iterator[Tensor]:
        """From consecutive pieces of a film to pieces of the output, as they become known."""
        first, overlap = next(pieces := iter(pieces)), 2 * self.reach
        window, filled = first.new_zeros(self.points, *first.shape[1:]), self.reach
        for piece in chain([first], pieces, [torch.zeros_like(window[: self.reach])]):
            while taken := min(len(piece), self.points - filled):
                window[filled : filled + taken] = piece[:taken]
                piece, filled = piece[taken:], filled + taken
                if filled == self.points:
                    yield self._tile(window)
                    window[:overlap], filled = window[TILE:], overlap
        if filled > overlap:
            window[filled:] = 0
            yield self._tile(window)[: filled - overlap]

    def _tile(self, frames: Tensor) -> Tensor:
        shape = TILE, *frames.shape[1:3], -1
        if self.inputs < 64:
            return self.directly(frames.flatten(1, 2)[None]).reshape(shape)
        outputs = self.gather @ self.products(self.spread @ frames.view(self.points, -1))
        return outputs.view(shape).add_(self.bias).relu_()


def pooled(pictures: Tensor) -> Tensor:
    return functional.max_pool2d(pictures.permute(0, 3, 1, 2), 3, 2, 1).permute(0, 2, 3, 1)


def _powers(points: int, terms: int) -> Tensor:
    """Evaluates a polynomial: shape (points, terms). Even angles keep the rounding errors small."""
    angles, powers = torch.arange(points).double()[:, None] * torch.pi / points, torch.arange(terms)
    return angles.sin() ** powers * angles.cos() ** powers.flip(0)
