"""Which pretrained networks can be backbones."""

import transformers

from sava_ros.errors import ModelError
from sava_ros.model.backbones.dino import Dino
from sava_ros.model.backbones.frozen import FrozenNetwork, from_pretrained
from sava_ros.model.backbones.vlms import Qwen, SmolVlm
from sava_ros.model.card import Architecture


def open_network(name: str, architecture: Architecture, views: int) -> FrozenNetwork:
    """Reads the configuration alone."""
    families = {"qwen3_5": Qwen, "smolvlm": SmolVlm, "dinov2": Dino, "dinov3_vit": Dino}
    config = from_pretrained(transformers.AutoConfig, name)
    if config.model_type not in families:
        raise ModelError(f"{name} is a {config.model_type} model; a backbone is one of: {', '.join(families)}")
    return families[config.model_type](name, config, architecture, views)  # type: ignore[abstract]
