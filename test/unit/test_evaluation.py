import pytest
from command_line import sava_json

from sava_ros.evaluation.episode import Outcome
from sava_ros.evaluation.scores import recovery, score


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


@pytest.mark.parametrize("shift", ["bias", "encoder"])
def test_the_shipped_model_recovers_through_its_token(tmp_path, shift):
    arguments = [
        "eval",
        "--shift",
        shift,
        "--episodes",
        12,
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
        assert result["controls"][failing]["steady"] <= 0.6

    min(tmp_path.iterdir()).unlink()
    kept = {path: path.stat().st_mtime_ns for path in tmp_path.iterdir()}
    assert sava_json(*arguments) == result
    assert {path: path.stat().st_mtime_ns for path in kept} == kept
