"""The network of LR-ASD, for inference. This module needs PyTorch, so import it only to run it."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from visdiar import Floats, Pixels

from .convolution import TILE, OverSpace, OverTime, pooled

MEAN, DEVIATION = 0.4161, 0.1688
EPSILON = 0.001
BLOCKS = (1, 2, 3)
BATCH = 32
"""Chunks that the audio-visual head takes at a time."""


class Network:
    """Embeddings are (frames, 128). Logits are (frames, 2), and the second is that of speech."""

    def __init__(self, file: Path) -> None:
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        # By default a GPU convolves with 10 bits of precision, and scores would depend on it.
        torch.backends.cudnn.allow_tf32 = False
        stored = torch.load(file, self.device, weights_only=True)
        self._state = {name.removeprefix("model."): value for name, value in stored.items()}
        self._seeing = [_VisualBlock(self._layers(f"visualEncoder.block{n}", "st")) for n in BLOCKS]
        self._hearing = [self._layers(f"audioEncoder.block{n}", "mt") for n in BLOCKS]
        self._gates = [
            self._folded(f"{gate}.attention", f"{gate}.bn")
            for gate in ("fusion", "detector.attention")
        ]
        self._gru = torch.nn.GRU(256, 64, batch_first=True, bidirectional=True, device=self.device)
        ways = {"": "forward", "_reverse": "backward"}
        self._gru.requires_grad_(False).load_state_dict(
            {
                f"{kind}_{part}_l0{suffix}": self._state[f"detector.gru_{way}.{kind}_{part}_l0"]
                for suffix, way in ways.items()
                for kind in ("weight", "bias")
                for part in ("ih", "hh")
            }
        )

    def see(self, faces: Pixels) -> Floats:
        """The embeddings of consecutive grey faces (frames, 112, 112).

        A few frames at a time flow through all the layers, so they stay in the processor's cache.
        """
        parts = torch.tensor(faces, device=self.device)[..., None].split(TILE)
        pieces: Iterable[Tensor] = ((part / 255 - MEAN) / DEVIATION for part in parts)
        for index, block in enumerate(self._seeing):
            pieces = block(map(pooled, pieces)) if index else block(pieces, stride=2)
        return _array(torch.cat([piece.amax((1, 2)) for piece in pieces]))

    def hear(self, cepstra: Floats) -> Floats:
        """The embeddings of MFCCs (4 × frames, 13)."""
        sound = self._tensor(cepstra).T[None, None]
        for index, block in enumerate(self._hearing):
            if index:
                sound = functional.max_pool2d(sound, (1, 3), (1, 2), (0, 1))
            for kernel, bias in block:
                sound = functional.conv2d(sound, kernel, bias, padding="same").relu_()
        return _array(sound[0].mean(1).T)

    def visual_logits(self, seen: Floats) -> Floats:
        return self._logits("lossV", self._tensor(seen))

    def logits(self, heard: Floats, seen: Floats, chunk: int) -> Floats:
        """The audio-visual head, which judges each `chunk` frames apart from the others."""
        whole = len(seen) // chunk * chunk
        logits = []
        for batch in pairwise(sorted({*range(0, whole, BATCH * chunk), whole, len(seen)})):
            both = self._tensor(np.hstack([heard[slice(*batch)], seen[slice(*batch)]]))
            chunks = _gated(both, *self._gates[0]).view(-1, min(chunk, len(both)), both.shape[1])
            states = self._gru(chunks)[0].flatten(0, 1)
            logits.append(self._logits("lossAV", _gated(states, *self._gates[1])))
        return np.concatenate(logits)

    def _logits(self, head: str, rows: Tensor) -> Floats:
        weight, bias = (self._state[f"{head}.FC.{kind}"] for kind in ("weight", "bias"))
        return _array(functional.linear(rows, weight, bias))

    def _layers(self, block: str, kinds: str) -> list[tuple[Tensor, Tensor]]:
        return [
            self._folded(f"{block}.{kind}_{n}", f"{block}.{kind}_norm_{n}")
            for kind in kinds
            for n in (1, 2)
        ]

    def _folded(self, convolution: str, normalisation: str) -> tuple[Tensor, Tensor]:
        """The kernel and bias of one convolution that does the work of both."""
        names = ("running_mean", "running_var", "weight", "bias")
        mean, variance, scale, shift = (self._state[f"{normalisation}.{name}"] for name in names)
        kernel, gain = self._state[f"{convolution}.weight"], scale / (variance + EPSILON).sqrt()
        return kernel * gain.view(-1, *[1] * (kernel.ndim - 1)), shift - mean * gain

    def _tensor(self, values: Floats) -> Tensor:
        return torch.tensor(values, dtype=torch.float32, device=self.device)


class _VisualBlock:
    def __init__(self, layers: list[tuple[Tensor, Tensor]]) -> None:
        layers = [(kernel.squeeze((2, 3, 4)), bias) for kernel, bias in layers]
        self._space = [OverSpace(*each) for each in layers[:2]]
        self._time = [OverTime(*each) for each in layers[2:]]

    def __call__(self, pieces: Iterable[Tensor], stride: int = 1) -> Iterator[Tensor]:
        spatial = (self._space[1](self._space[0](piece, stride)) for piece in pieces)
        return self._time[1](self._time[0](spatial))


def _gated(rows: Tensor, kernel: Tensor, bias: Tensor) -> Tensor:
    return rows * functional.linear(rows, kernel[..., 0], bias).sigmoid()


def _array(values: Tensor) -> Floats:
    return np.asarray(values.cpu())
