from dataclasses import replace

import numpy as np
import pytest
import torch

from sava_ros.context.evidence import Evidence, encode_trial
from sava_ros.context.fusion import build_context
from sava_ros.evaluation.geometry import describe_tokens
from sava_ros.model.model import Model
from sava_ros.model.policy import Policy
from sava_ros.model.recall import WINDOW


def untrained(model, **card):
    torch.manual_seed(0)
    return Model(model.card.model_copy(update=card)).requires_grad_(False)


def test_a_memorys_window_keeps_the_newest_intervals_of_all_trials(model, probed):
    memory = untrained(model, method="memory")
    one = encode_trial(memory, probed[1])
    count = one.value.reshape(WINDOW, -1).any(1).sum()
    assert count == len(probed[1].states) // 6 < WINDOW
    trials = [Evidence(scale * one.value, one.spread) for scale in (1, 2, 3)]
    expected = np.vstack([trial.value.reshape(WINDOW, -1)[-count:] for trial in trials])[-WINDOW:]
    np.testing.assert_allclose(build_context(memory, trials).token, expected.ravel(), atol=1e-9)


def test_a_memory_starts_as_the_base_policy_and_then_heeds_its_window(model, rng):
    memory = untrained(model, method="memory")
    memory.backbone = model.backbone
    memory.adapted.load_state_dict(model.base.state_dict(), strict=False)
    seen = np.zeros((3, 64, 64, 3), np.uint8), np.array(model.card.statistics.start), np.zeros((0, 14))

    def plan(policy):
        policy.set_token(rng.normal(size=WINDOW * 128))
        policy.seed(0)
        return policy.plan(*seen)

    np.testing.assert_allclose(plan(Policy(memory)), Policy(model, base=True).plan(*seen), atol=1e-5)
    memory.adapted.to_blocks.weight.normal_()
    policy = Policy(memory)
    assert abs(plan(policy) - plan(policy)).max() > 1e-4


@pytest.mark.parametrize(
    ("ablation", "sees", "feels"),
    [("", True, True), ("patches", True, True), ("no-vision", False, True), ("no-proprioception", True, False)],
)
def test_an_ablation_removes_what_it_names(model, probed, ablation, sees, feels):
    ablated, trial = untrained(model, method="paper", ablation=ablation), probed[1]
    usual, blind, numb = (
        encode_trial(ablated, given).value
        for given in (trial, replace(trial, frames=255 - trial.frames), replace(trial, states=trial.states + 0.1))
    )
    assert (any(usual != blind), any(usual != numb)) == (sees, feels)


def test_geometry_tells_signed_axes_from_one_scale_of_failure(rng):
    signs, noise = np.array([1, -1])[:, None, None], rng.normal(0, 0.002, (6, 2, 10, 32))
    linear = describe_tokens(np.eye(32)[:6, None, None] * signs + noise)
    assert (linear["opposite_signs"], linear["other_axes"]) == pytest.approx((-1, 0), abs=0.01)
    assert linear["explained_by_as_many_components_as_axes"] > 0.999
    assert describe_tokens(1 + noise)["opposite_signs"] > 0.99
