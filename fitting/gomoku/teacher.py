"""A residual network, far too slow for play. It smooths the noise out of the games' lessons."""

from math import isqrt

import torch
from torch import Tensor, nn
from torch.nn import functional

from gomoku.lessons import CANDIDATE, DEVICE, FLAGS, HEADS

CHANNELS, BLOCKS = 128, 6

_codes = torch.arange(len(HEADS) << FLAGS, device=DEVICE)[:, None]
_bits = torch.arange(32, device=DEVICE)
_PLANES = torch.where(_bits < FLAGS, _codes >> _bits & 1, (_codes >> FLAGS == _bits - FLAGS).long()).half()


class Teacher(nn.Module):
    """It has no batch norms, whose statistics would differ with the size of the board."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Parameter(torch.randn(CHANNELS, len(_bits), 3, 3) / 6)
        self.trunk = nn.Parameter(torch.randn(2 * BLOCKS, CHANNELS, 9 * CHANNELS) / (4.5 * CHANNELS) ** 0.5)
        self.policy = nn.Linear(
            CHANNELS, 8, bias=False
        )  # Only the first is used: a GPU multiplies by eights.
        self.value = nn.Sequential(nn.Linear(2 * CHANNELS, 256), nn.ReLU(), nn.Linear(256, 1))
        self.to(DEVICE)

    def forward(self, batches: list[Tensor]) -> list[tuple[Tensor, Tensor]]:
        """For a batch of each size of board: the logits of the mover's share, and of each cell."""
        kind = (
            torch.float32 if DEVICE != "cuda" else torch.bfloat16 if torch.is_grad_enabled() else torch.half
        )
        stem = self.stem.to(kind, memory_format=torch.channels_last)
        kernels = (self.trunk / 2).to(kind).view(2 * BLOCKS, CHANNELS, 3, 3, CHANNELS).movedim(4, 2).unbind()
        return [self._judge(inputs, stem, kernels) for inputs in batches]

    def _judge(self, inputs: Tensor, stem: Tensor, kernels: tuple[Tensor, ...]) -> tuple[Tensor, Tensor]:
        planes = functional.embedding(inputs.view(len(inputs), isqrt(inputs.shape[1]), -1), _PLANES)
        trunk = _layer(planes.to(stem.dtype).movedim(3, 1), stem)
        for first, second in zip(kernels[::2], kernels[1::2], strict=True):
            trunk = _layer(_layer(trunk, first), second, trunk)
        cells = functional.rms_norm(trunk.movedim(1, 3).flatten(1, 2), [CHANNELS], eps=1e-4)
        value = self.value(torch.cat([cells.mean(1, dtype=torch.float32), cells.amax(1).float() / 4], 1))
        policy = functional.linear(cells, self.policy.weight.to(stem.dtype))[..., 0].float()
        return value, (2 * policy).masked_fill(inputs & CANDIDATE == 0, -1e4)


def _layer(inputs: Tensor, kernel: Tensor, skipped: Tensor | None = None) -> Tensor:
    if inputs.dtype != torch.half:
        outputs = functional.conv2d(inputs, kernel, padding=1)
        return functional.relu(outputs if skipped is None else outputs + skipped)
    bias, ones = kernel.new_zeros(CHANNELS), (1, 1)  # cuDNN's fused layers are quicker, but have no gradient.
    if skipped is None:
        return torch.cudnn_convolution_relu(inputs, kernel, bias, ones, ones, ones, 1)
    return torch.cudnn_convolution_add_relu(inputs, kernel, skipped, 1.0, bias, ones, ones, ones, 1)
