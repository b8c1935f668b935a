"""A vision tower's block, as SigLIP and Qwen both have it."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from sava_ros.model.backbones.quick_vlm.parts import Rotary

SCORES_IN_CACHE = 1 << 20


def _attend(queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
    if not queries.is_cpu:
        return functional.scaled_dot_product_attention(queries, keys, values)
    # A few heads at a time take half as long as torch's own kernel.
    together, scaled = max(1, SCORES_IN_CACHE // keys.shape[2] ** 2), queries * keys.shape[-1] ** -0.5
    groups = zip(*(part.flatten(0, 1).split(together) for part in (scaled, keys, values)), strict=True)
    return torch.cat([(query @ key.mT).softmax(-1) @ value for query, key, value in groups]).view(queries.shape)


def _gelu(hidden: Tensor) -> Tensor:
    """On a CPU the exact form is six times as fast, and differs by less than bfloat16 rounds."""
    return functional.gelu(hidden, approximate="none" if hidden.is_cpu and hidden.itemsize == 2 else "tanh")


class VisionBlock(nn.Module):
    def __init__(self, heads: int, *layers: nn.Module) -> None:
        super().__init__()
        self.heads = heads
        self.norm, self.qkv, self.mix, self.mlp_norm, self.up, self.down = layers

    def forward(self, hidden: Tensor, rotary: Rotary | None) -> Tensor:
        """[views, patches, width]"""
        qkv = self.qkv(self.norm(hidden)).unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        queries, keys = rotary.turn(qkv[:2]) if rotary else qkv[:2]
        hidden = hidden + self.mix(_attend(queries, keys, qkv[2]).transpose(1, 2).flatten(2))
        result: Tensor = hidden + self.down(_gelu(self.up(self.mlp_norm(hidden))))
        return result
