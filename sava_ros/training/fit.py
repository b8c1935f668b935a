"""The optimisation loop that every stage shares. It resumes exactly where it stopped."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save
from torch import Tensor, nn
from torch.utils.tensorboard import SummaryWriter

from sava_ros import cluster
from sava_ros.errors import ConfigError
from sava_ros.files import write_atomically
from sava_ros.heap import keep_freed_memory
from sava_ros.model.devices import best_device
from sava_ros.progress import progress
from sava_ros.training.recipe import Schedule

CHECKPOINT_SECONDS = 30
WARM_UP = 0.02
STEPS_PER_POINT = 10
NARROWEST_MUON_MATRIX = 32

Loss = Callable[[np.random.Generator, int], Tensor]  # of that many samples


@dataclass(frozen=True)
class Workplace:
    checkpoint: Path
    features: Path


def _optimizers(parameters: list[nn.Parameter], rate: float) -> list[torch.optim.Optimizer]:
    def is_matrix(parameter: Tensor) -> bool:
        return parameter.ndim == 2 and min(parameter.shape) >= NARROWEST_MUON_MATRIX

    return [
        torch.optim.Muon(list(filter(is_matrix, parameters)), rate, 0.03, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW([p for p in parameters if not is_matrix(p)], rate, (0.9, 0.99), weight_decay=0, fused=True),
    ]


def _save(path: Path, step: int, parameters: list[nn.Parameter], optimizers: list[torch.optim.Optimizer]) -> None:
    tensors = {"step": torch.tensor(step), "weights": nn.utils.parameters_to_vector(parameters).detach()}
    for which, optimizer in enumerate(optimizers):
        for index, state in optimizer.state_dict()["state"].items():
            tensors |= {f"{which}/{index}/{name}": value.contiguous() for name, value in state.items()}
    write_atomically(path, save(tensors))


def _restore(path: Path, parameters: list[nn.Parameter], optimizers: list[torch.optim.Optimizer]) -> int:
    tensors = load_file(path)
    step = int(tensors.pop("step"))
    for parameter, values in zip(
        parameters, tensors.pop("weights").split([p.numel() for p in parameters]), strict=True
    ):
        parameter.data.copy_(values.view_as(parameter))
    states = [optimizer.state_dict() for optimizer in optimizers]
    for key, value in tensors.items():
        which, index, name = key.split("/")
        states[int(which)]["state"].setdefault(int(index), {})[name] = value
    for optimizer, state in zip(optimizers, states, strict=True):
        optimizer.load_state_dict(state)
    return step


def _add_up_gradients(parameters: list[nn.Parameter]) -> None:
    gradients = [parameter.grad for parameter in parameters if parameter.grad is not None]
    total = cluster.add_up(torch.cat([gradient.flatten() for gradient in gradients]))
    for gradient, values in zip(gradients, total.split([gradient.numel() for gradient in gradients]), strict=True):
        gradient.copy_(values.view_as(gradient))


def _accumulate(loss_of: Loss, schedule: Schedule, seed: int, step: int) -> Tensor:
    """A step's slices are the same whoever computes them, so any number of processes trains alike."""
    slices, total = max(schedule.slices, cluster.size()), torch.zeros((), device=best_device())
    for part in cluster.own_share(range(slices)):
        loss = loss_of(np.random.default_rng([seed, step, part]), math.ceil(schedule.batch / slices)) / slices
        loss.backward()
        total += loss.detach()
    return total


def fit(parts: list[nn.Module], loss_of: Loss, schedule: Schedule, seed: int, place: Workplace) -> None:
    """Train `parts`. A step's randomness depends only on the seed and the step."""
    keep_freed_memory()
    trained, checkpoint = nn.ModuleList(parts).requires_grad_(), place.checkpoint
    parameters = list(trained.parameters())
    optimizers = _optimizers(parameters, schedule.learning_rate)
    first = _restore(checkpoint, parameters, optimizers) if checkpoint.exists() else 0
    curves = SummaryWriter(checkpoint.parent / "curves", purge_step=first) if cluster.rank() == 0 else None
    save_at, average = time.monotonic() + CHECKPOINT_SECONDS, None
    bar = progress(range(first, schedule.steps), checkpoint.stem, schedule.steps, first)
    for step in bar:
        if not math.isfinite(value := cluster.add_up(_accumulate(loss_of, schedule, seed, step)).item()):
            raise ConfigError(f"{checkpoint.stem} training diverged at step {step}; lower its learning_rate")
        if cluster.size() > 1:
            _add_up_gradients(parameters)
        norm = nn.utils.clip_grad_norm_(parameters, 1.0, foreach=True)
        done = (step + 0.5) / schedule.steps
        rate = schedule.learning_rate * min(done / WARM_UP, 1 - done)
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = rate
            optimizer.step()
            optimizer.zero_grad()
        average = value if average is None else 0.98 * average + 0.02 * value
        bar.set_postfix(loss=f"{average:.5f}", refresh=False)
        if curves and step % STEPS_PER_POINT == 0:
            for name, point in {"loss": value, "gradient_norm": norm, "learning_rate": rate}.items():
                curves.add_scalar(name, point, step)
        if cluster.rank() == 0 and (began := time.monotonic()) > save_at:
            _save(checkpoint, step + 1, parameters, optimizers)
            # A large model's checkpoints are spaced out, to take a tenth of the time at most.
            save_at = time.monotonic() + CHECKPOINT_SECONDS * max(1, (time.monotonic() - began) / 3)
    if curves:
        curves.close()
    trained.requires_grad_(False)
