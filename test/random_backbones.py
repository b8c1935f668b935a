"""The paper's backbones as transformers' real classes with random weights, saved as a hub folder would be."""

import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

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
SMALL = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}


def _save(folder, config, seed=0, reads_text=True):
    torch.manual_seed(seed)
    transformers.AutoModel.from_config(config, dtype=torch.bfloat16).save_pretrained(folder)
    if reads_text:
        letters = Tokenizer(
            models.BPE({byte: n for n, byte in enumerate(sorted(pre_tokenizers.ByteLevel.alphabet()))}, [])
        )
        letters.pre_tokenizer, letters.decoder = pre_tokenizers.ByteLevel(), decoders.ByteLevel()
        letters.add_special_tokens([FENCE, "<image>"])
        transformers.PreTrainedTokenizerFast(tokenizer_object=letters).save_pretrained(folder)
    return str(folder)


def qwen(folder, full_size=False, seed=0):
    if full_size:
        return _save(folder, transformers.Qwen3_5Config(text_config=QWEN_TEXT, vision_config=QWEN_VISION))
    heads = {"linear_num_key_heads": 2, "linear_num_value_heads": 2, "num_key_value_heads": 1}
    text = SMALL | heads | {"num_hidden_layers": 4, "vocab_size": 300}
    vision = {"depth": 1, "hidden_size": 32, "intermediate_size": 64, "num_heads": 2, "out_hidden_size": 32}
    ids = {"image_token_id": 257, "video_token_id": 258, "vision_start_token_id": 259, "vision_end_token_id": 260}
    return _save(folder, transformers.Qwen3_5Config(text_config=text, vision_config=vision, **ids), seed)


def smolvlm(folder):
    text, vision = SMALL | {"vocab_size": 300, "pad_token_id": 0}, SMALL | {"image_size": 64, "patch_size": 16}
    config = transformers.SmolVLMConfig(text_config=text, vision_config=vision, image_token_id=257, pad_token_id=0)
    return _save(folder, config)


def dinov3(folder, full_size=False):
    config = transformers.DINOv3ViTConfig(num_register_tokens=4, **({} if full_size else SMALL))
    return _save(folder, config, reads_text=False)
