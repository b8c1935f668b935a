"""From the trials' evidence to the token that the policy takes (Eq. 8)."""

from dataclasses import dataclass

import numpy as np
import torch

from sava_ros.context.estimate import Estimate
from sava_ros.context.evidence import Evidence
from sava_ros.context.prior import posterior
from sava_ros.context.tracker import Tracker
from sava_ros.model.devices import to_tensor
from sava_ros.model.model import Model
from sava_ros.model.recall import sliding_windows


@dataclass(frozen=True)
class Context:
    trial_tokens: np.ndarray  # [trials, width]
    estimate: Estimate | None  # a paper model has none
    shares: np.ndarray  # [trials]: how much of the context rests on each

    @property
    def token(self) -> np.ndarray:
        return np.asarray(self.trial_tokens.sum(0))


@torch.inference_mode()
def shift_token(model: Model, causes: np.ndarray) -> np.ndarray:
    return model.grounded.token(to_tensor(causes, model.device)).cpu().double().numpy()


def build_context(model: Model, evidence: list[Evidence]) -> Context:
    """Oldest first. A grounded trial's token is the change that it makes, so the sum counts nothing twice."""
    if model.card.method != "grounded":
        tokens = np.reshape([trial.value for trial in evidence], (-1, model.adapted.token_width))
        if model.card.method == "memory":
            tokens = np.diff(sliding_windows(tokens), axis=0)
        return Context(tokens, None, np.ones(len(tokens)) / max(len(tokens), 1))
    max_shift, correlation = model.card.robot.vector("max_shift"), model.grounded.correlation.cpu().numpy()
    tracker = Tracker(np.tile(max_shift, 2), model.grounded.shared_error.cpu().numpy())
    history = [Estimate(np.zeros(2 * len(max_shift)), np.tile(max_shift, 2) / np.sqrt(3))]
    for trial in evidence:
        tracker.add(trial)
        history.append(Estimate(*posterior(tracker.mean, tracker.variance, max_shift, correlation)))
    changes = np.diff([estimate.causes for estimate in history], axis=0)
    return Context(shift_token(model, changes), history[-1], tracker.weights.mean(1))
