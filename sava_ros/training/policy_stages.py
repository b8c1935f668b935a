"""The stages that use the flow loss: the base policy, and each method's post-training."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from sava_ros.model import flow
from sava_ros.model.dit import DiT
from sava_ros.model.intervals import stack_intervals
from sava_ros.model.model import Model
from sava_ros.robot.shift import Shift, draw_training_shifts
from sava_ros.training.demonstrations import Batch, Demonstrations
from sava_ros.training.fit import fit, mixed_precision
from sava_ros.training.recipe import Recipe
from sava_ros.training.rollouts import Rollouts

FORECAST_STEPS = (0, 12, 30, 60)
FORECAST_WEIGHT = 0.03
ASTRAY_SIZES = (0.0, 0.0, 0.0, 0.03, 0.1, 0.3)
CHUNKS_PER_CONTEXT = 8


def _flow_loss(model: Model, dit: DiT, views: Tensor, token: Tensor, batch: Batch, rng: np.random.Generator) -> Tensor:
    units = model.normalizer
    chunks = units.actions(batch.chunks, batch.states)
    time = torch.from_numpy(rng.random(len(chunks), np.float32))
    noise = torch.from_numpy(rng.standard_normal(tuple(chunks.shape), np.float32))
    with mixed_precision():
        observation = dit.observe(views, units.state(batch.states), chunks, batch.prefixes)
        steps = model.card.architecture.flow_steps
        return flow.flow_loss(dit, observation, token, chunks, batch.prefixes, time, noise, steps)


def _astray(model: Model, count: int, rng: np.random.Generator) -> np.ndarray:
    """Prefix minus reading would reveal a bias, and let the DiT ignore its token. This hides it."""
    bounds = model.card.robot.vector("max_shift")
    return np.asarray(rng.normal(size=(count, len(bounds))) * rng.choice(ASTRAY_SIZES, (count, 1)) * bounds)


def train_base(model: Model, demonstrations: Demonstrations, recipe: Recipe, checkpoint: Path) -> None:
    """The backbone also forecasts the arm's pose, which teaches it where things are much sooner."""
    joints = len(model.card.robot.joints)
    forecast = nn.Linear(model.backbone.width, len(FORECAST_STEPS) * joints)
    nothing = np.zeros((recipe.base.batch, joints))
    no_token = torch.zeros(1, model.base.width)

    def loss(rng: np.random.Generator) -> Tensor:
        batch = demonstrations.draw(rng, Shift(nothing, nothing), nothing)
        with mixed_precision():
            views = model.backbone(demonstrations.pixels(batch.frames))
        poses = [model.normalizer.state(demonstrations.poses(batch.frames, ahead)) for ahead in FORECAST_STEPS]
        forecast_error = (forecast(views[:, -1].float()) - torch.cat(poses, dim=-1)).abs().mean()
        total: Tensor = _flow_loss(model, model.base, views, no_token, batch, rng) + FORECAST_WEIGHT * forecast_error
        return total

    fit([model.backbone, model.base, forecast], loss, recipe.base, recipe.seed, checkpoint)


def adapt_to_shifts(model: Model, demonstrations: Demonstrations, recipe: Recipe, checkpoint: Path) -> None:
    """`grounded`: every sample has a freshly drawn shift, and that shift's token."""
    model.adapted.load_state_dict(model.base.state_dict())
    views = demonstrations.tokens(model.backbone)

    def loss(rng: np.random.Generator) -> Tensor:
        shift = draw_training_shifts(model.card.robot, recipe.adapt.batch, rng)
        batch = demonstrations.draw(rng, shift, _astray(model, recipe.adapt.batch, rng))
        token = model.grounded.token(torch.from_numpy(shift.causes).float())
        return _flow_loss(model, model.adapted, views[batch.frames], token, batch, rng)

    fit([model.adapted, model.grounded.to_token], loss, recipe.adapt, recipe.seed, checkpoint)


def adapt_to_rollouts(
    model: Model, demonstrations: Demonstrations, rollout_paths: list[Path], recipe: Recipe, checkpoint: Path
) -> None:
    """`paper`: the encoder and the DiT learn together, from the flow loss alone."""
    model.adapted.load_state_dict(model.base.state_dict())
    views = demonstrations.tokens(model.backbone)
    rollouts = Rollouts(rollout_paths, model.encoder.backbone)

    def loss(rng: np.random.Generator) -> Tensor:
        chosen = rng.integers(len(rollouts.trials), size=recipe.paper.batch)
        causes = rollouts.causes[chosen].numpy()
        with mixed_precision():
            tokens = model.encoder(stack_intervals([rollouts.trials[index] for index in chosen])).float()
        # Before any report the token is zero, so zero has to mean a calibrated robot.
        informed = rng.random((len(chosen), 1)) > 0.1
        shift = Shift.from_causes((causes * informed).repeat(CHUNKS_PER_CONTEXT, axis=0))
        tokens = (tokens * torch.from_numpy(informed)).repeat_interleave(CHUNKS_PER_CONTEXT, dim=0)
        batch = demonstrations.draw(rng, shift, _astray(model, len(tokens), rng))
        return _flow_loss(model, model.adapted, views[batch.frames], tokens, batch, rng)

    learners = [part for part in model.encoder.children() if part is not model.encoder.backbone]
    fit([model.adapted, *learners], loss, recipe.paper, recipe.seed, checkpoint)
