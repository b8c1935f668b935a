"""How trials are weighed against each other and against the prior. Angles are in degrees until they go in."""

import numpy as np
import pytest

from sava_ros.context.evidence import Evidence
from sava_ros.context.prior import posterior
from sava_ros.context.tracker import Tracker

MAX_SHIFT = np.radians(np.full(12, 8.0))


def tracked(values, spread, shared=0.0):
    tracker = Tracker(np.tile(MAX_SHIFT, 2), np.full(24, shared))
    for value in values:
        tracker.add(Evidence(np.radians(value + np.zeros(24)), np.radians(np.full(24, spread))))
    return tracker


def believed(bias, bias_spread, offset, offset_spread):
    measured, spread = (np.radians(np.repeat(pair, 12)) for pair in ((bias, offset), (bias_spread, offset_spread)))
    return np.degrees(posterior(measured, spread**2, MAX_SHIFT, np.eye(len(MAX_SHIFT)))[0].reshape(2, -1).mean(1))


def test_a_doubtful_offset_beside_a_clear_bias_is_not_believed_but_a_clear_one_is():
    np.testing.assert_allclose(believed(3, 0.05, 1, 1.5), [3, 0], atol=0.15)
    np.testing.assert_allclose(believed(3, 0.05, 1, 0.1), [3, 1], atol=0.02)
    assert believed(0, 0.05, 2, 1)[1] > 1.7


@pytest.mark.parametrize("seed", range(20))
def test_the_prior_only_ever_shrinks_and_keeps_signs(seed):
    rng = np.random.default_rng(seed)
    measured, variance = rng.normal(size=24) * 10 ** rng.uniform(-4, 1, 24), 10 ** rng.uniform(-10, 6, 24)
    mean, spread = posterior(measured, variance, MAX_SHIFT, np.eye(len(MAX_SHIFT)))
    assert ((mean / measured >= 0) & (mean / measured <= 1 + 1e-9) & (spread > 0)).all()
    np.testing.assert_allclose(posterior(-measured, variance, MAX_SHIFT, np.eye(len(MAX_SHIFT)))[0], -mean)


@pytest.mark.parametrize("count", [1, 6, 20])
def test_intervals_cover_as_they_claim_while_nothing_changes(rng, count):
    covered = []
    for _ in range(60):
        tracker = tracked(0.1 * (0.6 * rng.normal(size=24) + 0.8 * rng.normal(size=(count, 24))), 0.1, shared=0.36)
        covered.append(abs(tracker.mean) < 1.645 * np.sqrt(tracker.variance))
    assert 0.87 < np.mean(covered) < 0.93


def test_error_that_trials_share_never_averages_out():
    scatter = np.random.default_rng(0).normal(0, 0.1 * np.sqrt(0.75), (100, 24))
    assert 0.05 < np.degrees(np.sqrt(tracked(1 + scatter, 0.1, shared=0.25).variance[0])) < 0.065


@pytest.mark.parametrize("true_spread", [0.06, 0.2])
def test_a_station_whose_trials_scatter_unlike_their_claim_still_gets_honest_intervals(rng, true_spread):
    trackers = [tracked(rng.normal(0, true_spread, (10, 24)), 0.1) for _ in range(40)]
    assert 0.85 < np.mean([abs(tracker.mean) < 1.645 * np.sqrt(tracker.variance) for tracker in trackers]) < 0.95


def test_a_vague_trial_changes_little():
    tracker = tracked([1.0], 0.1)
    tracker.add(Evidence(np.radians(np.full(24, 3.0)), np.radians(np.full(24, 3.0))))
    np.testing.assert_allclose(np.degrees(tracker.mean), 1, atol=0.03)


def test_one_trial_outweighs_twenty_from_before_a_repair():
    np.testing.assert_allclose(np.degrees(tracked([3.0] * 20 + [0.0], 0.1).mean), 0, atol=0.02)


def test_a_joint_that_slips_alone_leaves_the_others_their_evidence():
    tracker = tracked([0.0] * 10 + [np.eye(24)[3] * 3], 0.05)
    assert tracker.weights[-1, 3] > 0.95
    assert np.delete(tracker.weights[-1], 3).max() < 0.3


def test_slow_drift_is_followed():
    assert np.degrees(tracked(np.linspace(0, 4, 50), 0.03).mean[0]) == pytest.approx(4, abs=0.2)
