"""Pixels to image tokens, for each family."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from sava_ros.model.backbones.quick_vlm.language import MAX_INSTRUCTION_TOKENS, LanguageLayer
from sava_ros.model.backbones.quick_vlm.parts import Rotary, joined
from sava_ros.model.backbones.quick_vlm.vision import VisionBlock


def _visible(words: int, tokens: int, device: torch.device) -> Tensor:
    """[tokens, window + tokens]: each sees the instruction, and the tokens up to itself."""
    places = torch.arange(-MAX_INSTRUCTION_TOKENS, tokens, device=device)
    return (places >= -words) & (places <= torch.arange(tokens, device=device)[:, None])


class QuickVlm(nn.Module, ABC):
    """`ids` are the tokens that follow the instruction: for each view, one to open, its own, and one to close.

    Rotary positions are relative. The instruction takes negative ones, so that the images' never change.
    """

    blocks: nn.ModuleList
    patch_rotary: Rotary | None = None

    def __init__(self, language: Any, ids: Tensor, positions: Tensor, views: int) -> None:
        super().__init__()
        self.language, self.layers = language, nn.ModuleList(map(LanguageLayer, language.layers))
        self.fences = language.embed_tokens(ids.view(views, -1)[:, [0, -1]])
        self.rotary = self._rotary(positions)

    @abstractmethod
    def embed(self, pixels: Tensor) -> Tensor:
        """[views, patches, width]"""

    @abstractmethod
    def merge(self, patches: Tensor) -> Tensor:
        """[views, tokens, language width]"""

    def read(self, words: list[int]) -> list[Tensor]:
        """All that `forward` needs of an instruction, in shapes that do not depend on it."""
        device, layers = self.fences.device, [layer for layer in self.layers if isinstance(layer, LanguageLayer)]
        pasts = [layer.mixer.blank() for layer in layers]
        if words:
            hidden = self.language.embed_tokens(torch.tensor(words, device=device))
            where = self._rotary(torch.arange(-len(words), 0, device=device)[None]), _visible(0, len(words), device)
            for number, layer in enumerate(layers):
                # Calling the layer itself would compile it anew for this length.
                hidden, pasts[number] = layer.forward(hidden, *where, pasts[number], keep=True)
        parts = (part.clone(memory_format=torch.contiguous_format) for past in pasts for part in past)
        return [_visible(len(words), len(self.rotary.cos), device), *parts]

    def forward(self, pixels: Tensor, instruction: Sequence[Tensor], early: int) -> tuple[Tensor, Tensor]:
        """The final state of every token after the instruction, and the patches after the block `early`."""
        (visible, *pasts), patches = instruction, self.embed(pixels)
        for number, block in enumerate(self.blocks):
            patches = block(patches, self.patch_rotary)
            if number == early:
                kept = patches
        hidden = torch.cat([self.fences[:, :1], self.merge(patches), self.fences[:, 1:]], dim=1).flatten(0, 1)
        for layer, past in zip(self.layers, zip(pasts[::2], pasts[1::2], strict=True), strict=True):
            hidden, _ = layer(hidden, self.rotary, visible, past, keep=False)
        return self.language.norm(hidden), kept

    def _rotary(self, positions: Tensor) -> Rotary:
        cos, sin = self.language.rotary_emb(self.fences.float(), positions)
        return Rotary(cos[0], sin[0])


class QuickSmolVlm(QuickVlm):
    def __init__(self, stock: Any, ids: Tensor, inputs: dict[str, Tensor]) -> None:
        pixels, vision = inputs["pixel_values"][0], stock.vision_model
        super().__init__(stock.text_model, ids, torch.arange(ids.shape[1], device=ids.device)[None], len(pixels))
        self.patches, self.last_norm = vision.embeddings.patch_embedding, vision.post_layernorm
        self.blocks, self.connector = nn.ModuleList(map(self._block, vision.encoder.layers)), stock.connector
        everywhere = torch.ones_like(self.patches(pixels)[:, 0], dtype=torch.bool)
        with self.patches.register_forward_hook(lambda *call: torch.zeros_like(call[2])):
            self.places = vision.embeddings(pixels, everywhere)

    @staticmethod
    def _block(stock: Any) -> VisionBlock:
        attention, mlp = stock.self_attn, stock.mlp
        qkv = joined(attention.q_proj, attention.k_proj, attention.v_proj)
        layers = stock.layer_norm1, qkv, attention.out_proj, stock.layer_norm2, mlp.fc1, mlp.fc2
        return VisionBlock(attention.num_heads, *layers)

    def embed(self, pixels: Tensor) -> Tensor:
        patches: Tensor = self.patches(pixels[0]).flatten(2).mT.contiguous() + self.places
        return patches

    def merge(self, patches: Tensor) -> Tensor:
        tokens: Tensor = self.connector(self.last_norm(patches))
        return tokens


class QuickQwen(QuickVlm):
    def __init__(self, stock: Any, ids: Tensor, inputs: dict[str, Tensor]) -> None:
        vision, grids = stock.visual, inputs["image_grid_thw"]
        positions = stock.get_rope_index(ids, inputs["mm_token_type_ids"], grids)[0]
        super().__init__(stock.language_model, ids, positions, len(grids))
        self.patches, self.merger = vision.patch_embed.proj, vision.merger
        self.blocks, given = nn.ModuleList(map(self._block, vision.blocks)), []
        with (
            vision.patch_embed.register_forward_hook(lambda *call: torch.zeros_like(call[2])),
            vision.blocks[0].register_forward_pre_hook(lambda *call: given.extend(call[1:]), with_kwargs=True),
        ):
            vision(inputs["pixel_values"].chunk(len(grids))[0], grids[:1])
        (self.places,), options = given
        self.patch_rotary = Rotary(*(part.float() for part in options["position_embeddings"]))

    @staticmethod
    def _block(stock: Any) -> VisionBlock:
        attention, mlp = stock.attn, stock.mlp
        layers = stock.norm1, attention.qkv, attention.proj, stock.norm2, mlp.linear_fc1, mlp.linear_fc2
        return VisionBlock(attention.num_heads, *layers)

    def embed(self, pixels: Tensor) -> Tensor:
        patches = nn.functional.linear(pixels, self.patches.weight.flatten(1), self.patches.bias)
        embedded: Tensor = patches.view(-1, *self.places.shape) + self.places
        return embedded

    def merge(self, patches: Tensor) -> Tensor:
        tokens: Tensor = self.merger(patches).unflatten(0, (len(patches), -1))
        return tokens
