"""Joint values to and from the units that the networks work in."""

import torch
from torch import Tensor, nn

from sava_ros.model.card import Card


class Normalizer(nn.Module):
    state_mean: Tensor
    state_scale: Tensor
    action_scale: Tensor
    shift_scale: Tensor
    standing_offset: Tensor

    def __init__(self, card: Card) -> None:
        super().__init__()
        vectors = {**card.statistics.model_dump(exclude={"start"}), "shift_scale": card.robot.vector("max_shift")}
        vectors["standing_offset"] = card.statistics.standing_offset or 0.0
        for name, values in vectors.items():
            # The card holds them at full precision.
            self.register_buffer(name, torch.tensor(values, dtype=torch.float32), persistent=False)

    @property
    def cause_scale(self) -> Tensor:
        return self.shift_scale.repeat(2)

    def state(self, states: Tensor) -> Tensor:
        return (states - self.state_mean) / self.state_scale

    def actions(self, chunk: Tensor, state: Tensor) -> Tensor:
        return (chunk - state[..., None, :]) / self.action_scale

    def absolute_actions(self, chunk: Tensor, state: Tensor) -> Tensor:
        return chunk * self.action_scale + state[..., None, :]
