"""Matrices laid out once for a CPU's bfloat16 kernels, which would otherwise do so at every product."""

from collections.abc import Iterable

import torch
from torch import Tensor, nn

USUAL_ROWS = 256


class PackedLinear(nn.Module):
    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self._weight, self._bias = torch.ops.mkldnn._reorder_linear_weight(layer.weight, USUAL_ROWS), layer.bias

    def forward(self, inputs: Tensor) -> Tensor:
        return torch.ops.mkldnn._linear_pointwise(inputs.bfloat16(), self._weight, self._bias, "none", [], "")


def pack_matrices(parents: Iterable[nn.Module]) -> None:
    """Their own layers, and not those of their parts. They can no longer be trained or saved."""
    for parent in list(parents):
        for name, layer in parent.named_children():
            if isinstance(layer, nn.Linear) and layer.weight.is_cpu and layer.weight.dtype == torch.bfloat16:
                parent.add_module(name, PackedLinear(layer))
