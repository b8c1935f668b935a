"""The action denoiser: a diffusion transformer modulated through AdaLN-Zero (Eq. 3 and 7)."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from sava_ros.model.card import Architecture

TIME_FEATURES = 16
SIGNALS_PER_BLOCK = 6
MLP_RATIO = 3


class Observation(NamedTuple):
    """What the flow steps of one chunk share."""

    inputs: Tensor  # [batch, chunk, width]
    memory: Tensor  # [depth, 2, batch, heads, tokens, head width]: keys and values of the views
    anchor: Tensor  # [batch, 1, joints]: the last committed action, or the reading
    recalled: Sequence[Tensor] = ()  # what the `memory` baseline adds before each block


def _modulate(hidden: Tensor, shift: Tensor, scale: Tensor) -> Tensor:
    return torch.addcmul(shift, functional.layer_norm(hidden, hidden.shape[-1:]), scale)


class Block(nn.Module):
    """Actions attend to each other and to the observation in one softmax."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.qkv, self.mix = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.up, self.down = nn.Linear(width, MLP_RATIO * width), nn.Linear(MLP_RATIO * width, width)

    def forward(self, hidden: Tensor, signals: Sequence[Tensor], memory: Tensor) -> Tensor:
        shift, scale, gate, mlp_shift, mlp_scale, mlp_gate = signals
        qkv = self.qkv(_modulate(hidden, shift, scale)).unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        keys, values = torch.cat([qkv[1:], memory], dim=3)
        weights = (qkv[0] @ keys.transpose(-1, -2) * keys.shape[-1] ** -0.5).softmax(-1)
        hidden = torch.addcmul(hidden, gate, self.mix((weights @ values).transpose(1, 2).flatten(2)))
        update = self.down(functional.silu(self.up(_modulate(hidden, mlp_shift, mlp_scale))))
        return torch.addcmul(hidden, mlp_gate, update)


class DiT(nn.Module):
    """Predicts the clean chunk; `flow.py` turns that into a velocity."""

    frequencies: Tensor
    unit_scales: Tensor

    def __init__(self, architecture: Architecture, joints: int, observation_width: int) -> None:
        super().__init__()
        width, depth = architecture.width, architecture.depth
        self.width, self.token_width, self.heads = width, width, architecture.heads
        self.time = nn.Sequential(nn.Linear(TIME_FEATURES, width), nn.SiLU(), nn.Linear(width, width))
        self.summary = nn.Linear(observation_width, width)
        self.memory = nn.Linear(observation_width, 2 * depth * width)
        self.proprioception = nn.Linear(3 * joints, width)
        self.committed = nn.Linear(joints, width, bias=False)
        self.noisy = nn.Linear(joints, width, bias=False)
        self.places = nn.Parameter(torch.randn(architecture.max_prefix + 1, width) * 0.1)
        self.horizons = nn.Parameter(torch.randn(architecture.max_prefix + architecture.chunk, width) * 0.3)
        self.blocks = nn.ModuleList(Block(width, self.heads) for _ in range(depth))
        self.head = nn.Linear(width, joints)
        # Six signals a block, then the input's shift and the output's shift and scale.
        unit_scales = torch.tensor([0.0, 1.0, 0.0] * 2 * depth + [0.0, 0.0, 1.0]).repeat_interleave(width)
        self.adaln = nn.Linear(width, len(unit_scales))
        for layer in (self.adaln, self.head):
            nn.init.zeros_(layer.weight)
            nn.init.zeros_(layer.bias)
        self.register_buffer("unit_scales", unit_scales, persistent=False)
        self.register_buffer("frequencies", torch.logspace(0, 1.2, TIME_FEATURES // 2), persistent=False)

    def modulation(self, times: Tensor, token: Tensor) -> Tensor:
        """[..., signals, width] from flow times [...] and a token that broadcasts to [..., width].

        Linear in the token, as a shift's effect on states and actions is.
        """
        angles = times[..., None] * self.frequencies
        condition = self.time(torch.cat([angles.sin(), angles.cos()], dim=-1)) + token
        signals: Tensor = self.adaln(condition)
        return (signals + self.unit_scales.to(signals.dtype)).unflatten(-1, (-1, self.width))

    def observe(self, tokens: Tensor, state: Tensor, chunk: Tensor, prefix: Tensor, token: Tensor) -> Observation:
        """Only the first `prefix` [batch] actions of `chunk` [batch, chunk, joints] are read. `token` is not."""
        ahead = torch.arange(chunk.shape[1], device=chunk.device) - prefix[:, None]
        committed = torch.where((ahead < 0)[..., None], chunk, 0)
        anchor = (committed * (ahead == -1)[..., None]).sum(1)
        stride = (anchor - committed[:, 0]) * (4 / (prefix[:, None] - 1).clamp(min=1))
        shared = self.summary(tokens[:, -1]) + self.proprioception(torch.cat([state, anchor, stride], dim=-1))
        # Unlike indexing, an embedding has a deterministic gradient.
        position = functional.embedding(ahead + len(self.places) - 1, self.horizons)
        position = position + functional.embedding(prefix[:, None], self.places)
        memory = self.memory(tokens).unflatten(-1, (len(self.blocks), 2, self.heads, -1)).permute(2, 3, 0, 4, 1, 5)
        inputs = shared[:, None] + position.to(shared.dtype) + self.committed(committed)
        return Observation(inputs, memory, anchor[:, None])

    def forward(self, noisy: Tensor, modulation: Sequence[Tensor], observation: Observation) -> Tensor:
        """`noisy` is scaled by its flow time and zero in the prefix. Each signal is [batch, chunk, width]."""
        *signals, input_shift, shift, scale = modulation
        hidden = observation.inputs + self.noisy(noisy) + input_shift
        for index, (block, memory) in enumerate(zip(self.blocks, observation.memory, strict=True)):
            if observation.recalled:
                hidden = hidden + observation.recalled[index]
            hidden = block(hidden, signals[index * SIGNALS_PER_BLOCK :][:SIGNALS_PER_BLOCK], memory)
        clean: Tensor = observation.anchor + self.head(_modulate(hidden, shift, scale))
        return clean
