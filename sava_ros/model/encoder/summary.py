"""What every method's encoder shares, and the paper's, which only sums a trial up."""

import torch
from torch import Tensor, nn

from sava_ros.errors import ModelError
from sava_ros.model.backbones.backbone import Backbone
from sava_ros.model.backbones.by_name import build_backbone
from sava_ros.model.backbones.compact import PatchBackbone
from sava_ros.model.card import Card
from sava_ros.model.encoder.intervals import Intervals
from sava_ros.model.encoder.trial_transformer import TrialTransformer
from sava_ros.model.normalizer import Normalizer


class ContextEncoder(nn.Module):
    def __init__(self, card: Card) -> None:
        super().__init__()
        architecture, self.views = card.architecture, len(card.robot.cameras)
        self.normalizer, self._ablation = Normalizer(card), card.ablation
        if card.ablation == "patches":
            self.backbone: Backbone = PatchBackbone(card)
            self.views = self.backbone.token_count
        else:
            self.backbone = build_backbone(architecture.frame_backbone, card)
        if self.backbone.cache_key and self.backbone.token_count != self.views + 1:
            raise ModelError(
                f"frame_backbone must give one token a view, as DINO does; {architecture.frame_backbone} does not"
            )
        self.trunk = TrialTransformer(
            architecture.encoder_width, architecture.heads, self.views, self.backbone.width, len(card.robot.joints)
        )

    def tracking_error(self, trial: Intervals) -> Tensor:
        """Reading minus command in units of the largest shift, [batch, intervals, steps, joints]."""
        return (trial.states - trial.commands - self.normalizer.standing_offset) / self.normalizer.shift_scale

    def embed(self, trial: Intervals) -> Tensor:
        views, states = trial.tokens[:, :, : self.views], self.normalizer.state(trial.states)
        actions = self.tracking_error(trial).clamp(-4, 4)
        if self._ablation == "no-vision":
            views = torch.zeros_like(views)
        elif self._ablation == "no-proprioception":  # the commands stay
            states, actions = torch.zeros_like(states), self.normalizer.state(trial.commands)
        return self.trunk.embed(views, states, actions)


class PaperEncoder(ContextEncoder):
    """The pooled summary is the token, and only the flow loss gives it meaning."""

    def __init__(self, card: Card) -> None:
        super().__init__(card)
        self.head = nn.Linear(card.architecture.encoder_width, card.architecture.width)

    def forward(self, trial: Intervals) -> Tensor:
        token: Tensor = self.head(self.trunk(self.embed(trial), trial.times, trial.valid)[1])
        return token
