"""Reads the true joint positions from a frame's tokens, with a variance."""

import torch
from torch import Tensor, nn

from sava_ros.model.encoder.trial_transformer import mlp

HIDDEN = 256


class PoseHead(nn.Module):
    def __init__(self, inputs: int, joints: int) -> None:
        super().__init__()
        self.direct = nn.Linear(inputs, joints)
        nn.init.zeros_(self.direct.weight)
        self.refine = mlp(inputs, HIDDEN, 2 * joints)

    def forward(self, tokens: Tensor) -> tuple[Tensor, Tensor]:
        """The normalised state and the log of its standard deviation."""
        # bfloat16 would round an angle to a tenth of a degree.
        with torch.autocast(tokens.device.type, enabled=False):
            features = tokens.flatten(-2).float()
            correction, spread = self.refine(features).chunk(2, dim=-1)
            return 0.2 * (self.direct(features) + correction), (spread - 2).clamp(-8, 2)


def pose_loss(seen: Tensor, log_spread: Tensor, true: Tensor) -> Tensor:
    """L1 on the pose, so that hard frames keep teaching, and a Gaussian likelihood on the spread."""
    error = seen - true
    likelihood = log_spread + 0.5 * (error.detach() / log_spread.exp()).square().clamp(max=50)
    return error.abs().mean() + 0.005 * likelihood.mean()
