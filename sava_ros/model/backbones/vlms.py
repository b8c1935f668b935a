"""The vision-language models, SmolVLM2 and Qwen3.5."""

from abc import abstractmethod
from collections.abc import Callable
from functools import lru_cache
from typing import Any, ClassVar

import torch
import transformers
from torch import Tensor

from sava_ros.errors import ModelError
from sava_ros.model.backbones.frozen import FrozenNetwork, from_pretrained
from sava_ros.model.backbones.quick_vlm.language import MAX_INSTRUCTION_TOKENS
from sava_ros.model.backbones.quick_vlm.networks import QuickQwen, QuickSmolVlm
from sava_ros.model.card import Architecture
from sava_ros.model.packing import pack_matrices
from sava_ros.model.runtimes import torch_runtime


class VisionLanguageModel(FrozenNetwork):
    """The image tokens and the last token. The instruction comes first, so that all of them have read it."""

    quick: ClassVar[type[QuickSmolVlm | QuickQwen]]

    def __init__(self, name: str, config: Any, architecture: Architecture, views: int) -> None:
        super().__init__(name, config.vision_config, architecture.image_size, views, architecture.vlm_layers)
        self._config, self._tokenizer = config, from_pretrained(transformers.AutoTokenizer, name)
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
        pack_matrices(repeated := [*quick.blocks, *quick.layers])
        read = lru_cache(1)(torch.no_grad()(lambda instruction: quick.read(self._words(instruction))))

        def features(frames: Tensor, *instruction: Tensor) -> Tensor:
            pixels = self._laid_out(self._pixels(frames, network.dtype))
            hidden, early = quick(pixels, instruction, self._early(quick.blocks))
            return self._with_grid(self._kept(hidden[None]), early)

        run = torch_runtime(features, [example, *read("")], repeated)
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
