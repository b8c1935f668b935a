from dataclasses import replace

import numpy as np
import pytest
import torch

from sava_ros.context.evidence import Evidence, encode_trial
from sava_ros.context.frame_tokens import FrameTokens
from sava_ros.context.fusion import build_context, shift_token
from sava_ros.errors import DataError
from sava_ros.model.encoder.intervals import Intervals, cut_intervals, stack_intervals
from sava_ros.model.encoder.trial_transformer import rotate


def some_evidence(rng, count):
    return [Evidence(rng.normal(0, 0.03, 28), rng.uniform(1e-4, 0.01, 28)) for _ in range(count)]


def test_equation_8_sums_the_papers_tokens(paper_model, rng):
    tokens = rng.normal(size=(3, 128))
    context = build_context(paper_model, [Evidence(token, np.empty(0)) for token in tokens])
    np.testing.assert_allclose(context.token, tokens.sum(0))


@pytest.mark.parametrize("count", [1, 2, 6])
def test_grounded_tokens_sum_to_the_fused_estimates_token(model, rng, count):
    evidence = some_evidence(rng, count)
    context = build_context(model, evidence)
    assert len(context.trial_tokens) == count
    np.testing.assert_allclose(context.token, shift_token(model, context.estimate.causes), atol=1e-4)
    assert context.shares.sum() == pytest.approx(1)


def test_no_trials_and_no_shift_are_both_the_zero_token(model, paper_model):
    for token in (
        build_context(model, []).token,
        build_context(paper_model, []).token,
        shift_token(model, np.zeros(28)),
    ):
        np.testing.assert_array_equal(token, np.zeros(128))


def test_seeing_the_same_shift_again_does_not_count_it_twice(model):
    first, second = build_context(model, [Evidence(np.full(28, 0.003), np.full(28, 1e-4))] * 2).trial_tokens
    assert np.linalg.norm(second) < 0.01 * np.linalg.norm(first)


def test_rotary_attention_depends_only_on_distance(rng):
    query, key = torch.randn(2, 1, 16)
    near, later, far = (
        rotate(query, torch.tensor([a])) @ rotate(key, torch.tensor([b])).T
        for a, b in [(0.0, 3.0), (7.0, 10.0), (0.0, 9.0)]
    )
    torch.testing.assert_close(near, later)
    assert not torch.allclose(near, far)


def test_padding_a_trial_changes_nothing(model, paper_model, probed):
    for encoder in (model.encoder, paper_model.encoder):
        long = cut_intervals(probed[1], lambda kept: FrameTokens(model)(probed[1].frames[kept]))
        short = Intervals(*(field[:5] for field in long))
        alone, padded = encoder(stack_intervals([short])), encoder(stack_intervals([short, long]))
        if isinstance(alone, tuple):
            alone, padded = torch.cat(alone, 1), torch.cat(padded, 1)
        torch.testing.assert_close(alone[0], padded[0], atol=1e-5, rtol=1e-4)


def test_the_shipped_encoder_reads_a_probe(model, robot, probed):
    shift, trial = probed
    errors = abs(encode_trial(model, trial).value - shift.causes).reshape(2, -1)
    assert np.degrees(errors[:, robot.revolute]).mean() < 0.3
    assert errors[:, ~robot.revolute].max() < 0.001


def test_trials_that_tell_nothing_are_refused(model, probed):
    trial = probed[1]
    with pytest.raises(DataError, match="too short"):
        encode_trial(model, replace(trial, states=trial.states[:3]))
    with pytest.raises(DataError, match="not finite"):
        encode_trial(model, replace(trial, states=trial.states * np.nan))
