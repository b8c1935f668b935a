"""The frame backbone's tokens, each computed once. They can be computed before a trial is over."""

import numpy as np
import torch
from torch import Tensor

from sava_ros.model.devices import to_tensor
from sava_ros.model.model import Model


class FrameTokens:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._known: dict[int, Tensor] = {}

    @torch.inference_mode()
    def __call__(self, frames: np.ndarray) -> Tensor:
        keys = [hash(frame.tobytes()) for frame in frames]
        if new := {key: number for number, key in enumerate(keys) if key not in self._known}:
            tokens = self._model.encoder.backbone.see(to_tensor(frames[list(new.values())], self._model.device))
            self._known.update(zip(new, tokens, strict=True))
        return torch.stack([self._known[key] for key in keys])
