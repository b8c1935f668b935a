"""The grounded encoder's stages: seeing the joints, then weighing a trial's evidence."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from sava_ros.context.estimate import INTERVAL_90
from sava_ros.data.examples import read_example
from sava_ros.model.devices import mixed_precision, to_tensor
from sava_ros.model.encoder.correlation import correlation, whitened_error, whitening
from sava_ros.model.encoder.intervals import Intervals, stack_intervals
from sava_ros.model.encoder.pose_head import pose_loss
from sava_ros.model.model import Model
from sava_ros.robot.shift import Shift, draw_training_shifts
from sava_ros.training.fit import Workplace, fit
from sava_ros.training.frames import Frames
from sava_ros.training.recipe import Recipe
from sava_ros.training.rollouts import Rollouts
from sava_ros.training.splits import ROLLOUTS_PER_STATION, EncoderData

CUT_SHORT = 0.3
SERVO_TRIALS = 200
WHITENED_WEIGHT = 4.0
DEMONSTRATIONS_WORTH = 60  # rollouts: with that many, half of the samples are real
ASTRAY_AFTER = (1, 8)  # intervals
ASTRAY_FROM_CAUSES = (3.0, 0.3)  # an arm that only misreads stays near the task
UNKNOWN_SHARED_ERROR, STATIONS_TO_KNOW = 0.5, 20


def train_pose(model: Model, paths: list[Path], recipe: Recipe, place: Workplace) -> None:
    """The dense loss. The true pose is the reading plus the injected shift, on a real robot too."""
    encoder = model.grounded
    frames = Frames(paths, encoder.backbone, model, place.features)
    frames.calibrate()
    examples = (read_example(path, with_frames=False) for path in paths)
    poses = np.concatenate([example.trial.frame_states + example.shift.reading for example in examples])
    true = model.normalizer.state(to_tensor(poses, model.device))

    def loss(rng: np.random.Generator, count: int) -> Tensor:
        chosen = rng.integers(len(frames), size=count)
        with mixed_precision():
            tokens = encoder.backbone(frames[chosen])
        seen, log_spread = encoder.pose(tokens)
        total = pose_loss(seen, log_spread, true[chosen])
        if recipe.correlated:
            errors = (seen - true[chosen]) * model.normalizer.state_scale / model.normalizer.shift_scale
            total = total + WHITENED_WEIGHT * whitened_error(errors, model.card.robot)
        return total

    fit([encoder.backbone, encoder.pose], loss, recipe.pose, recipe.seed, place)


def _gone_astray(trial: Intervals, causes: np.ndarray, model: Model, rng: np.random.Generator) -> Intervals:
    """A biased arm soon leaves the demonstrations' poses, where it is seen wrongly, and may jam.

    No demonstration shows that, so it is imitated by errors that grow with the shift and set in after a while.
    """
    bounds, (count, joints) = model.card.robot.vector("max_shift"), trial.frame_states.shape
    size = bounds * (abs(causes.reshape(2, -1) / bounds).mean(1) @ ASTRAY_FROM_CAUSES)

    def errors(roughness: float) -> Tensor:
        since = np.maximum(np.arange(count) - rng.integers(*ASTRAY_AFTER), 0)[:, None]
        wander = rng.normal(size=joints) + roughness * rng.normal(size=(count, joints)).cumsum(0)
        wander *= rng.lognormal(-0.5, 0.7) * np.minimum(since / rng.uniform(1, 8), 1)
        return to_tensor(size * wander, model.device)

    jams = errors(rng.uniform(0, 0.2)) / 4
    # A trial's first command is the reading, so its first interval does not show the whole bias.
    jams[0] += to_tensor(causes[:joints] * rng.normal(0.3, 0.3, joints), model.device)
    return trial._replace(frame_states=trial.frame_states + errors(0.3), commands=trial.commands + jams[:, None])


def _sighting_errors(model: Model, examples: Rollouts) -> Tensor:
    """Of each trial's mean sighting, in units of the largest shift."""
    seen = torch.stack([model.grounded.misreadings(trial)[0].mean(0) for trial in examples.trials])
    return seen - to_tensor(Shift.from_causes(examples.causes).reading, model.device) / model.normalizer.shift_scale


