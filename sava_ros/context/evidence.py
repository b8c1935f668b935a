"""What one trial says. The encoder node and every offline tool call the same function."""

from dataclasses import dataclass

import numpy as np
import torch

from sava_ros.context import screening
from sava_ros.context.frame_tokens import FrameTokens
from sava_ros.data.trial import STEPS_PER_FRAME, Trial
from sava_ros.errors import DataError
from sava_ros.model.encoder.grounded import GroundedEncoder
from sava_ros.model.encoder.intervals import cut_intervals, stack_intervals
from sava_ros.model.model import Model


@dataclass(frozen=True)
class Evidence:
    """A grounded model gives the shift's causes and their spread; a paper model, a token alone."""

    value: np.ndarray
    spread: np.ndarray


@torch.inference_mode()
def encode_trial(model: Model, trial: Trial, tokens: FrameTokens | None = None) -> Evidence:
    tokens_of = tokens or FrameTokens(model)
    intervals = stack_intervals([cut_intervals(trial, lambda kept: tokens_of(trial.frames[kept]))])
    if isinstance(model.encoder, GroundedEncoder):
        value, spread = model.encoder(intervals)
    else:
        value, spread = model.encoder(intervals), torch.empty(1, 0)
    if not (value.isfinite().all() and spread.isfinite().all()):
        raise DataError("the trial has readings or commands that are not finite")
    return Evidence(value[0].cpu().double().numpy(), spread[0].cpu().double().numpy())


def screened_evidence(model: Model, trial: Trial, tokens: FrameTokens | None = None) -> Evidence:
    """Raises EvidenceError, with the reason, for a trial that would mislead."""
    screening.require_enough(trial)
    screening.require_live_cameras(trial, model.card.robot)
    evidence = encode_trial(model, trial, tokens := tokens or FrameTokens(model))
    if isinstance(model.encoder, GroundedEncoder):
        screening.require_cameras_in_place(trial, model, tokens)
        screening.require_trained_range(evidence.value, evidence.spread, model.card.robot)
    return evidence


def warm_up(model: Model) -> None:
    """torch's first call is several times slower than the rest."""
    robot, size = model.card.robot, model.card.architecture.image_size
    joints = np.zeros((STEPS_PER_FRAME, len(robot.joints)))
    frames = np.zeros((1, len(robot.cameras), size, size, 3), np.uint8)
    encode_trial(model, Trial(joints, joints, frames, np.zeros(1, int), joints[:1]))
