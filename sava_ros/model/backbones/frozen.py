"""Pretrained networks from transformers, by hub name or folder. None is trained, or saved with a model."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

import torch
import transformers
from torch import Tensor
from torch.nn import functional

from sava_ros.errors import ModelError
from sava_ros.model.devices import has_bfloat16

PATCH_GRID = 4
EARLY = 0.25  # of a vision tower's depth


def from_pretrained(loader: Any, name: str, **options: Any) -> Any:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        return loader.from_pretrained(str(Path(name).expanduser()), trust_remote_code=False, **options)
    except (OSError, ValueError) as error:
        reason = str(error).partition("\n")[0]
        raise ModelError(f"no backbone {name!r}: it is not `compact`, a folder or a hub model ({reason})") from error


@cache
def _network(name: str, device: torch.device, text_layers: int) -> Any:
    dtype = torch.bfloat16 if has_bfloat16(device) else torch.float32
    config = from_pretrained(transformers.AutoConfig, name)
    if text := text_layers and config.text_config:
        text.num_hidden_layers = text_layers
        if getattr(text, "layer_types", None):
            text.layer_types = text.layer_types[:text_layers]
    network = from_pretrained(transformers.AutoModel, name, config=config, dtype=dtype, use_safetensors=True)
    return network.to(device).eval().requires_grad_(False)


class FrozenNetwork(ABC):
    """Maps uint8 RGB frames [batch, views, size, size, 3] to features [batch, count, width].

    Its tokens come first. They say what is in view, but have lost where, so a coarse grid of
    the patches from early in its vision tower follows, folded into rows of the same width.
    """

    mean: ClassVar[tuple[float, ...]] = (0.5, 0.5, 0.5)
    spread: ClassVar[tuple[float, ...]] = (0.5, 0.5, 0.5)
    tokens: int
    width: int

    def __init__(self, name: str, vision: Any, size: int, views: int, text_layers: int = 0) -> None:
        self.name, self._text_layers, self._side = name, text_layers, size // vision.patch_size
        self._size, self._grid_values = self._side * vision.patch_size, views * PATCH_GRID**2 * vision.hidden_size
        self.key = f"{name} {self._size} {text_layers} {EARLY}"

    @property
    def count(self) -> int:
        return self.tokens + math.ceil(self._grid_values / self.width)

    def network(self, device: torch.device) -> Any:
        """Loaded on first use, so that each node holds only the one that it runs."""
        return _network(self.name, device, self._text_layers)

    def fingerprint(self, device: torch.device) -> Tensor:
        matrices = [weight for weight in self.network(device).parameters() if weight.ndim == 2]
        return torch.cat(
            [weight[0, :8].float() for weight in (matrices[0], matrices[len(matrices) // 2], matrices[-1])]
        )

    @torch.no_grad()
    def __call__(self, frames: Tensor, instruction: str) -> Tensor:
        network = self.network(frames.device)
        layers, early = self._vision_layers(network), []
        with layers[self._early(layers)].register_forward_hook(lambda *call: early.append(call[2])):
            tokens = self._tokens(network, self._pixels(frames, network.dtype), instruction)
        return self._with_grid(tokens, early[0])

    def quickened(self, example: Tensor) -> Callable[[Tensor, str], Tensor]:
        """The same features of one moment's frames, as quickly as the device can."""
        return self

    @staticmethod
    def _early(layers: torch.nn.ModuleList) -> int:
        return math.ceil(EARLY * len(layers)) - 1

    def _pixels(self, frames: Tensor, dtype: torch.dtype) -> Tensor:
        pixels = frames.flatten(0, 1).permute(0, 3, 1, 2) / 255
        if pixels.shape[-1] != self._size:
            pixels = functional.interpolate(pixels, self._size, mode="bilinear", antialias=True)
        colours = [(pixels[:, colour] - self.mean[colour]) / self.spread[colour] for colour in range(3)]
        return torch.stack(colours, dim=1).to(dtype).unflatten(0, frames.shape[:2])

    def _with_grid(self, tokens: Tensor, early: Tensor) -> Tensor:
        grid = functional.adaptive_avg_pool2d(self._as_images(early).float(), PATCH_GRID).permute(0, 2, 3, 1)
        rows = functional.pad(grid.reshape(len(tokens), -1), (0, -self._grid_values % self.width))
        return torch.cat([tokens.float(), rows.unflatten(1, (-1, self.width))], dim=1)

    def _as_images(self, patches: Tensor) -> Tensor:
        """A vision layer's output as [images, channels, side, side]."""
        images: Tensor = patches[:, -(self._side**2) :].mT.unflatten(2, (self._side, self._side))
        return images

    @abstractmethod
    def _vision_layers(self, network: Any) -> Any: ...

    @abstractmethod
    def _tokens(self, network: Any, pixels: Tensor, instruction: str) -> Tensor: ...
