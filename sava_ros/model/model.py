"""One trained model: a backbone, the base and the adapting denoiser, and the context encoder."""

from typing import cast

import torch
from torch import nn

from sava_ros.model.backbones.by_name import build_backbone
from sava_ros.model.card import Card
from sava_ros.model.card_file import require_estimate
from sava_ros.model.dit import DiT
from sava_ros.model.encoder.grounded import GroundedEncoder
from sava_ros.model.encoder.summary import ContextEncoder, PaperEncoder
from sava_ros.model.normalizer import Normalizer
from sava_ros.model.recall import RecallingDiT, WindowEncoder

ENCODERS: dict[str, type[ContextEncoder]] = {
    "grounded": GroundedEncoder,
    "paper": PaperEncoder,
    "memory": WindowEncoder,
}


class Model(nn.Module):
    def __init__(self, card: Card) -> None:
        super().__init__()
        self.card = card
        self.identity = ""  # of the file that it came from
        self.normalizer = Normalizer(card)
        self.backbone = build_backbone(card.architecture.observation_backbone, card)
        self.base = DiT(card.architecture, len(card.robot.joints), self.backbone.width)
        self.adapted = (RecallingDiT if card.method == "memory" else DiT)(
            card.architecture, len(card.robot.joints), self.backbone.width
        )
        if card.method in ENCODERS:
            self.encoder = ENCODERS[card.method](card)

    @property
    def device(self) -> torch.device:
        return self.normalizer.state_mean.device

    @property
    def grounded(self) -> GroundedEncoder:
        require_estimate(self.card, "this")
        return cast(GroundedEncoder, self.encoder)
