"""transformers' real classes, small and with random weights."""

import transformers

from sava_ros.bench.random_models import save_backbone

SMALL = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}


def qwen(folder, seed=0):
    heads = {"linear_num_key_heads": 2, "linear_num_value_heads": 4, "num_key_value_heads": 1}
    text = SMALL | heads | {"num_hidden_layers": 4, "vocab_size": 300}
    vision = {"depth": 1, "hidden_size": 32, "intermediate_size": 64, "num_heads": 2, "out_hidden_size": 32}
    ids = {"image_token_id": 257, "video_token_id": 258, "vision_start_token_id": 259, "vision_end_token_id": 260}
    return save_backbone(folder, transformers.Qwen3_5Config(text_config=text, vision_config=vision, **ids), seed)


def smolvlm(folder):
    text, vision = SMALL | {"vocab_size": 300, "pad_token_id": 0}, SMALL | {"image_size": 64, "patch_size": 16}
    config = transformers.SmolVLMConfig(text_config=text, vision_config=vision, image_token_id=257, pad_token_id=0)
    return save_backbone(folder, config)


def dinov3(folder):
    return save_backbone(folder, transformers.DINOv3ViTConfig(num_register_tokens=4, **SMALL))
