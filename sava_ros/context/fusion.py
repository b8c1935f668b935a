"""From the trials' evidence to the token that the policy takes (Eq. 8)."""

from dataclasses import dataclass

import numpy as np
import torch

from sava_ros.context.evidence import Evidence
from sava_ros.model.devices import to_tensor
from sava_ros.model.model import Model
from sava_ros.robot.shift import Shift


@dataclass(frozen=True)
class Estimate:
    causes: np.ndarray
    spread: np.ndarray

    @property
    def shift(self) -> Shift:
        return Shift.from_causes(self.causes)


@dataclass(frozen=True)
class Context:
    trial_tokens: np.ndarray  # [trials, width]
    estimate: Estimate | None  # a paper model has none

    @property
    def token(self) -> np.ndarray:
        return np.asarray(self.trial_tokens.sum(0))


def fuse(evidence: list[Evidence], prior_spread: np.ndarray, shared_error: np.ndarray) -> Estimate:
    """Weigh trials by precision. Error that they share does not average out; the prior counts once."""
    if not evidence:
        return Estimate(np.zeros_like(prior_spread), prior_spread)
    precisions = np.array([trial.spread for trial in evidence]) ** -2
    total = precisions.sum(0)
    mean = (precisions * [trial.value for trial in evidence]).sum(0) / total
    variance = (1 - shared_error + shared_error * len(evidence)) / total
    gain = prior_spread**2 / (prior_spread**2 + variance)
    return Estimate(gain * mean, np.sqrt(gain * variance))


@torch.inference_mode()
def shift_token(model: Model, causes: np.ndarray) -> np.ndarray:
    return model.grounded.token(to_tensor(causes, model.device)).cpu().double().numpy()


def build_context(model: Model, evidence: list[Evidence]) -> Context:
    """A grounded trial's token is the change that it makes, so the sum counts nothing twice."""
    if model.card.method == "paper":
        return Context(np.reshape([trial.value for trial in evidence], (-1, model.card.architecture.width)), None)
    prior_spread = np.tile(model.card.robot.vector("max_shift"), 2) / np.sqrt(3)
    shared_error = model.grounded.shared_error.cpu().numpy()
    history = [fuse(evidence[:count], prior_spread, shared_error) for count in range(len(evidence) + 1)]
    changes = np.diff([estimate.causes for estimate in history], axis=0)
    return Context(shift_token(model, changes), history[-1])
