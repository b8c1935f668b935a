"""The `memory` baseline, after Gated Memory Policy (arXiv:2604.18933): gated cross-attention to the recent past."""

import numpy as np
import torch
from torch import Tensor, nn

from sava_ros.model.card import Architecture, Card
from sava_ros.model.dit import DiT, Observation
from sava_ros.model.encoder.intervals import Intervals
from sava_ros.model.encoder.summary import ContextEncoder

WINDOW = 40  # intervals, which is eight seconds


class WindowEncoder(ContextEncoder):
    """One token for each of a trial's last intervals, flattened. Zeros pad a short trial at the front."""

    def __init__(self, card: Card) -> None:
        super().__init__(card)
        self.head = nn.Linear((self.views + 2) * card.architecture.encoder_width, card.architecture.width)

    def forward(self, trial: Intervals) -> Tensor:
        tokens = self.head(self.trunk(self.embed(trial), trial.times, trial.valid)[0].flatten(2))
        wanted = trial.valid.sum(1, keepdim=True) + torch.arange(-WINDOW, 0, device=tokens.device)
        window: Tensor = tokens.take_along_dim(wanted.clamp(min=0)[..., None], 1) * (wanted >= 0)[..., None]
        return window.flatten(1)


def sliding_windows(trials: np.ndarray) -> np.ndarray:
    """The empty window, then the window after each of these encoded trials has pushed older intervals out."""
    windows = [np.zeros(trials.shape[1])]
    for trial in trials:
        filled = trial.reshape(WINDOW, -1).any(1)
        windows.append(np.append(windows[-1], trial.reshape(WINDOW, -1)[filled])[-len(trial) :])
    return np.array(windows)


class RecallingDiT(DiT):
    """Its token is a window. It starts as the base policy does, with nothing let through."""

    def __init__(self, architecture: Architecture, joints: int, observation_width: int) -> None:
        super().__init__(architecture, joints, observation_width)
        self.token_width, width = WINDOW * self.width, self.width
        self.ages = nn.Parameter(torch.randn(WINDOW, width) * 0.1)
        self.recall = nn.MultiheadAttention(width, self.heads, batch_first=True)
        self.gates, self.to_blocks = nn.Linear(width, len(self.blocks)), nn.Linear(width, len(self.blocks) * width)
        for parameter in self.to_blocks.parameters():
            nn.init.zeros_(parameter)

    def modulation(self, times: Tensor, token: Tensor) -> Tensor:
        return super().modulation(times, torch.zeros_like(token[..., : self.width]))

    def observe(self, tokens: Tensor, state: Tensor, chunk: Tensor, prefix: Tensor, token: Tensor) -> Observation:
        observation, window = super().observe(tokens, state, chunk, prefix, token), token.view(-1, WINDOW, self.width)
        found, _ = self.recall(observation.inputs, window + self.ages, window, need_weights=False)
        by_block = self.to_blocks(found).unflatten(-1, (len(self.blocks), self.width))
        return observation._replace(recalled=(by_block * self.gates(observation.inputs).sigmoid()[..., None]).unbind(2))
