"""The stages that use the flow loss: the base policy, and each method's post-training."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from sava_ros.control.controller import USUAL_PREFIX
from sava_ros.data.trial import spread_evenly
from sava_ros.model import flow
from sava_ros.model.devices import mixed_precision, to_tensor
from sava_ros.model.dit import DiT
from sava_ros.model.encoder.intervals import stack_intervals
from sava_ros.model.model import Model
from sava_ros.model.policy import Policy
from sava_ros.progress import progress
from sava_ros.robot.shift import Shift, draw_training_shifts
from sava_ros.training.demonstrations import Batch, Demonstrations
from sava_ros.training.fit import Workplace, fit
from sava_ros.training.frames import Frames
from sava_ros.training.recipe import Recipe
from sava_ros.training.rollouts import Rollouts

FORECAST_STEPS = (0, 12, 30, 60)
FORECAST_WEIGHT, AIM_WEIGHT, AIM_UNIT = 0.03, 0.1, 0.1  # the last is a share of `max_shift`
ASTRAY_SIZES = (0.0, 0.0, 0.0, 0.03, 0.1, 0.3)
DOUBT_OF_CAUSES = (0.3, 1.0)  # a bias is read more exactly than an offset
CHUNKS_PER_CONTEXT = 8
MOST_TOKEN_BYTES = 2e9
MOST_CHECKED_FRAMES = 500


def _flow_loss(
    model: Model, dit: DiT, views: Tensor, token: Tensor, batch: Batch, recipe: Recipe, rng: np.random.Generator
) -> Tensor:
    units, steps = model.normalizer, model.card.architecture.flow_steps
    time, noise = rng.random(len(batch.chunks), np.float32), rng.standard_normal(batch.chunks.shape, np.float32)
    states, chunks, prefixes, times, noises = (to_tensor(array, model.device) for array in (*batch[1:], time, noise))
    chunks = units.actions(chunks, states)
    with mixed_precision():
        observation = dit.observe(views, units.state(states), chunks, prefixes, token)
        return flow.flow_loss(dit, observation, token, chunks, prefixes, times, noises, steps, recipe.precise)


def _astray(model: Model, count: int, rng: np.random.Generator) -> np.ndarray:
    """Prefix minus reading would reveal a bias, and let the DiT ignore its token. This hides it."""
    bounds = model.card.robot.vector("max_shift")
    return np.asarray(rng.normal(size=(count, len(bounds))) * rng.choice(ASTRAY_SIZES, (count, 1)) * bounds)


def _misjudged(shift: Shift, doubt: float, model: Model, rng: np.random.Generator) -> np.ndarray:
    if not doubt:
        return shift.causes
    sizes = doubt * np.kron(DOUBT_OF_CAUSES, model.card.robot.vector("max_shift"))
    return np.asarray(
        shift.causes + rng.normal(size=shift.causes.shape) * rng.uniform(0, 2, (len(shift.causes), 1)) * sizes
    )


def _slightly_misread(share: float, count: int, model: Model, rng: np.random.Generator) -> Shift:
    bounds = model.card.robot.vector("max_shift")
    offsets = np.zeros((count, len(bounds)))
    if share:
        offsets = rng.normal(size=offsets.shape) * rng.uniform(0, 2, (count, 1)) * share * bounds
    return Shift(offsets, offsets)


def _blindfolded(batch: Batch, share: float, frames: int, model: Model, rng: np.random.Generator) -> Batch:
    if not share:
        return batch
    chosen = rng.random(len(batch.frames)) < share
    displaced = rng.normal(size=batch.states.shape) * model.card.statistics.state_scale * chosen[:, None]
    others = np.where(chosen, rng.integers(frames, size=len(chosen)), batch.frames)
    return Batch(others, batch.states + displaced, batch.chunks + displaced[:, None], batch.prefixes)


def _frozen_views(model: Model, demonstrations: Demonstrations, place: Workplace) -> Callable[[np.ndarray], Tensor]:
    """The trained backbone's tokens of any frames: kept in memory if they fit, else computed each time."""
    frames = Frames(demonstrations.paths, model.backbone, model, place.features)

    def views(numbers: np.ndarray) -> Tensor:
        tokens: Tensor = model.backbone(frames[numbers])
        return tokens

    if views(np.zeros(1, int)).nbytes * len(frames) > MOST_TOKEN_BYTES:
        return views
    batches = np.array_split(np.arange(len(frames)), len(frames) // 128 + 1)
    return torch.cat([views(batch) for batch in progress(batches, "tokens", len(batches))]).__getitem__


def train_base(model: Model, demonstrations: Demonstrations, recipe: Recipe, place: Workplace) -> None:
    """The backbone also forecasts the arm's pose, which teaches it where things are much sooner.

    With `by_sight` it also tells how far the arms are off target, and the readings are too rough to tell the DiT that.
    """
    frames, joints = Frames(demonstrations.paths, model.backbone, model, place.features), len(model.card.robot.joints)
    frames.calibrate()
    forecast = nn.Linear(model.backbone.width, len(FORECAST_STEPS) * joints).to(model.device)
    arms, bounds = model.card.robot.arm_joints, model.card.robot.vector("max_shift")
    aim = nn.Linear(model.backbone.width, int(arms.sum())).to(model.device)
    no_token = torch.zeros(1, model.base.width, device=model.device)

    def loss(rng: np.random.Generator, count: int) -> Tensor:
        batch = demonstrations.draw(
            rng, _slightly_misread(recipe.by_sight, count, model, rng), np.zeros((count, joints))
        )
        batch = _blindfolded(batch, recipe.blindfold, len(demonstrations), model, rng)
        with mixed_precision():
            views = model.backbone(frames[batch.frames])
        poses = np.stack([demonstrations.poses(batch.frames, ahead) for ahead in FORECAST_STEPS], axis=1)
        forecast_error = forecast(views[:, -1].float()) - model.normalizer.state(
            to_tensor(poses, model.device)
        ).flatten(1)
        total: Tensor = _flow_loss(model, model.base, views, no_token, batch, recipe, rng)
        if recipe.by_sight:
            off_target = (demonstrations.off_target(batch.frames) / (AIM_UNIT * bounds))[:, arms]
            total = total + AIM_WEIGHT * (aim(views[:, -1].float()) - to_tensor(off_target, model.device)).abs().mean()
        return total + FORECAST_WEIGHT * forecast_error.abs().mean()

    fit(
        [model.backbone, model.base, forecast, *([aim] if recipe.by_sight else [])],
        loss,
        recipe.base,
        recipe.seed,
        place,
    )


@torch.no_grad()
def check_policy(model: Model, unseen: Demonstrations, place: Workplace) -> dict[str, float]:
    """Root mean square errors of the arm joints over a chunk, after actions already committed, as when it runs."""
    frames, policy = Frames(unseen.paths, model.backbone, model, place.features), Policy(model, base=True)
    prefix, errors = min(USUAL_PREFIX, model.card.architecture.max_prefix), []
    for frame in spread_evenly(len(frames), MOST_CHECKED_FRAMES):
        state, true = unseen.moment(frame)
        planned = policy.plan_from(frames[np.array([frame])], state, true[:prefix])
        errors.append(
            [(guess - true)[prefix:, model.card.robot.arm_joints] for guess in (planned, state, true[prefix - 1])]
        )
    degrees = np.degrees(np.sqrt(np.square(errors).mean((0, 2, 3), dtype=float))).round(3).tolist()
    names = ("action", "holding_still", "holding_the_command")
    return {f"{name}_error_degrees": error for name, error in zip(names, degrees, strict=True)}


def adapt_to_shifts(model: Model, demonstrations: Demonstrations, recipe: Recipe, place: Workplace) -> None:
    """Every sample has a freshly drawn shift. `grounded` is given that shift's token, and `shift-data` is not."""
    model.adapted.load_state_dict(model.base.state_dict())
    views, is_told = _frozen_views(model, demonstrations, place), recipe.method == "grounded"

    def loss(rng: np.random.Generator, count: int) -> Tensor:
        shift = draw_training_shifts(model.card.robot, count, rng)
        batch = demonstrations.draw(rng, shift, _astray(model, count, rng))
        batch = _blindfolded(batch, recipe.blindfold, len(demonstrations), model, rng)
        causes = to_tensor(_misjudged(shift, recipe.doubt, model, rng), model.device)
        token = model.grounded.token(causes) if is_told else causes.new_zeros(1, model.adapted.width)
        return _flow_loss(model, model.adapted, views(batch.frames), token, batch, recipe, rng)

    fit([model.adapted, *([model.grounded.to_token] if is_told else [])], loss, recipe.adapt, recipe.seed, place)


def adapt_to_rollouts(
    model: Model, demonstrations: Demonstrations, rollout_paths: list[Path], recipe: Recipe, place: Workplace
) -> None:
    """`paper` and `memory`: the encoder and the DiT learn together, from the flow loss alone."""
    model.adapted.load_state_dict(model.base.state_dict(), strict=recipe.method != "memory")
    views = _frozen_views(model, demonstrations, place)
    Frames(rollout_paths, model.encoder.backbone, model, place.features).calibrate()
    rollouts = Rollouts(rollout_paths, model, place.features)

    def loss(rng: np.random.Generator, count: int) -> Tensor:
        chosen = rng.integers(len(rollouts.trials), size=count)
        with mixed_precision():
            tokens = model.encoder(stack_intervals([rollouts.trials[index] for index in chosen])).float()
        # Before any report the token is zero, so zero has to mean a calibrated robot.
        informed = rng.random((count, 1)) > 0.1
        shift = Shift.from_causes((rollouts.causes[chosen] * informed).repeat(CHUNKS_PER_CONTEXT, axis=0))
        tokens = (tokens * to_tensor(informed, model.device)).repeat_interleave(CHUNKS_PER_CONTEXT, dim=0)
        batch = demonstrations.draw(rng, shift, _astray(model, len(tokens), rng))
        return _flow_loss(model, model.adapted, views(batch.frames), tokens, batch, recipe, rng)

    learners = [part for part in model.encoder.children() if part is not model.encoder.backbone]
    fit([model.adapted, *learners], loss, recipe.paper, recipe.seed, place)
