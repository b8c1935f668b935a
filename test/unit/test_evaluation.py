import numpy as np
import pytest
from command_line import sava_json

from sava_ros.evaluation.episode import Outcome, Protocol, run_episode
from sava_ros.evaluation.hardship import Hardship
from sava_ros.evaluation.scores import recovery, score
from sava_ros.model.card_file import find_model
from sava_ros.robot.description import load_robot
from sava_ros.robot.shift import episode_shifts


def outcomes(successes, count=200):
    return [Outcome(None, index < successes, None) for index in range(count)]


def test_equation_9_reproduces_the_papers_figure():
    result = recovery(outcomes(580, 800), outcomes(60, 800), outcomes(710, 800))
    assert result["recovery"] == pytest.approx(0.80)
    assert result["recovery_interval"][0] < 0.80 < result["recovery_interval"][1]


def test_the_bootstrap_is_paired():
    assert recovery(outcomes(150), outcomes(20), outcomes(150))["recovery_interval"] == [1, 1]


def test_nothing_lost_is_nothing_to_recover():
    assert recovery(outcomes(200), outcomes(200), outcomes(200)) == {}


def test_within_counts_first_successes():
    assert score([Outcome(first, False, None) for first in (0, 2, None, 0)], 3)["within"] == [0.5, 0.5, 0.75]


def test_the_shipped_model_recovers_through_its_token(tmp_path):
    arguments = [
        "eval",
        "--shift",
        "mixed",
        "--episodes",
        6,
        "--trials",
        1,
        "--seed",
        5,
        "--controls",
        "--out",
        tmp_path,
    ]
    result = sava_json(*arguments)
    for working in (result, result["controls"]["oracle"], result["controls"]["direct"], *result["unshifted"].values()):
        assert working["steady"] > 0.9
    for failing in ("base", "no-token", "negated"):
        assert result["controls"][failing]["steady"] <= 0.5

    min(tmp_path.iterdir()).unlink()
    kept = {path: path.stat().st_mtime_ns for path in tmp_path.iterdir()}
    assert sava_json(*arguments) == result
    assert {path: path.stat().st_mtime_ns for path in kept} == kept


def hard(condition, encode=1, episode=0):
    shift = episode_shifts("mixed", load_robot("piper"), 5, episode + 1)[episode]
    protocol = Protocol("corn", find_model(None, "corn"), "grounded", 1, encode, 5, condition=condition)
    return run_episode(protocol, (episode, shift))


@pytest.mark.parametrize("condition", ["probe", "changes", "vanishes", "knocked", "unfamiliar", "grippers", "both"])
def test_the_shipped_model_recovers_under_hard_conditions(condition):
    results = [hard(condition, episode=episode) for episode in range(3)]
    assert sum(result.steady for result in results) >= 2
    assert np.median([result.error_degrees for result in results], axis=0).max() < 0.6


def test_a_corrupt_trial_is_counted_apart():
    result = score([hard("corrupt", 2, episode) for episode in range(2)], 1)
    assert (result["refused"], result["steady"]) == ({"clean": 0, "covered": 1, "frozen": 1}, 1)


def test_a_drift_is_gradual_and_ends_at_another_shift_of_its_kind(robot):
    hardship = Hardship("drifts", robot, episode_shifts("bias", robot, 5, 1)[0], 1, 5, 0)
    path = np.degrees([hardship.shift(number).causes for number in range(hardship.scored.stop)])
    assert (len(hardship.scored), path[:, 14:].any()) == (50, False)
    assert abs(np.diff(path, axis=0)).max() < 0.16 < 1 < abs(path[-1] - path[0]).mean()
