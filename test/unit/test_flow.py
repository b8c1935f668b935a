import os
import subprocess
import sys

import numpy as np
import pytest
import torch

from sava_ros.errors import ModelError
from sava_ros.model import flow
from sava_ros.model.card import Architecture
from sava_ros.model.dit import DiT
from sava_ros.model.policy import Policy

ARCHITECTURE = Architecture(width=32)
JOINTS = 3


@pytest.fixture
def dit(rng):
    dit = DiT(ARCHITECTURE, JOINTS, observation_width=8).requires_grad_(False)
    for parameter in dit.parameters():
        parameter.normal_(0, 0.2)
    return dit


def observe(dit, chunk, prefix):
    return dit.observe(torch.ones(len(chunk), 2, 8), torch.ones(len(chunk), JOINTS), chunk, prefix, None)


class Knows:
    """A denoiser whose answer is fixed."""

    def __init__(self, dit, answer):
        self.modulation, self.answer = dit.modulation, answer

    def __call__(self, *_):
        return self.answer


def test_equation_4_is_a_straight_path_whose_velocity_is_actions_minus_noise(rng):
    actions, noise = torch.randn(2, 5)
    assert torch.equal(flow.interpolate(actions, noise, torch.tensor(0.0)), noise)
    assert torch.equal(flow.interpolate(actions, noise, torch.tensor(1.0)), actions)
    for time in torch.tensor([0.0, 0.3, 0.75]):
        noisy = flow.interpolate(actions, noise, time)
        torch.testing.assert_close(flow.velocity(actions, noisy, time, steps=4), actions - noise)


def test_equation_5_covers_the_actions_after_the_prefix(dit):
    actions, noise, guess = torch.randn(3, 1, 16, JOINTS)
    time, prefix = torch.tensor([0.4]), torch.tensor([5])
    loss = flow.flow_loss(Knows(dit, guess), None, torch.zeros(1, 32), actions, prefix, time, noise, steps=4)
    predicted = (guess - (0.4 * actions + 0.6 * noise)) / 0.6
    torch.testing.assert_close(loss, (predicted - (actions - noise))[:, 5:].square().mean())


def test_the_precise_loss_grows_evenly_with_the_error_and_heeds_the_actions_that_are_played(dit):
    actions, noise = torch.randn(2, 1, 16, JOINTS)

    def loss(place, error):
        knows = Knows(dit, actions + error * (torch.arange(16) == place)[:, None])
        return flow.flow_loss(
            knows, None, torch.zeros(1, 32), actions, torch.tensor([4]), torch.zeros(1), noise, 4, True
        )

    assert loss(3, 9.0) == loss(4, 0.0) < loss(15, 1.0) < loss(9, 1.0) == pytest.approx(loss(4, 1.0))
    assert loss(4, 3.0) - loss(4, 2.0) == pytest.approx(loss(4, 2.0) - loss(4, 1.0), rel=0.01)


def test_euler_steps_arrive_at_the_actions_and_keep_the_prefix(dit):
    actions, noise, committed = torch.randn(3, 1, 16, JOINTS)
    table = flow.modulation_table(dit, torch.zeros(32), ARCHITECTURE)
    chunk = flow.sample(Knows(dit, actions), None, table, committed, torch.tensor([5]), noise)
    assert torch.equal(chunk[:, :5], committed[:, :5])
    torch.testing.assert_close(chunk[:, 5:], actions[:, 5:])


def test_equation_7_adds_the_token_to_the_timestep_condition(dit):
    time, token = torch.tensor(0.25), torch.randn(32)
    with_token = dit.modulation(time, token)
    dit.time[-1].bias += token
    torch.testing.assert_close(dit.modulation(time, torch.zeros(32)), with_token)


def test_adaln_zero_starts_every_block_as_the_identity(rng):
    fresh = DiT(ARCHITECTURE, JOINTS, observation_width=8)
    hidden = torch.randn(1, 16, 32)
    memory = observe(fresh, torch.zeros(1, 16, JOINTS), torch.tensor([0])).memory
    signals = fresh.modulation(torch.tensor(0.5), torch.randn(32))
    assert torch.equal(fresh.blocks[0](hidden, signals[:6], memory[0]), hidden)


def test_the_cached_table_gives_each_action_its_own_flow_time(dit):
    token, chunk, given = torch.randn(32), torch.zeros(1, 16, JOINTS), []
    table = flow.modulation_table(dit, token, ARCHITECTURE)
    flow.sample(lambda _, signals, __: given.append(signals) or chunk, None, table, chunk, torch.tensor([3]), chunk)
    torch.testing.assert_close(
        torch.stack(given[2], dim=2)[0], dit.modulation(torch.tensor([1.0] * 3 + [0.5] * 13), token)
    )


@pytest.mark.parametrize("length", [0, 1, 8])
def test_what_pads_a_prefix_is_never_read(dit, length):
    chunk, noise = torch.randn(2, 1, 16, JOINTS)
    padded, prefix = chunk.clone(), torch.tensor([length])
    padded[:, length:] = torch.nan
    table = flow.modulation_table(dit, torch.zeros(32), ARCHITECTURE)
    assert torch.equal(*(flow.sample(dit, observe(dit, c, prefix), table, c, prefix, noise) for c in (chunk, padded)))


@pytest.mark.parametrize("token", [np.zeros(3), np.full(128, np.nan)])
def test_a_malformed_token_is_refused(model, token):
    with pytest.raises(ModelError, match="128 finite"):
        Policy(model).set_token(token)


@pytest.mark.parametrize("length", [0, 3, 8])
def test_the_quick_runtime_plans_what_torch_does_for_any_token_and_prefix(model, rng, length):
    quick, plain, token = Policy(model), Policy(model, eager=True), rng.normal(0, 0.3, 128)
    reading = np.array(model.card.statistics.start)
    seen = rng.integers(256, size=(3, 64, 64, 3), dtype=np.uint8), reading, reading + rng.normal(0, 0.01, (length, 14))
    for policy in (quick, plain):
        policy.set_token(token)
    np.testing.assert_allclose(quick.plan(*seen), plain.plan(*seen), atol=1e-5)


def test_the_quick_runtime_keeps_no_telemetry(tmp_path):
    script = (
        "import torch; from sava_ros.model.runtimes import onnx_runtime;"
        "print(onnx_runtime(torch.nn.ReLU(), [torch.ones(1)])([torch.ones(1)]))"
    )
    bare = {"HOME": str(tmp_path), "PYTHONPATH": os.pathsep.join(sys.path)}
    assert subprocess.check_output([sys.executable, "-c", script], env=bare, text=True) == "tensor([1.])\n"
    assert not list(tmp_path.iterdir())  # with telemetry on, it stores an identifier and a queue of events here
