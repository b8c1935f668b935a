"""Errors that go together, as those of a redundant arm's joints do."""

import torch
from torch import Tensor

from sava_ros.robot.description import Robot

LEAST_VARIANCE = 0.004  # of any direction, where a joint has 1


def _scatter(errors: Tensor) -> Tensor:
    """Of [samples, joints], with 1 on the diagonal on average. A wild sample counts as much as any other."""
    directions = torch.nn.functional.normalize(errors.detach(), dim=1)
    return directions.T @ directions * (errors.shape[1] / len(errors))


def whitening(scatter: Tensor) -> Tensor:
    """Errors times this are uncorrelated."""
    variances, axes = torch.linalg.eigh(scatter)
    return axes * variances.clamp(min=LEAST_VARIANCE).rsqrt() @ axes.T


def whitened_error(errors: Tensor, robot: Robot) -> Tensor:
    """A loss in which a direction that is seen well is not drowned by one that is not. Every group counts alike."""
    groups = (errors[:, robot.span_of(group)] for group in robot.groups)
    losses = torch.stack([(own @ whitening(_scatter(own))).abs().mean() for own in groups])
    return (losses / losses.detach()).mean() * errors.detach().abs().mean()


def correlation(errors: Tensor, robot: Robot) -> Tensor:
    """[joints, joints], and zero between groups."""
    scatter = torch.block_diag(*(_scatter(errors[:, robot.span_of(group)]) for group in robot.groups))
    sizes = scatter.diagonal().sqrt()
    return (scatter / sizes / sizes[:, None]).lerp(torch.eye(len(sizes)).to(sizes), LEAST_VARIANCE)
