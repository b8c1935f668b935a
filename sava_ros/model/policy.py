"""Frames and a reading in, a chunk of joint targets out."""

import numpy as np
import torch
from torch import Tensor, nn

from sava_ros.errors import ModelError
from sava_ros.model import flow
from sava_ros.model.card_file import require_instruction
from sava_ros.model.devices import to_tensor
from sava_ros.model.dit import DiT
from sava_ros.model.model import Model
from sava_ros.model.runtimes import eager_runtime, quickest_runtime


class ChunkNetwork(nn.Module):
    """All the trained arithmetic of one chunk. The token and the prefix's length are inputs, so neither rebuilds it."""

    def __init__(self, model: Model, dit: DiT) -> None:
        super().__init__()
        self.units, self.backbone, self.dit = model.normalizer, model.backbone, dit

    def forward(
        self,
        prepared: Tensor,
        state: Tensor,
        committed: Tensor,
        prefix: Tensor,
        noise: Tensor,
        table: Tensor,
        token: Tensor,
    ) -> Tensor:
        chunk = self.units.actions(committed, state)
        observation = self.dit.observe(self.backbone(prepared), self.units.state(state), chunk, prefix, token)
        return self.units.absolute_actions(flow.sample(self.dit, observation, table, chunk, prefix, noise), state)


class Policy:
    """Takes a second or so to make. Keep it from trial to trial. `eager` is plain torch, to compare with."""

    def __init__(self, model: Model, base: bool = False, instruction: str = "", eager: bool = False) -> None:
        self._card, self._device, self._dit = model.card, model.device, model.base if base else model.adapted
        self.architecture, self._noise = model.card.architecture, torch.Generator()
        self.set_token(np.zeros(self._dit.token_width))
        size, robot = self.architecture.image_size, model.card.robot
        self._blank = torch.zeros(1, len(robot.cameras), size, size, 3, dtype=torch.uint8, device=self._device)
        self._prepare = model.backbone.prepare if eager else model.backbone.quickened(self._blank)
        self.set_instruction(instruction)
        network, pose = ChunkNetwork(model, self._dit), np.zeros(len(robot.joints))
        example = self._inputs(self._prepare(self._blank, self._instruction), pose, pose[None])
        self._run = eager_runtime(network) if eager else quickest_runtime(network, example, repeated="dit")
        self.seed(0)

    def seed(self, seed: int) -> None:
        self._noise.manual_seed(seed)

    def set_instruction(self, instruction: str) -> None:
        """Empty for the model's own. It is read here, once."""
        require_instruction(self._card, instruction)
        self._prepare(self._blank, instruction or self._card.instruction)
        self._instruction = instruction or self._card.instruction

    @torch.no_grad()
    def set_token(self, token: np.ndarray) -> None:
        """The token's whole cost is paid here, once."""
        if token.shape != (self._dit.token_width,) or not np.isfinite(token).all():
            raise ModelError(f"a token must be {self._dit.token_width} finite numbers")
        vector = to_tensor(np.array(token), self._device)
        self._condition = flow.modulation_table(self._dit, vector, self.architecture), vector

    def plan(self, views: np.ndarray, reading: np.ndarray, committed: np.ndarray) -> np.ndarray:
        """[chunk, joints], beginning with the `committed` actions."""
        return self.plan_from(
            self._prepare(to_tensor(views[None], self._device), self._instruction), reading, committed
        )

    def plan_from(self, prepared: Tensor, reading: np.ndarray, committed: np.ndarray) -> np.ndarray:
        return self._run(self._inputs(prepared, reading, committed))[0].cpu().numpy().astype(float)

    def _inputs(self, prepared: Tensor, reading: np.ndarray, committed: np.ndarray) -> list[Tensor]:
        padded = np.zeros((1, self.architecture.chunk, len(reading)), np.float32)
        padded[0, : len(committed)] = committed
        arrays = (to_tensor(array, self._device) for array in (reading[None], padded, np.array([len(committed)])))
        return [prepared, *arrays, torch.randn(padded.shape, generator=self._noise).to(self._device), *self._condition]
