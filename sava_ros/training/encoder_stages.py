"""The grounded encoder's stages: seeing the joints, then weighing a trial's evidence."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from sava_ros.data.examples import read_example
from sava_ros.model.intervals import Intervals, stack_intervals
from sava_ros.model.model import Model
from sava_ros.model.pose_head import pose_loss
from sava_ros.progress import progress
from sava_ros.training.collect import ROLLOUTS_PER_STATION
from sava_ros.training.fit import fit, mixed_precision
from sava_ros.training.recipe import Recipe
from sava_ros.training.rollouts import Rollouts

CUT_SHORT = 0.3


def train_pose(model: Model, paths: list[Path], recipe: Recipe, checkpoint: Path) -> None:
    """The dense loss. The true pose is the reading plus the injected shift, on a real robot too."""
    encoder, frames, poses = model.grounded, [], []
    for path in progress(paths, "loading", len(paths)):
        example = read_example(path)
        frames += list(example.trial.frames)
        poses.append(example.trial.frame_states + example.shift.reading)
    true = model.normalizer.state(torch.from_numpy(np.concatenate(poses)))

    def loss(rng: np.random.Generator) -> Tensor:
        chosen = rng.integers(len(frames), size=recipe.pose.batch)
        with mixed_precision():
            tokens = encoder.backbone(torch.from_numpy(np.stack([frames[index] for index in chosen])))
        seen, log_spread = encoder.pose(tokens)
        return pose_loss(seen, log_spread, true[chosen])

    fit([encoder.backbone, encoder.pose], loss, recipe.pose, recipe.seed, checkpoint)


def train_encoder(model: Model, paths: list[Path], recipe: Recipe, checkpoint: Path) -> None:
    """`paths` must be new to the pose head, or the encoder learns to trust it too much."""
    encoder = model.grounded
    rollouts = Rollouts(paths, encoder.backbone)

    def excerpt(trial: Intervals, rng: np.random.Generator) -> Intervals:
        """Operators stop trials early."""
        length = rng.integers(1, len(trial.times) + 1) if rng.random() < CUT_SHORT else None
        return Intervals(*(field[:length] for field in trial))

    def loss(rng: np.random.Generator) -> Tensor:
        chosen = rng.integers(len(rollouts.trials), size=recipe.encoder.batch)
        with mixed_precision():
            causes, spread = encoder(stack_intervals([excerpt(rollouts.trials[index], rng) for index in chosen]))
        surprise = ((causes - rollouts.causes[chosen]) / spread).square()
        # Student's t with 4 degrees of freedom, so that a few wild trials do not steer the fit.
        likelihood: Tensor = (spread / encoder.normalizer.cause_scale).log() + 2.5 * (surprise / 2).log1p()
        return likelihood.mean()

    frozen = (encoder.backbone, encoder.pose, encoder.to_token)
    fit([part for part in encoder.children() if part not in frozen], loss, recipe.encoder, recipe.seed, checkpoint)


@torch.no_grad()
def check_encoder(model: Model, paths: list[Path]) -> dict[str, float]:
    """Measure held-out rollouts, and keep how much of its error a station repeats."""
    encoder = model.grounded
    rollouts = Rollouts(paths, encoder.backbone)
    outputs = [encoder(stack_intervals([trial])) for trial in rollouts.trials]
    causes, spread = (torch.cat(column) for column in zip(*outputs, strict=True))
    errors = causes - rollouts.causes
    scores = (errors / spread).clamp(-3, 3).unflatten(0, (-1, ROLLOUTS_PER_STATION))
    encoder.shared_error[:] = ((scores[:, 0] * scores[:, 1]).mean(0) / scores.square().mean((0, 1))).clamp(0.05, 0.95)
    bias, offset = errors.abs().rad2deg().unflatten(1, (2, -1))[..., model.card.robot.revolute].mean((0, 2))
    return {"bias_error_degrees": round(bias.item(), 3), "offset_error_degrees": round(offset.item(), 3)}
