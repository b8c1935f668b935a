"""Frames and a reading in, a chunk of joint targets out."""

import numpy as np
import torch

from sava_ros.errors import ModelError
from sava_ros.model import flow
from sava_ros.model.model import Model


class Policy:
    def __init__(self, model: Model, base: bool = False, seed: int = 0) -> None:
        self._model, self._dit = model, model.base if base else model.adapted
        self.architecture = model.card.architecture
        self._noise = torch.Generator().manual_seed(seed)
        self.set_token(np.zeros(self.architecture.width))

    @torch.inference_mode()
    def set_token(self, token: np.ndarray) -> None:
        """The token's whole cost is paid here, once."""
        if token.shape != (self.architecture.width,) or not np.isfinite(token).all():
            raise ModelError(f"a token must be {self.architecture.width} finite numbers")
        self._table = flow.modulation_table(self._dit, torch.tensor(token).float(), self.architecture)

    @torch.inference_mode()
    def plan(self, views: np.ndarray, reading: np.ndarray, committed: np.ndarray) -> np.ndarray:
        """[chunk, joints], beginning with the `committed` actions."""
        units, state = self._model.normalizer, torch.from_numpy(reading).float()[None]
        chunk = torch.zeros(1, self.architecture.chunk, len(reading))
        chunk[:, : len(committed)] = units.actions(torch.from_numpy(committed).float(), state)
        prefix = torch.tensor([len(committed)])
        tokens = self._model.backbone(torch.from_numpy(views)[None])
        observation = self._dit.observe(tokens, units.state(state), chunk, prefix)
        noise = torch.randn(chunk.shape, generator=self._noise)
        actions = flow.sample(self._dit, observation, self._table[len(committed)], chunk, prefix, noise)
        return units.absolute_actions(actions, state)[0].double().numpy()
