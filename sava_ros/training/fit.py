"""The optimisation loop that every stage shares. It resumes exactly where it stopped."""

import ctypes
import math
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save
from torch import Tensor, nn

from sava_ros.errors import ConfigError
from sava_ros.files import write_atomically
from sava_ros.progress import progress
from sava_ros.training.recipe import Schedule

CHECKPOINT_SECONDS = 30
WARM_UP = 0.02
NARROWEST_MUON_MATRIX = 32
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3

Loss = Callable[[np.random.Generator], Tensor]


def mixed_precision() -> torch.autocast:
    """bfloat16 halves a step where the processor has it, and is far slower where it is emulated."""
    return torch.autocast("cpu", torch.bfloat16, enabled=bool(torch.cpu.get_capabilities().get("avx512_bf16")))


def _keep_freed_memory() -> None:
    """glibc would hand each step's activations back to the kernel, which costs a quarter of the step."""
    for option in (M_TRIM_THRESHOLD, M_MMAP_THRESHOLD):
        ctypes.CDLL(None).mallopt(option, 1 << 30)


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


def fit(parts: list[nn.Module], loss_of: Loss, schedule: Schedule, seed: int, checkpoint: Path) -> None:
    """Train `parts`. A step's randomness depends only on the seed and the step."""
    _keep_freed_memory()
    trained = nn.ModuleList(parts).requires_grad_()
    parameters = list(trained.parameters())
    optimizers = _optimizers(parameters, schedule.learning_rate)
    first = _restore(checkpoint, parameters, optimizers) if checkpoint.exists() else 0
    saved_at, average = time.monotonic(), None
    bar = progress(range(first, schedule.steps), checkpoint.stem, schedule.steps, first)
    for step in bar:
        loss = loss_of(np.random.default_rng([seed, step]))
        if not math.isfinite(value := loss.item()):
            raise ConfigError(f"{checkpoint.stem} training diverged at step {step}; lower its learning_rate")
        loss.backward()
        nn.utils.clip_grad_norm_(parameters, 1.0, foreach=True)
        done = (step + 0.5) / schedule.steps
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = schedule.learning_rate * min(done / WARM_UP, 1 - done)
            optimizer.step()
            optimizer.zero_grad()
        average = value if average is None else 0.98 * average + 0.02 * value
        bar.set_postfix(loss=f"{average:.5f}", refresh=False)
        if time.monotonic() - saved_at > CHECKPOINT_SECONDS:
            _save(checkpoint, step + 1, parameters, optimizers)
            saved_at = time.monotonic()
    trained.requires_grad_(False)
