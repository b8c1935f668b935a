"""A redundant arm's elbow is seen badly, and that must not cost what is known of its hand."""

import numpy as np
import pytest
import torch

from sava_ros.context.prior import posterior
from sava_ros.model.encoder.correlation import correlation, whitened_error
from sava_ros.robot.description import load_robot

ARM = load_robot("marvin_wuji").part(["left_arm"])
SWIVEL = np.array([1.0, 0, -1, 0, 1, 0, -1]) / 2
ACROSS = np.eye(7) - np.outer(SWIVEL, SWIVEL)


@pytest.fixture
def errors(rng):
    return np.radians(3 * rng.normal(size=(500, 1)) * SWIVEL + 0.15 * rng.normal(size=(500, 7)))


def test_the_estimate_keeps_what_the_joints_say_together(errors, rng):
    true, variance = np.radians(rng.uniform(-4, 4, (100, 7))), np.append(np.full(7, 1e-8), errors.var(0))

    def error_of_the_hand(assumed):
        measured = np.hstack([0 * true, true + errors[:100]])
        found = [posterior(one, variance, ARM.vector("max_shift"), assumed)[0][7:] for one in measured]
        return np.degrees(abs((found - true) @ ACROSS).mean())

    assert error_of_the_hand(correlation(torch.tensor(errors), ARM).numpy()) < 0.15
    assert error_of_the_hand(np.eye(7)) > 0.22


def test_the_loss_pulls_hardest_on_what_is_seen_well(errors):
    def preference(loss):
        (pull,) = torch.autograd.grad(loss(given := torch.tensor(errors, requires_grad=True)), given)
        return abs(pull.numpy() @ ACROSS).mean() / abs(pull.numpy() @ SWIVEL).mean()

    assert preference(lambda given: whitened_error(given, ARM)) > 3 * preference(lambda given: given.abs().mean())
