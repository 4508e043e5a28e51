"""The residual network that learns by self-play, on a GPU. The engine's own network then learns from it."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
HALF = torch.float16 if DEVICE == "cuda" else torch.float32
SIDE, CELLS, CHILDREN = 15, 225, 32
CHANNELS, BLOCKS = 64, 8

# A cell's input has a bit for each of: the mover's stone, the opponent's, a move to consider, a forbidden
# point, five kinds of threat that the mover could make there, and six of the opponent's. The variant follows.
STONES, CANDIDATE, FLAGS = 3, 4, 15
VARIANTS = "freestyle", "standard", "renju, black", "renju, white", "caro"

_codes = torch.arange(len(VARIANTS) << FLAGS, device=DEVICE)[:, None]
_bits = torch.arange(32, device=DEVICE)
_PLANES = torch.where(_bits < FLAGS, _codes >> _bits & 1, (_codes >> FLAGS == _bits - FLAGS).long()).to(HALF)


class Teacher(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        sizes = [len(_bits)] + [CHANNELS] * 2 * BLOCKS
        self.convolutions = nn.ModuleList(
            nn.Conv2d(size, CHANNELS, 3, padding=1, bias=False) for size in sizes
        )
        self.norms = nn.ModuleList(nn.BatchNorm2d(CHANNELS) for _ in sizes)
        for norm in self.norms[2::2]:
            nn.init.constant_(norm.weight, 0.2)
        self.policy = nn.Linear(CHANNELS, 8)  # Only the first is used: a GPU multiplies by eights.
        self.value = nn.Sequential(nn.Linear(2 * CHANNELS, 128), nn.ReLU(), nn.Linear(128, 1))
        self.to(DEVICE, memory_format=torch.channels_last)

    def forward(self, inputs: Tensor) -> tuple[Tensor, Tensor]:
        """The logits of the mover's share of the points, and of each cell."""
        return self.run(inputs, self._layer)

    def run(self, inputs: Tensor, layer: Callable[..., Tensor]) -> tuple[Tensor, Tensor]:
        trunk = layer(
            0, functional.embedding(inputs, _PLANES).view(len(inputs), SIDE, SIDE, -1).movedim(3, 1)
        )
        for block in range(BLOCKS):
            trunk = layer(2 * block + 2, layer(2 * block + 1, trunk), trunk)
        cells = trunk.movedim(1, 3).flatten(1, 2)
        with torch.autocast(DEVICE, trunk.dtype, enabled=DEVICE == "cuda", cache_enabled=False):
            value, policy = self.value(torch.cat([cells.mean(1), cells.amax(1)], 1)), self.policy(cells)
        return value[:, 0].float(), policy[..., 0].float().masked_fill(inputs & CANDIDATE == 0, -1e4)

    def _layer(self, index: int, inputs: Tensor, skipped: Tensor | None = None) -> Tensor:
        outputs = self.norms[index](self.convolutions[index](inputs))
        return functional.relu(outputs if skipped is None else outputs + skipped)


class Evaluator:
    """A teacher for play, with its norms folded into its convolutions. `refresh` takes its latest weights."""

    def __init__(self, teacher: Teacher) -> None:
        self._teacher = Teacher().requires_grad_(False)
        self._weights = [layer.weight.to(HALF, copy=True) for layer in self._teacher.convolutions]
        self._biases = [norm.bias.to(HALF, copy=True) for norm in self._teacher.norms]
        self.refresh(teacher)

    @torch.no_grad()
    def refresh(self, teacher: Teacher) -> None:
        for head in "policy", "value":
            getattr(self._teacher, head).load_state_dict(getattr(teacher, head).state_dict())
        for index, norm in enumerate(teacher.norms):
            scale = norm.weight * (norm.running_var + norm.eps).rsqrt()
            self._weights[index].copy_(teacher.convolutions[index].weight * scale[:, None, None, None])
            self._biases[index].copy_(norm.bias - norm.running_mean * scale)

    def __call__(self, inputs: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Values from -1 to 1, and the probabilities and cells of the likeliest moves."""
        value, policy = self._teacher.run(inputs, self._layer)
        priors, cells = (policy.softmax(1).clamp(min=1e-12) * (inputs & CANDIDATE > 0)).topk(CHILDREN)
        return (value / 2).tanh(), priors, cells.int()

    def _layer(self, index: int, inputs: Tensor, skipped: Tensor | None = None) -> Tensor:
        weight, bias, ones = self._weights[index], self._biases[index], (1, 1)
        if DEVICE != "cuda":
            return (
                functional.conv2d(inputs, weight, bias, padding=1) + (0 if skipped is None else skipped)
            ).relu()
        if skipped is None:
            return torch.cudnn_convolution_relu(inputs, weight, bias, ones, ones, ones, 1)
        return torch.cudnn_convolution_add_relu(inputs, weight, skipped, 1.0, bias, ones, ones, ones, 1)


def loss_of(value: Tensor, policy: Tensor, values: Tensor, priors: Tensor, cells: Tensor) -> Tensor:
    """The divergence of the value, and of the policy, from their targets."""
    share = (values + 1) / 2
    entropy = -torch.xlogy(share, share) - torch.xlogy(1 - share, 1 - share)
    value_loss = functional.binary_cross_entropy_with_logits(value, share) - entropy.mean()
    policy_loss = torch.xlogy(priors, priors) - priors * policy.log_softmax(-1).gather(-1, cells.long())
    return torch.stack([value_loss, policy_loss.sum(-1).mean()])


def as_graph(step: Callable[[], object]) -> Callable[[], object]:
    """The step as a CUDA graph, since launching its kernels one by one takes longer than running them."""
    if DEVICE != "cuda":
        return step
    stream, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        for _ in range(3):
            step()
    torch.cuda.synchronize()
    with torch.cuda.graph(graph):
        step()
    replay: Callable[[], object] = graph.replay
    return replay
