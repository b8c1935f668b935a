"""The backbones that are trained from nothing."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from sava_ros.errors import ModelError
from sava_ros.model.backbones.backbone import Backbone
from sava_ros.model.card import Card


class _Convolution(nn.Module):
    """Keeps its kernel as a matrix: that is channels-last in memory, and what Muon optimises."""

    def __init__(self, inputs: int, outputs: int, kernel: int, stride: int) -> None:
        super().__init__()
        self.shape, self.stride = (outputs, kernel, kernel, inputs), stride
        self.weight = nn.Parameter(nn.init.kaiming_normal_(torch.empty(outputs, kernel * kernel * inputs)))
        self.bias = nn.Parameter(torch.zeros(outputs))

    def forward(self, pixels: Tensor) -> Tensor:
        kernel = self.weight.view(self.shape).permute(0, 3, 1, 2)
        return functional.conv2d(pixels, kernel, self.bias, self.stride, padding=1).relu_()


class _Tower(nn.Module):
    def __init__(self, image_size: int, width: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(_Convolution(3, 32, 6, 4), _Convolution(32, 64, 3, 2), _Convolution(64, 96, 3, 2))
        self.project = nn.Linear(96 * (image_size // 16) ** 2, width)

    def patches(self, view: Tensor) -> Tensor:
        pixels = view.to(self.project.weight.dtype).mul_(1 / 64).sub_(2).permute(0, 3, 1, 2)
        patches: Tensor = self.layers(pixels).permute(0, 2, 3, 1).flatten(1, 2)
        return patches

    def forward(self, view: Tensor) -> Tensor:
        token: Tensor = self.project(self.patches(view).flatten(1))
        return token


class CompactBackbone(Backbone):
    """A small CNN for each camera. It serves one task, so it has no use for the instruction."""

    width = 192

    def __init__(self, card: Card) -> None:
        super().__init__()
        views, size = len(card.robot.cameras), card.architecture.image_size
        if size % 16:
            raise ModelError(f"the compact backbone needs an image_size that is a multiple of 16, not {size}")
        self.towers = nn.ModuleList(_Tower(size, self.width) for _ in range(views))
        hidden = 2 * self.width
        self.fuse = nn.Sequential(nn.Linear(views * self.width, hidden), nn.SiLU(), nn.Linear(hidden, self.width))

    def forward(self, frames: Tensor) -> Tensor:
        tokens = [tower(frames[:, view]) for view, tower in enumerate(self.towers)]
        return torch.stack([*tokens, self.fuse(torch.cat(tokens, dim=-1))], dim=1)


class PatchBackbone(CompactBackbone):
    """For an ablation: every patch of every view, and no summary."""

    def __init__(self, card: Card) -> None:
        super().__init__(card)
        self.width, self.token_count = 96, len(self.towers) * (card.architecture.image_size // 16) ** 2

    def forward(self, frames: Tensor) -> Tensor:
        towers = (tower for tower in self.towers if isinstance(tower, _Tower))
        return torch.cat([tower.patches(frames[:, view]) for view, tower in enumerate(towers)], dim=1)
