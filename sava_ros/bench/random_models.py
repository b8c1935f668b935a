"""Large models with random weights. Speed does not depend on what they have learnt."""

from pathlib import Path

import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

from sava_ros.model.card import Architecture
from sava_ros.model.card_file import find_model, read_card
from sava_ros.model.model import Model

FENCE = "<fake_token_around_image>"
QWEN_TEXT = {
    "hidden_size": 1024,
    "num_hidden_layers": 24,
    "intermediate_size": 3584,
    "num_attention_heads": 8,
    "num_key_value_heads": 2,
    "linear_num_value_heads": 16,
}
QWEN_VISION = {"depth": 12, "hidden_size": 768, "intermediate_size": 3072, "num_heads": 12, "out_hidden_size": 1024}


def full_qwen() -> transformers.PreTrainedConfig:
    """Qwen3.5-0.8B."""
    return transformers.Qwen3_5Config(text_config=QWEN_TEXT, vision_config=QWEN_VISION)


def full_dino() -> transformers.PreTrainedConfig:
    """DINOv3 ViT-S/16."""
    return transformers.DINOv3ViTConfig(num_register_tokens=4)


def save_backbone(folder: Path, config: transformers.PreTrainedConfig, seed: int = 0) -> str:
    """As a hub folder would be. One that reads text takes a token for each byte."""
    torch.manual_seed(seed)
    transformers.logging.disable_progress_bar()
    transformers.AutoModel.from_config(config, dtype=torch.bfloat16).save_pretrained(folder)
    if hasattr(config, "text_config"):
        letters = Tokenizer(
            models.BPE({byte: n for n, byte in enumerate(sorted(pre_tokenizers.ByteLevel.alphabet()))}, [])
        )
        letters.pre_tokenizer, letters.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
        letters.add_special_tokens([FENCE, "<image>"])
        transformers.PreTrainedTokenizerFast(tokenizer_object=letters).save_pretrained(folder)
    return str(folder)


def random_model(architecture: Architecture) -> Model:
    """For the corn task's robot. The layers that training starts from zero are drawn too, so that every part counts."""
    torch.manual_seed(0)
    model = Model(read_card(find_model(None, "corn")).model_copy(update={"architecture": architecture}))
    for dit in (model.base, model.adapted):
        for layer in (dit.adaln, dit.head):
            layer.reset_parameters()
    return model.eval().requires_grad_(False)
