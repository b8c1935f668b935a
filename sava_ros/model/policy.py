"""Frames and a reading in, a chunk of joint targets out."""

import numpy as np
import torch
from torch import Tensor

from sava_ros.errors import ModelError
from sava_ros.model import flow
from sava_ros.model.card_file import require_instruction
from sava_ros.model.devices import to_tensor
from sava_ros.model.model import Model


class Policy:
    def __init__(self, model: Model, base: bool = False, seed: int = 0, instruction: str = "") -> None:
        require_instruction(model.card, instruction)
        self._instruction, self._device = instruction or model.card.instruction, model.device
        self._model, self._dit = model, model.base if base else model.adapted
        self.architecture = model.card.architecture
        self._noise = torch.Generator().manual_seed(seed)
        self.set_token(np.zeros(self.architecture.width))

    @torch.inference_mode()
    def set_token(self, token: np.ndarray) -> None:
        """The token's whole cost is paid here, once."""
        if token.shape != (self.architecture.width,) or not np.isfinite(token).all():
            raise ModelError(f"a token must be {self.architecture.width} finite numbers")
        self._table = flow.modulation_table(self._dit, to_tensor(np.array(token), self._device), self.architecture)

    @torch.inference_mode()
    def plan(self, views: np.ndarray, reading: np.ndarray, committed: np.ndarray) -> np.ndarray:
        """[chunk, joints], beginning with the `committed` actions."""
        tokens = self._model.backbone.see(to_tensor(views[None], self._device), self._instruction)
        return self.plan_from(tokens, reading, committed)

    @torch.inference_mode()
    def plan_from(self, tokens: Tensor, reading: np.ndarray, committed: np.ndarray) -> np.ndarray:
        units, state = self._model.normalizer, to_tensor(reading[None], self._device)
        chunk = state.new_zeros(1, self.architecture.chunk, len(reading))
        chunk[:, : len(committed)] = units.actions(to_tensor(committed, self._device), state)
        prefix = torch.tensor([len(committed)], device=self._device)
        observation = self._dit.observe(tokens, units.state(state), chunk, prefix)
        noise = torch.randn(chunk.shape, generator=self._noise).to(self._device)
        actions = flow.sample(self._dit, observation, self._table[len(committed)], chunk, prefix, noise)
        return units.absolute_actions(actions, state)[0].cpu().double().numpy()