def train_encoder(model: Model, data: EncoderData, recipe: Recipe, place: Workplace) -> None:
    encoder, real = model.grounded, len(data.rollouts)
    examples = Rollouts(data.rollouts + data.demonstrations, model, place.features)
    biases = to_tensor(np.split(examples.causes[-SERVO_TRIALS:], 2, axis=1)[0], model.device)
    encoder.fit_servos(stack_intervals(examples.trials[-SERVO_TRIALS:]), biases)

    if recipe.correlated:
        encoder.correlation[:] = correlation(_sighting_errors(model, examples), model.card.robot)
    apart = torch.block_diag(torch.eye(len(encoder.correlation), device=model.device), whitening(encoder.correlation))

    def draw(rng: np.random.Generator) -> tuple[Intervals, np.ndarray]:
        """Where trials are few, each is given a fresh shift, so that none can be learnt by heart."""
        is_demonstration = data.demonstrations and rng.random() > real / (real + DEMONSTRATIONS_WORTH)
        number = int(rng.integers(real, len(examples.trials)) if is_demonstration else rng.integers(real))
        trial, causes = examples.trials[number], examples.causes[number]
        if data.demonstrations:
            causes = draw_training_shifts(model.card.robot, 1, rng).causes[0]
            trial = examples.relabelled(number, causes)
        if is_demonstration:
            trial = _gone_astray(trial, causes, model, rng)
        # Operators stop trials early.
        length = rng.integers(1, len(trial.times) + 1) if rng.random() < CUT_SHORT else None
        return Intervals(*(field[:length] for field in trial)), causes

    def loss(rng: np.random.Generator, count: int) -> Tensor:
        trials, true = zip(*(draw(rng) for _ in range(count)), strict=True)
        with mixed_precision():
            causes, spread = encoder(stack_intervals(list(trials)))
        surprise = (((causes - to_tensor(np.stack(true), model.device)) / spread) @ apart).square()
        # Student's t with 4 degrees of freedom, so that a few wild trials do not steer the fit.
        likelihood: Tensor = (spread / encoder.normalizer.cause_scale).log() + 2.5 * (surprise / 2).log1p()
        return likelihood.mean()

    frozen = (encoder.backbone, encoder.pose, encoder.to_token)
    fit([part for part in encoder.children() if part not in frozen], loss, recipe.encoder, recipe.seed, place)


@torch.no_grad()
def check_encoder(model: Model, data: EncoderData, place: Workplace) -> dict[str, float]:
    """Measure held-out trials, calibrate the spread on them, and keep how much of its error a station repeats."""
    encoder, examples = model.grounded, Rollouts(data.held_out, model, place.features)
    true, count = examples.causes, len(data.held_out)
    if not data.held_out_are_rollouts:
        true = draw_training_shifts(model.card.robot, count, np.random.default_rng(0)).causes
    outputs = [encoder(stack_intervals([examples.relabelled(number, true[number])])) for number in range(count)]
    causes, spread = (torch.cat(column).cpu() for column in zip(*outputs, strict=True))
    errors = causes - torch.from_numpy(true)
    encoder.shared_error[:] = UNKNOWN_SHARED_ERROR
    if data.held_out_are_rollouts and count >= STATIONS_TO_KNOW * ROLLOUTS_PER_STATION:
        # So that a 90% interval covers 90% of the held-out biases, and of the offsets.
        surprises = (errors / spread).abs().unflatten(1, (2, -1)).transpose(0, 1).flatten(1)
        encoder.widen((surprises.quantile(0.9, dim=1) / INTERVAL_90).repeat_interleave(errors.shape[1] // 2))
        scores = (errors / spread).clamp(-3, 3).unflatten(0, (-1, ROLLOUTS_PER_STATION))
        encoder.shared_error[:] = ((scores[:, 0] * scores[:, 1]).mean(0) / scores.square().mean((0, 1))).clamp(
            0.05, 0.95
        )
    bias, offset = errors.abs().rad2deg().unflatten(1, (2, -1))[..., model.card.robot.revolute].mean((0, 2))
    found = {"bias_error_degrees": round(bias.item(), 3), "offset_error_degrees": round(offset.item(), 3)}
    return found | {"rollouts": count * data.held_out_are_rollouts}
