"""From the trials' evidence to the token that the policy takes (Eq. 8)."""

from dataclasses import dataclass

import numpy as np
import torch

from sava_ros.context.evidence import Evidence
from sava_ros.context.prior import posterior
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


def fuse(evidence: list[Evidence], max_shift: np.ndarray, shared_error: np.ndarray) -> Estimate:
    """Weigh trials by precision. Error that they share does not average out; the prior counts once."""
    if not evidence:
        return Estimate(np.zeros(2 * len(max_shift)), np.tile(max_shift, 2) / np.sqrt(3))
    precisions = np.array([trial.spread for trial in evidence]) ** -2
    total = precisions.sum(0)
    mean = (precisions * [trial.value for trial in evidence]).sum(0) / total
    variance = (1 - shared_error + shared_error * len(evidence)) / total
    return Estimate(*posterior(mean, variance, max_shift))


@torch.inference_mode()
def shift_token(model: Model, causes: np.ndarray) -> np.ndarray:
    return model.grounded.token(to_tensor(causes, model.device)).cpu().double().numpy()


def build_context(model: Model, evidence: list[Evidence]) -> Context:
    """A grounded trial's token is the change that it makes, so the sum counts nothing twice."""
    if model.card.method == "paper":
        return Context(np.reshape([trial.value for trial in evidence], (-1, model.card.architecture.width)), None)
    max_shift = model.card.robot.vector("max_shift")
    shared_error = model.grounded.shared_error.cpu().numpy()
    history = [fuse(evidence[:count], max_shift, shared_error) for count in range(len(evidence) + 1)]
    changes = np.diff([estimate.causes for estimate in history], axis=0)
    return Context(shift_token(model, changes), history[-1])
