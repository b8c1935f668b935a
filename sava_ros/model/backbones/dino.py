"""DINOv2 and DINOv3."""

from typing import Any

import torch
from torch import Tensor

from sava_ros.model.backbones.frozen import FrozenNetwork
from sava_ros.model.card import Architecture


class Dino(FrozenNetwork):
    """Each view's CLS token."""

    mean, spread = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)

    def __init__(self, name: str, config: Any, architecture: Architecture, views: int) -> None:
        super().__init__(name, config, architecture.frame_size or architecture.image_size, views)
        self.tokens, self.width = views, config.hidden_size

    def _vision_layers(self, network: Any) -> Any:
        return next(module for module in network.modules() if isinstance(module, torch.nn.ModuleList))

    def _tokens(self, network: Any, pixels: Tensor, instruction: str) -> Tensor:
        hidden: Tensor = network(pixel_values=pixels.flatten(0, 1)).last_hidden_state
        return hidden[:, 0].reshape(len(pixels), -1, self.width)
