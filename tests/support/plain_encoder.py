"""LR-ASD's visual encoder as it is usually written, with 3-D convolutions."""

import torch
from torch.nn import functional

from visdiar import model_file
from visdiar_baselines.neural.weights import download


def plain_encoder(weights):
    """A function from faces (frames, 112, 112) to embeddings (frames, 128)."""
    state = torch.load(model_file(download(weights)), "cpu", weights_only=True)

    def encode(faces):
        x = (torch.tensor(faces)[None, None] / 255 - 0.4161) / 0.1688
        for number in (1, 2, 3):
            block = f"model.visualEncoder.block{number}"
            if number > 1:
                x = functional.max_pool3d(x, (1, 3, 3), (1, 2, 2), (0, 1, 1))
            for kind, n in ("s1", "s2", "t1", "t2"):
                kernel = state[f"{block}.{kind}_{n}.weight"]
                stride = (1, 2, 2) if kernel.shape[1] == 1 else 1
                x = functional.conv3d(x, kernel, None, stride, [k // 2 for k in kernel.shape[2:]])
                names = ("running_mean", "running_var", "weight", "bias")
                norm = [state[f"{block}.{kind}_norm_{n}.{name}"] for name in names]
                x = functional.batch_norm(x, *norm, eps=0.001).relu_()
        return x[0].amax((2, 3)).T.numpy()

    return encode
