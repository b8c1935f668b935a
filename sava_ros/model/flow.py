"""Flow matching (Eq. 4 and 5) with an action prefix (arXiv:2512.05964).

Committed actions stay clean at flow time 1, and only the rest of the chunk is denoised.
"""

import torch
from torch import Tensor

from sava_ros.model.card import Architecture
from sava_ros.model.dit import DiT, Observation

KNEE = 0.02  # below this an error counts by its square
PRECISE_SCALE = 0.3  # makes the two losses pull about as hard
EXECUTED, FADING = 6, 0.85  # later actions are usually replaced by the next chunk's


def interpolate(clean: Tensor, noise: Tensor, time: Tensor) -> Tensor:
    """Eq. 4."""
    return time * clean + (1 - time) * noise


def velocity(clean: Tensor, noisy: Tensor, time: Tensor, steps: int) -> Tensor:
    """The field that carries `noisy` to `clean`. It is capped past the last time that Euler visits."""
    return (clean - noisy) / (1 - time).clamp(min=1 / steps)


def _is_free(prefix: Tensor, length: int) -> Tensor:
    return (torch.arange(length, device=prefix.device) >= prefix[:, None])[..., None]


def _for_each_action(noisy: Tensor, clean: Tensor, free: Tensor) -> list[Tensor]:
    """Give free actions the first modulation and committed ones the second; both are [batch, signals, width]."""
    weight = free.to(noisy.dtype)
    pairs = zip(clean[:, None].unbind(2), (noisy - clean)[:, None].unbind(2), strict=True)
    return [torch.addcmul(signal, weight, change) for signal, change in pairs]


def flow_loss(
    dit: DiT,
    observation: Observation,
    token: Tensor,
    chunk: Tensor,
    prefix: Tensor,
    time: Tensor,
    noise: Tensor,
    steps: int,
    precise: bool = False,
) -> Tensor:
    """Eq. 5 over the actions after the prefix. `time` is [batch] and `token` [batch, width].

    Squares are ruled by the fast phases of a task. `precise` takes absolute errors, so that the last millimetre counts.
    """
    free, now = _is_free(prefix, chunk.shape[1]), time[:, None, None]
    modulation = dit.modulation(torch.stack([time, torch.ones_like(time)], dim=1), token[:, None])
    noisy = interpolate(chunk, noise, now)
    clean = dit(noisy * now * free, _for_each_action(modulation[:, 0], modulation[:, 1], free), observation)
    error = velocity(clean, noisy, now, steps) - velocity(chunk, noisy, now, steps)
    if not precise:
        return (error.square() * free).sum() / (free.sum() * chunk.shape[-1])
    weight = free * FADING ** (free.cumsum(1) - 1 - EXECUTED).clamp(min=0)
    return PRECISE_SCALE * ((error.square() + KNEE**2).sqrt() * weight).sum() / (weight.sum() * chunk.shape[-1])


def modulation_table(dit: DiT, token: Tensor, architecture: Architecture) -> Tensor:
    """All that depends only on the token: [flow times, signals, width], from 0 to 1."""
    return dit.modulation(torch.linspace(0, 1, architecture.flow_steps + 1, device=token.device), token)


def sample(dit: DiT, observation: Observation, table: Tensor, chunk: Tensor, prefix: Tensor, noise: Tensor) -> Tensor:
    """Euler integration from `noise`. The first `prefix` actions of `chunk` come back unchanged."""
    free, steps = _is_free(prefix, chunk.shape[1]), len(table) - 1
    noisy = noise
    for step, time in enumerate(torch.arange(steps, device=noise.device) / steps):
        rows = table.index_select(0, torch.where(free, step, steps).flatten())  # indexing copies far more slowly
        modulation = rows.view(*chunk.shape[:2], -1).split(table.shape[-1], dim=2)
        clean = dit(noisy * (time * free), modulation, observation)
        noisy = noisy + velocity(clean, noisy, time, steps) / steps
    return torch.where(free, noisy, chunk)
