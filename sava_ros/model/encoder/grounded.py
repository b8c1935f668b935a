"""The default encoder, which measures the shift."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from sava_ros.model.card import Card
from sava_ros.model.encoder.intervals import Intervals
from sava_ros.model.encoder.pose_head import PoseHead
from sava_ros.model.encoder.summary import ContextEncoder
from sava_ros.model.encoder.trial_transformer import mlp

SHIFT_GAIN = 2.0
CORRECTION = 0.01
REWEIGHTINGS = 8
SERVO_TERMS, CREEP = 6, 0.0125  # the second is a step, as a share of `max_shift`, over which friction sets in
FREE_INTERVALS, LATE_PENALTY, SQUEEZE_PENALTY = (1, 4), 4.0, 10.0
AGREEMENT_WIDTHS = (0.08, 0.04, 0.02, 0.02, 0.02, 0.02)  # shares of `max_shift`


def _is_doubtful(count: int, device: torch.device) -> Tensor:
    """[intervals, 1]"""
    number = torch.arange(count, device=device)[:, None]
    return (number < FREE_INTERVALS[0]) | (number > FREE_INTERVALS[1])


def _agreement(offers: Tensor, trust: Tensor) -> Tensor:
    """Log weights that close in on one bias, from where a trial has got going and has not yet jammed."""
    is_bias = torch.arange(trust.shape[2], device=trust.device) < trust.shape[2] // 2
    penalty = doubtful = LATE_PENALTY * _is_doubtful(trust.shape[1], trust.device)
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
    correlation: Tensor
    grasps: Tensor
    fingers: Tensor

    def __init__(self, card: Card) -> None:
        super().__init__(card)
        joints, width = len(card.robot.joints), card.architecture.encoder_width
        self.pose = PoseHead((self.views + 1) * self.backbone.width, joints)
        self.sighting = nn.Linear(2 * joints, width)
        self.lag = nn.ParameterList([torch.zeros(joints) for _ in range(SERVO_TERMS)])
        self.judge = mlp((self.views + 3) * width, 2 * width, 4 * joints)
        self.doubt = mlp(width + 4 * joints, 2 * width, 2 * joints)
        self.to_token = nn.Linear(2 * joints, card.architecture.width, bias=False)
        # The share of a trial's error variance that the station's next trial repeats.
        self.register_buffer("shared_error", torch.zeros(2 * joints))
        self.register_buffer("correlation", torch.eye(joints))  # of the offsets' errors
        grasps = card.robot.grasping
        for name, chosen in (("grasps", grasps), ("fingers", grasps & card.robot.revolute)):
            self.register_buffer(name, functional.pad(torch.from_numpy(chosen), (0, joints)), persistent=False)

    def token(self, causes: Tensor) -> Tensor:
        token: Tensor = self.to_token(causes * (SHIFT_GAIN / self.normalizer.cause_scale))
        return token

    def _motion(self, trial: Intervals) -> Tensor:
        """[batch, intervals, joints, terms]: what a free servo's lag is linear in. No shift changes any of it.

        An arm that jams early leaves only its first, fast intervals to go by, and speed alone does not explain those.
        """
        read, sent = (part.diff(dim=2) / self.normalizer.shift_scale for part in (trial.states, trial.commands))
        speeds = read.sum(2), sent.sum(2), (read * read.abs()).sum(2)
        accelerations = (steps[:, :, -1] - steps[:, :, 0] for steps in (read, sent))
        return torch.stack([*speeds, *accelerations, CREEP * (read / CREEP).tanh().mean(2)], dim=-1)

    def _may_be_touching(self, trial: Intervals) -> Tensor:
        """[intervals, causes]. For most of a trial a finger is pushed aside, and by no more than a bias."""
        return self.fingers & _is_doubtful(trial.valid.shape[1], self.fingers.device)

    def misreadings(self, trial: Intervals) -> tuple[Tensor, Tensor]:
        """Seen minus read in units of the largest shift, and the log of each sighting's spread."""
        units, (seen, log_spread) = self.normalizer, self.pose(trial.tokens)
        return (seen - units.state(trial.frame_states)) * units.state_scale / units.shift_scale, log_spread

    def _alike_where_correlated(self, trust: Tensor) -> Tensor:
        """Errors that cancel in each frame cancel in the mean only if their joints weigh the frames alike."""
        (of_biases, of_offsets), together = trust.chunk(2, dim=-1), (self.correlation != 0).float()
        with torch.autocast(trust.device.type, enabled=False):
            return torch.cat([of_biases, of_offsets @ (together / together.sum(0))], dim=-1)

    def _load_from_state_dict(self, weights: dict[str, Any], prefix: str, *more: Any) -> None:
        """Up to format version 3 there was no correlation, and only the first servo term."""
        weights.setdefault(f"{prefix}correlation", torch.eye(len(self.correlation)))
        for term in range(1, SERVO_TERMS):
            weights.setdefault(f"{prefix}lag.{term}", torch.zeros_like(self.lag[term]))
        super()._load_from_state_dict(weights, prefix, *more)

    @torch.no_grad()
    def fit_servos(self, trials: Intervals, biases: Tensor) -> None:
        """Start lag and sag from a fit by least absolute error. Gradient steps take thousands to get there."""
        errors = (biases[:, None] / self.normalizer.shift_scale - self.tracking_error(trials).mean(2))[trials.valid].T
        errors, motion = errors.double(), self._motion(trials)[trials.valid].transpose(0, 1).double()
        inputs, weights = functional.pad(motion, (0, 1), value=1.0), torch.ones_like(errors)
        counted = ~self._may_be_touching(trials).expand(len(biases), -1, -1)[trials.valid].T[: len(errors)]
        ridge = torch.eye(SERVO_TERMS + 1).to(inputs)
        for _ in range(REWEIGHTINGS):
            weighted = (inputs * (weights * counted)[..., None]).mT
            fitted = torch.linalg.solve(weighted @ inputs + ridge, weighted @ errors[..., None])
            weights = 1 / ((inputs @ fitted)[..., 0] - errors).abs().clamp(min=2e-3)
        *lags, sag = fitted[..., 0].T
        for term, lag in zip(self.lag, lags, strict=True):
            term[:] = lag
        self.judge.get_parameter("2.bias").view(4, -1)[2] = sag / CORRECTION

    @torch.no_grad()
    def widen(self, factors: Tensor) -> None:
        """Multiply every spread that it gives from now on."""
        self.doubt.get_parameter("2.bias").add_(factors.log().to(self.shared_error))

    def forward(self, trial: Intervals) -> tuple[Tensor, Tensor]:
        """The causes [batch, 2 * joints] and their standard deviation, with no prior applied."""
        units, (misread, log_spread) = self.normalizer, self.misreadings(trial)
        lag = (self._motion(trial) * torch.stack([*self.lag], dim=-1)).sum(-1)
        offers = torch.cat([self.tracking_error(trial).mean(2) + lag, misread], dim=-1)

        sighting = self.sighting(torch.cat([misread.clamp(-4, 4), log_spread / 2 + 2], dim=-1))
        tokens = torch.cat([self.embed(trial), sighting[:, :, None]], dim=2)
        fused, pooled = self.trunk(tokens, trial.times, trial.valid)
        trust, correction = self.judge(fused.flatten(2)).float().chunk(2, dim=-1)
        trust = trust - 2 * torch.cat([torch.zeros_like(log_spread), log_spread + 4], dim=-1)
        trust = self._alike_where_correlated(trust).masked_fill(~trial.valid[..., None], -torch.inf)
        offers = offers + CORRECTION * correction
        # Fingers that have closed on something stand further from their command than any bias.
        trust = trust - SQUEEZE_PENALTY * (self.grasps & (offers.abs() > 1.2) | self._may_be_touching(trial))
        trust = trust + _agreement(offers.detach(), trust.detach())
        weights = trust.softmax(1)
        causes = (weights * offers).sum(1)

        scatter = (weights * (offers - causes[:, None]).square()).sum(1).add(1e-6).log()
        signs = torch.cat([pooled.float(), scatter.detach() / 4 + 2, trust.logsumexp(1).detach() / 4], dim=-1)
        spread = (self.doubt(signs).float() - 4).clamp(-8, 1).exp()
        return causes * units.cause_scale, spread * units.cause_scale
