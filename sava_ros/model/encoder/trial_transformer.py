"""The paper's context encoder (Eq. 6): typed tokens, two RoPE blocks and a pooling query."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from sava_ros.data.trial import STEPS_PER_FRAME

BLOCKS = 2
ROPE_BASE = 200.0


def rotate(vectors: Tensor, positions: Tensor) -> Tensor:
    """Rotary position encoding of [..., tokens, width] at positions [..., tokens]."""
    half = vectors.shape[-1] // 2
    angles = positions[..., None] * ROPE_BASE ** -(torch.arange(half, device=vectors.device) / half)
    first, second = vectors[..., :half], vectors[..., half:]
    cos, sin = angles.cos(), angles.sin()
    return torch.cat([first * cos - second * sin, first * sin + second * cos], dim=-1)


def mlp(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.SiLU(), nn.Linear(hidden, outputs))


class RotaryBlock(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.qkv = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
        self.mix = nn.Linear(width, width)
        self.feed = nn.Sequential(nn.LayerNorm(width), mlp(width, 2 * width, width))

    def forward(self, hidden: Tensor, positions: Tensor, valid: Tensor) -> Tensor:
        qkv = self.qkv(hidden).unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        queries, keys = rotate(qkv[:2], positions[:, None])
        attended = functional.scaled_dot_product_attention(queries, keys, qkv[2], valid[:, None, None])
        hidden = hidden + self.mix(attended.transpose(1, 2).flatten(2))
        result: Tensor = hidden + self.feed(hidden)
        return result


class TrialTransformer(nn.Module):
    def __init__(self, width: int, heads: int, views: int, view_width: int, joints: int) -> None:
        super().__init__()
        self.view = nn.Sequential(nn.LayerNorm(view_width), nn.Linear(view_width, width))
        self.segment = mlp(STEPS_PER_FRAME * joints, 2 * width, width)
        self.types = nn.Parameter(torch.randn(views + 2, width) * 0.2)
        self.blocks = nn.ModuleList(RotaryBlock(width, heads) for _ in range(BLOCKS))
        self.norm = nn.LayerNorm(width)
        self.query = nn.Parameter(torch.randn(1, 1, width) * 0.2)
        self.pool = nn.MultiheadAttention(width, heads, batch_first=True)

    def embed(self, views: Tensor, states: Tensor, actions: Tensor) -> Tensor:
        """[batch, intervals, views + 2, width], from one frame and one segment of steps an interval."""
        segments = self.segment(torch.stack([states.flatten(2), actions.flatten(2)], dim=2))
        return torch.cat([self.view(views), segments], dim=2) + self.types

    def forward(self, tokens: Tensor, times: Tensor, valid: Tensor) -> tuple[Tensor, Tensor]:
        """The fused tokens, and their pooled summary. An interval's tokens share one position."""
        kinds = tokens.shape[2]
        positions, valid = times.repeat_interleave(kinds, 1), valid.repeat_interleave(kinds, 1)
        hidden = tokens.flatten(1, 2)
        for block in self.blocks:
            hidden = block(hidden, positions, valid)
        hidden = self.norm(hidden)
        pooled, _ = self.pool(self.query.expand(len(hidden), -1, -1), hidden, hidden, ~valid, need_weights=False)
        return hidden.view_as(tokens), pooled[:, 0]
