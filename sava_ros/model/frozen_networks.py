"""Pretrained networks from transformers, by hub name or folder. None is trained, or saved with a model."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, ClassVar

import torch
import transformers
from torch import Tensor
from torch.nn import functional

from sava_ros.errors import ModelError
from sava_ros.model.card import Architecture
from sava_ros.model.devices import has_bfloat16
from sava_ros.model.quick_vlm.language import MAX_INSTRUCTION_TOKENS
from sava_ros.model.quick_vlm.networks import QuickQwen, QuickSmolVlm
from sava_ros.model.runtimes import torch_runtime

PATCH_GRID = 4
EARLY = 0.25  # of a vision tower's depth


def _load(loader: Any, name: str, **options: Any) -> Any:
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
    config = _load(transformers.AutoConfig, name)
    if text := text_layers and config.text_config:
        text.num_hidden_layers = text_layers
        if getattr(text, "layer_types", None):
            text.layer_types = text.layer_types[:text_layers]
    network = _load(transformers.AutoModel, name, config=config, dtype=dtype, use_safetensors=True)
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


class VisionLanguageModel(FrozenNetwork):
    """The image tokens and the last token. The instruction comes first, so that all of them have read it."""

    quick: ClassVar[type[QuickSmolVlm | QuickQwen]]

    def __init__(self, name: str, config: Any, architecture: Architecture, views: int) -> None:
        super().__init__(name, config.vision_config, architecture.image_size, views, architecture.vlm_layers)
        self._config, self._tokenizer = config, _load(transformers.AutoTokenizer, name)
        merge, opening, closing = self._image_layout()
        side, spare = divmod(architecture.image_size, config.vision_config.patch_size * merge)
        if spare or not side:
            raise ModelError(
                f"{name} needs an image_size that is a multiple of {config.vision_config.patch_size * merge}"
            )
        if architecture.vlm_layers > config.text_config.num_hidden_layers:
            raise ModelError(f"{name} has only {config.text_config.num_hidden_layers} layers; lower vlm_layers")
        self._images = [opening, *[config.image_token_id] * side**2, closing] * views
        self._views, self.tokens, self.width = views, views * side**2 + 1, config.text_config.hidden_size

    @torch.no_grad()
    def quickened(self, example: Tensor) -> Callable[[Tensor, str], Tensor]:
        network, ids = self.network(example.device), torch.tensor([self._images], device=example.device)
        quick = self.quick(network, ids, self._image_inputs(self._pixels(example, network.dtype), ids))
        read = lru_cache(1)(torch.no_grad()(lambda instruction: quick.read(self._words(instruction))))

        def features(frames: Tensor, *instruction: Tensor) -> Tensor:
            pixels = self._laid_out(self._pixels(frames, network.dtype))
            hidden, early = quick(pixels, instruction, self._early(quick.blocks))
            return self._with_grid(self._kept(hidden[None]), early)

        run = torch_runtime(features, [example, *read("")], repeated=[*quick.blocks, *quick.layers])
        return lambda frames, instruction: run([frames, *read(instruction)])

    def _words(self, instruction: str) -> list[int]:
        # An instruction that spells a special token stays text.
        words: list[int] = self._tokenizer.encode(instruction, add_special_tokens=False, split_special_tokens=True)
        if len(words) > MAX_INSTRUCTION_TOKENS:
            raise ModelError(f"the instruction is longer than {MAX_INSTRUCTION_TOKENS} tokens")
        return words

    def _tokens(self, network: Any, pixels: Tensor, instruction: str) -> Tensor:
        ids = torch.tensor([*self._words(instruction), *self._images], device=pixels.device).expand(len(pixels), -1)
        return self._kept(network(input_ids=ids, use_cache=False, **self._image_inputs(pixels, ids)).last_hidden_state)

    def _kept(self, hidden: Tensor) -> Tensor:
        images = hidden[:, -len(self._images) :].unflatten(1, (self._views, -1))[:, :, 1:-1]
        return torch.cat([images.flatten(1, 2), hidden[:, -1:]], dim=1)

    def _laid_out(self, pixels: Tensor) -> Tensor:
        return pixels

    def _image_inputs(self, pixels: Tensor, ids: Tensor) -> dict[str, Tensor]:
        return {"pixel_values": self._laid_out(pixels)}

    @abstractmethod
    def _image_layout(self) -> tuple[int, int, int]:
        """The patches along one side of a token, and the tokens that open and close an image."""


class SmolVlm(VisionLanguageModel):
    quick = QuickSmolVlm

    def _vision_layers(self, network: Any) -> Any:
        return network.vision_model.encoder.layers

    def _image_layout(self) -> tuple[int, int, int]:
        fence = self._tokenizer.convert_tokens_to_ids("<fake_token_around_image>")
        return self._config.scale_factor, fence, fence


class Qwen(VisionLanguageModel):
    quick = QuickQwen

    def _vision_layers(self, network: Any) -> Any:
        return network.visual.blocks

    def _as_images(self, patches: Tensor) -> Tensor:
        merge, side = self._config.vision_config.spatial_merge_size, self._side
        windows = patches.view(-1, side // merge, side // merge, merge, merge, patches.shape[-1])
        return windows.permute(0, 5, 1, 3, 2, 4).reshape(len(windows), -1, side, side)

    def _image_layout(self) -> tuple[int, int, int]:
        config = self._config
        return config.vision_config.spatial_merge_size, config.vision_start_token_id, config.vision_end_token_id

    def _laid_out(self, pixels: Tensor) -> Tensor:
        """As Qwen's image processor lays patches out, without leaving the device."""
        vision, images = self._config.vision_config, pixels.flatten(0, 1)
        patch, merge, side = vision.patch_size, vision.spatial_merge_size, self._size // vision.patch_size
        patches = images.reshape(len(images), 3, *[side // merge, merge, patch] * 2).permute(0, 2, 5, 3, 6, 1, 4, 7)
        return patches.reshape(-1, 3, 1, patch**2).expand(-1, -1, vision.temporal_patch_size, -1).flatten(1)

    def _image_inputs(self, pixels: Tensor, ids: Tensor) -> dict[str, Tensor]:
        return super()._image_inputs(pixels, ids) | {
            "image_grid_thw": ids.new_tensor([[1, self._side, self._side]] * (len(pixels) * self._views)),
            "mm_token_type_ids": (ids == self._config.image_token_id).int(),
        }


def open_network(name: str, architecture: Architecture, views: int) -> FrozenNetwork:
    """Reads the configuration alone."""
    families = {"qwen3_5": Qwen, "smolvlm": SmolVlm, "dinov2": Dino, "dinov3_vit": Dino}
    config = _load(transformers.AutoConfig, name)
    if config.model_type not in families:
        raise ModelError(f"{name} is a {config.model_type} model; a backbone is one of: {', '.join(families)}")
    return families[config.model_type](name, config, architecture, views)  # type: ignore[abstract]
