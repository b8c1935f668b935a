"""From the name on a card to its backbone."""

from collections.abc import Callable

from sava_ros.model.backbones.backbone import Backbone
from sava_ros.model.backbones.compact import CompactBackbone
from sava_ros.model.card import Card

BACKBONES: dict[str, Callable[[Card], Backbone]] = {"compact": CompactBackbone}


def build_backbone(name: str, card: Card) -> Backbone:
    if name in BACKBONES:
        return BACKBONES[name](card)
    # transformers takes seconds to import.
    from sava_ros.model.backbones.families import open_network
    from sava_ros.model.backbones.pretrained import PretrainedBackbone

    return PretrainedBackbone(open_network(name, card.architecture, len(card.robot.cameras)))
