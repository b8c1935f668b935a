"""What the vision tower and the language layers share."""

from typing import NamedTuple

import torch
from torch import Tensor, nn


class Rotary(NamedTuple):
    """Both are [tokens, width]. A head's remaining channels are not turned."""

    cos: Tensor
    sin: Tensor

    def turn(self, heads: Tensor) -> Tensor:
        turned, rest = heads.float().tensor_split([self.cos.shape[-1]], dim=-1)
        first, second = turned.chunk(2, dim=-1)
        return torch.cat([turned * self.cos + torch.cat([-second, first], dim=-1) * self.sin, rest], -1).type_as(heads)


def joined(*parts: nn.Linear) -> nn.Linear:
    """One product in place of several. The parts become views of it, so no weight is held twice."""
    sizes = [part.out_features for part in parts]
    whole = nn.Linear(parts[0].in_features, sum(sizes), parts[0].bias is not None, device="meta")
    for name, _ in list(whole.named_parameters()):
        values = torch.cat([part.get_parameter(name) for part in parts])
        setattr(whole, name, nn.Parameter(values, requires_grad=False))
        for part, rows in zip(parts, values.split(sizes), strict=True):
            part.get_parameter(name).data = rows
    return whole
