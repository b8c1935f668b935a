"""A frozen network, and the small trained layer that makes its features fit for regression."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from sava_ros.errors import ModelError
from sava_ros.model.backbones.backbone import Backbone
from sava_ros.model.backbones.frozen import FrozenNetwork
from sava_ros.model.encoder.trial_transformer import mlp

SUMMARY_INPUTS, LEAST_RANK = 2048, 16
OUTLIER = 8.0


class PretrainedBackbone(Backbone):
    mean: Tensor
    spread: Tensor
    fingerprint: Tensor

    def __init__(self, frozen: FrozenNetwork) -> None:
        super().__init__()
        self.frozen, self.width, self.cache_key = frozen, frozen.width, frozen.key
        count, width, rank = frozen.count, frozen.width, max(LEAST_RANK, SUMMARY_INPUTS // frozen.count)
        self.register_buffer("mean", torch.zeros(count, width))
        self.register_buffer("spread", torch.ones(count, width))
        self.register_buffer("fingerprint", torch.zeros(24))
        self.places = nn.Parameter(torch.randn(frozen.tokens, width) * 0.3)
        self.token_count = len(self.places) + 1
        # Each place has its own projection. Attention alone is slow to learn where a token came from.
        self.project = nn.Parameter(torch.randn(count * rank, width) / width**0.5)
        self.direct, self.refine = nn.Linear(count * rank, width), mlp(count * rank, width, width)
        self._verified = False

    def prepare(self, frames: Tensor, instruction: str) -> Tensor:
        return self._checked(frames.device)(frames, instruction)

    def quickened(self, example: Tensor) -> Callable[[Tensor, str], Tensor]:
        return self._checked(example.device).quickened(example)

    def _checked(self, device: torch.device) -> FrozenNetwork:
        if not self._verified and self.fingerprint.any():
            if not torch.allclose(self.frozen.fingerprint(device), self.fingerprint, rtol=0.02, atol=1e-6):
                raise ModelError(f"{self.frozen.name} does not have the weights that this model was trained with")
            self._verified = True
        return self.frozen

    def calibrate(self, prepared: Tensor) -> None:
        self.mean[:], self.spread[:] = prepared.mean(0), prepared.std(0, correction=0)
        self.spread.clamp_(min=0.05 * self.spread.mean().item() + 1e-4)
        self.fingerprint[:] = self.frozen.fingerprint(prepared.device)

    def forward(self, prepared: Tensor) -> Tensor:
        features = ((prepared - self.mean) / self.spread).clamp_(-OUTLIER, OUTLIER)
        projected = features.transpose(0, 1) @ self.project.unflatten(0, (len(self.mean), -1)).transpose(1, 2)
        joined = projected.transpose(0, 1).flatten(1)
        summary = self.direct(joined) + self.refine(joined)
        return torch.cat([features[:, : self.frozen.tokens] + self.places, summary[:, None]], dim=1)
