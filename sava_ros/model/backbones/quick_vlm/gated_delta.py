"""Qwen3.5's linear attention (arXiv:2412.06464), with the whole sequence as one chunk."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from sava_ros.model.backbones.quick_vlm.parts import Rotary, joined

Past = tuple[Tensor, Tensor]  # what a layer keeps of the instruction


def _unit(vectors: Tensor) -> Tensor:
    return vectors * (vectors.square().sum(-1, keepdim=True) + 1e-6).rsqrt()


class GatedDelta(nn.Module):
    """Its past is the convolution's last inputs, and each head's [key width, value width] state."""

    def __init__(self, stock: Any) -> None:
        super().__init__()
        self.stock = stock
        self.project = joined(stock.in_proj_qkv, stock.in_proj_z, stock.in_proj_b, stock.in_proj_a)

    def blank(self) -> Past:
        stock, weight = self.stock, self.project.weight
        state = weight.new_zeros(stock.num_v_heads, stock.head_k_dim, stock.head_v_dim, dtype=torch.float32)
        return weight.new_zeros(stock.conv_kernel_size - 1, stock.conv_dim), state

    def forward(self, hidden: Tensor, rotary: Rotary, visible: Tensor, past: Past, keep: bool) -> tuple[Tensor, Past]:
        stock, (tail, state), count = self.stock, past, len(hidden)
        heads = stock.num_v_heads
        inputs, gate, rate, fading = self.project(hidden).split([stock.conv_dim, stock.value_dim, heads, heads], -1)
        inputs, taps = torch.cat([tail, inputs]), stock.conv1d.weight[:, 0].T.float()
        mixed = functional.silu(sum(inputs[lag : lag + count] * tap for lag, tap in enumerate(taps)))  # type: ignore[arg-type]
        both = _unit(mixed[:, : 2 * stock.key_dim].unflatten(1, (2, -1, stock.head_k_dim))).permute(1, 2, 0, 3)
        queries, keys = both.repeat_interleave(heads // stock.num_k_heads, dim=1)
        values = mixed[:, 2 * stock.key_dim :].unflatten(1, (heads, -1)).transpose(0, 1)

        rate = rate.float().sigmoid().T[..., None]
        age = (stock.A_log.float().exp() * functional.softplus(fading.float() + stock.dt_bias)).cumsum(0).T[..., None]
        left, between = (-age).exp(), (age.mT - age).clamp(max=0).exp().tril()
        # What each token writes depends on all that was written before it: a triangular system.
        overlap, wanted = rate * between * (keys @ keys.mT), rate * (values - left * (keys @ state))
        written = torch.linalg.solve_triangular(overlap, wanted, upper=False, unitriangular=True)
        read = (left * (queries @ state) + (between * (queries @ keys.mT)) @ written) * stock.head_k_dim**-0.5
        if keep:
            past = inputs[count:], left[:, -1:] * state + (keys.mT * between[:, -1:]) @ written
        gated = stock.norm(read.transpose(0, 1).type_as(hidden), gate.unflatten(1, (heads, -1)))
        return stock.out_proj(gated.flatten(1)), past
