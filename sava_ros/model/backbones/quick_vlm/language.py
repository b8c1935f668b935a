"""A language layer, as Llama and Qwen3.5 have it, that goes on from an instruction it has already read."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from sava_ros.model.backbones.quick_vlm.gated_delta import GatedDelta, Past
from sava_ros.model.backbones.quick_vlm.parts import Rotary, joined

MAX_INSTRUCTION_TOKENS = 256


class Attention(nn.Module):
    """Its past is a window of keys and one of values, with the instruction at their end."""

    def __init__(self, stock: Any) -> None:
        super().__init__()
        self.stock, self.project = stock, joined(stock.q_proj, stock.k_proj, stock.v_proj)
        self.is_gated, self.key_heads = hasattr(stock, "q_norm"), stock.k_proj.out_features // stock.head_dim

    def blank(self) -> Past:
        window = self.project.weight.new_zeros(self.key_heads, MAX_INSTRUCTION_TOKENS, self.stock.head_dim)
        return window, window.clone()

    def forward(self, hidden: Tensor, rotary: Rotary, visible: Tensor, past: Past, keep: bool) -> tuple[Tensor, Past]:
        stock, heads = self.stock, self.project(hidden).unflatten(1, (-1, self.stock.head_dim)).transpose(0, 1)
        queries, keys, values = heads.tensor_split([-2 * self.key_heads, -self.key_heads])
        if self.is_gated:
            queries, keys, gate = stock.q_norm(queries[::2]), stock.k_norm(keys), queries[1::2]
        keys, values = torch.cat([past[0], rotary.turn(keys)], dim=1), torch.cat([past[1], values], dim=1)
        if keep:
            past = keys[:, len(hidden) :], values[:, len(hidden) :]
        keys, values = (part.repeat_interleave(stock.num_key_value_groups, dim=0)[None] for part in (keys, values))
        attended = functional.scaled_dot_product_attention(rotary.turn(queries)[None], keys, values, visible)[0]
        if self.is_gated:
            attended = attended * gate.sigmoid()
        return stock.o_proj(attended.transpose(0, 1).flatten(1)), past


class LanguageLayer(nn.Module):
    def __init__(self, stock: Any) -> None:
        super().__init__()
        self.mixer = GatedDelta(stock.linear_attn) if hasattr(stock, "linear_attn") else Attention(stock.self_attn)
        self.norm, self.mlp_norm = stock.input_layernorm, stock.post_attention_layernorm
        self.up, self.down = joined(stock.mlp.gate_proj, stock.mlp.up_proj), stock.mlp.down_proj

    def forward(self, hidden: Tensor, rotary: Rotary, visible: Tensor, past: Past, keep: bool) -> tuple[Tensor, Past]:
        """`hidden` is [tokens, width]. The past comes back with these tokens in it if `keep`, else as it was."""
        mixed, past = self.mixer(self.norm(hidden), rotary, visible, past, keep)
        hidden = hidden + mixed
        gate, update = self.up(self.mlp_norm(hidden)).chunk(2, dim=-1)
        return hidden + self.down(functional.silu(gate) * update), past
