"""The default encoder, which measures the shift."""

import torch
from torch import Tensor, nn

from sava_ros.model.card import Card
from sava_ros.model.encoder.intervals import Intervals
from sava_ros.model.encoder.pose_head import PoseHead
from sava_ros.model.encoder.summary import ContextEncoder
from sava_ros.model.encoder.trial_transformer import mlp

SHIFT_GAIN = 2.0
CORRECTION = 0.01
REWEIGHTINGS = 8
FREE_INTERVALS, LATE_PENALTY, SQUEEZE_PENALTY = (1, 4), 4.0, 10.0
AGREEMENT_WIDTHS = (0.08, 0.04, 0.02, 0.02, 0.02, 0.02)  # shares of `max_shift`


def _agreement(offers: Tensor, trust: Tensor) -> Tensor:
    """Log weights that close in on one bias, from where a trial has got going and has not yet jammed."""
    is_bias = torch.arange(trust.shape[2], device=trust.device) < trust.shape[2] // 2
    number = torch.arange(trust.shape[1], device=trust.device)[:, None]
    penalty = doubtful = LATE_PENALTY * ((number < FREE_INTERVALS[0]) | (number > FREE_INTERVALS[1]))
    for step, width in enumerate(AGREEMENT_WIDTHS):
        centre = ((trust - penalty).softmax(1) * offers).sum(1, keepdim=True)
        penalty = ((offers - centre) / width).square().log1p() + doubtful * (step < len(AGREEMENT_WIDTHS) // 2)
    return -penalty * is_bias


class GroundedEncoder(ContextEncoder):
    """Measures the shift's causes. The token is a linear map of them, so zero means calibrated.

    Each interval offers reading minus command for the bias, and seen minus read for the encoder
    offset. The transformer decides how far to trust each offer, and corrects it for lag and sag.
    """

    shared_error: Tensor
    grasps: Tensor

    def __init__(self, card: Card) -> None:
        super().__init__(card)
        joints, width = len(card.robot.joints), card.architecture.encoder_width
        self.pose = PoseHead((self.views + 1) * self.backbone.width, joints)
        self.sighting = nn.Linear(2 * joints, width)
        self.lag = nn.ParameterList([torch.zeros(joints)])
        self.judge = mlp((self.views + 3) * width, 2 * width, 4 * joints)
        self.doubt = mlp(width + 4 * joints, 2 * width, 2 * joints)
        self.to_token = nn.Linear(2 * joints, card.architecture.width, bias=False)
        # The share of a trial's error variance that the station's next trial repeats.
        self.register_buffer("shared_error", torch.zeros(2 * joints))
        grasps = torch.from_numpy(card.robot.grasping)
        self.register_buffer("grasps", torch.cat([grasps, torch.zeros_like(grasps)]), persistent=False)

    def token(self, causes: Tensor) -> Tensor:
        token: Tensor = self.to_token(causes * (SHIFT_GAIN / self.normalizer.cause_scale))
        return token

    def _travel(self, trial: Intervals) -> Tensor:
        return (trial.states[:, :, -1] - trial.states[:, :, 0]) / self.normalizer.shift_scale

    @torch.no_grad()
    def fit_servos(self, trials: Intervals, biases: Tensor) -> None:
        """Start lag and sag from a fit by least absolute error. Gradient steps take thousands to get there."""
        errors = (biases[:, None] / self.normalizer.shift_scale - self.tracking_error(trials).mean(2))[trials.valid].T
        travel = self._travel(trials)[trials.valid].T
        inputs, weights = torch.stack([travel, torch.ones_like(travel)], dim=-1), torch.ones_like(travel)
        for _ in range(REWEIGHTINGS):
            weighted = (inputs * weights[..., None]).mT
            fitted = torch.linalg.solve(weighted @ inputs + torch.eye(2).to(inputs), weighted @ errors[..., None])
            weights = 1 / ((inputs @ fitted)[..., 0] - errors).abs().clamp(min=2e-3)
        lag, sag = fitted[..., 0].T
        self.lag[0][:] = lag
        self.judge.get_parameter("2.bias").view(4, -1)[2] = sag / CORRECTION

    @torch.no_grad()
    def widen(self, factors: Tensor) -> None:
        """Multiply every spread that it gives from now on."""
        self.doubt.get_parameter("2.bias").add_(factors.log().to(self.shared_error))

    def forward(self, trial: Intervals) -> tuple[Tensor, Tensor]:
        """The causes [batch, 2 * joints] and their standard deviation, with no prior applied."""
        units = self.normalizer
        seen, log_spread = self.pose(trial.tokens)
        misread = (seen - units.state(trial.frame_states)) * units.state_scale / units.shift_scale
        offers = torch.cat([self.tracking_error(trial).mean(2) + self.lag[0] * self._travel(trial), misread], dim=-1)

        sighting = self.sighting(torch.cat([misread.clamp(-4, 4), log_spread / 2 + 2], dim=-1))
        tokens = torch.cat([self.embed(trial), sighting[:, :, None]], dim=2)
        fused, pooled = self.trunk(tokens, trial.times, trial.valid)
        trust, correction = self.judge(fused.flatten(2)).float().chunk(2, dim=-1)
        trust = trust - 2 * torch.cat([torch.zeros_like(log_spread), log_spread + 4], dim=-1)
        trust = trust.masked_fill(~trial.valid[..., None], -torch.inf)
        offers = offers + CORRECTION * correction
        # Fingers that have closed on something stand further from their command than any bias.
        trust = trust - SQUEEZE_PENALTY * (self.grasps & (offers.abs() > 1.2))
        trust = trust + _agreement(offers.detach(), trust.detach())
        weights = trust.softmax(1)
        causes = (weights * offers).sum(1)

        scatter = (weights * (offers - causes[:, None]).square()).sum(1).add(1e-6).log()
        signs = torch.cat([pooled.float(), scatter.detach() / 4 + 2, trust.logsumexp(1).detach() / 4], dim=-1)
        spread = (self.doubt(signs).float() - 4).clamp(-8, 1).exp()
        return causes * units.cause_scale, spread * units.cause_scale
