"""Success rates and recovery (Eq. 9), with paired bootstrap intervals."""

from collections import defaultdict
from typing import Any

import numpy as np

from sava_ros.evaluation.episode import Outcome

RESAMPLES = 2000


def _resampled(outcomes: list[Outcome]) -> np.ndarray:
    """Steady success in each resample. The draws depend only on the count, which pairs methods."""
    picks = np.random.default_rng(0).integers(len(outcomes), size=(RESAMPLES, len(outcomes)))
    return np.asarray(np.array([outcome.steady for outcome in outcomes])[picks].mean(1))


def _interval(values: np.ndarray) -> list[float]:
    return [round(float(bound), 4) for bound in np.percentile(values, [2.5, 97.5])]


def steady_rate(outcomes: list[Outcome]) -> float:
    return float(np.mean([outcome.steady for outcome in outcomes]))


def score(outcomes: list[Outcome], trials: int) -> dict[str, Any]:
    firsts = np.array([trials if outcome.first_success is None else outcome.first_success for outcome in outcomes])
    result = {
        "within": [float(np.mean(firsts <= number)) for number in range(trials)],
        "steady": steady_rate(outcomes),
        "steady_interval": _interval(_resampled(outcomes)),
    }
    if errors := [outcome.error_degrees for outcome in outcomes if outcome.error_degrees]:
        result["error_degrees"] = dict(zip(("bias", "offset"), np.mean(errors, 0).round(3).tolist(), strict=True))
    return result | _over_the_trials(outcomes)


def _over_the_trials(outcomes: list[Outcome]) -> dict[str, Any]:
    """Entry i of `by_trial` is the trial with i reports or probes behind it."""
    rows: dict[int, list[list[float]]] = defaultdict(list)
    refusals: dict[str, list[bool]] = defaultdict(list)
    for outcome in outcomes:
        for number, *row in outcome.progress:
            rows[int(number)].append(row)
        for corruption, was_refused in outcome.reports:
            refusals[corruption or "clean"].append(was_refused)
    by_trial = {}
    for number, found in rows.items():
        success, *accuracy = np.mean(found, 0).tolist()
        by_trial[str(number)] = {"success": round(success, 4)}
        if accuracy:
            bias, offset, covered, shifted = accuracy
            by_trial[str(number)] |= {"bias_error": round(bias, 3), "offset_error": round(offset, 3)}
            by_trial[str(number)] |= {"coverage": round(covered / shifted, 3)} if shifted else {}
    refused = {kind: round(float(np.mean(found)), 4) for kind, found in sorted(refusals.items())}
    return {"by_trial": by_trial, "refused": refused} if by_trial else {}


def recovery(method: list[Outcome], shifted_base: list[Outcome], nominal_base: list[Outcome]) -> dict[str, Any]:
    """Empty where the shift costs the base policy nothing, as there is nothing to recover."""
    lost = steady_rate(nominal_base) - steady_rate(shifted_base)
    if lost <= 0:
        return {}
    floor = _resampled(shifted_base)
    regained, losses = _resampled(method) - floor, _resampled(nominal_base) - floor
    return {
        "recovery": round((steady_rate(method) - steady_rate(shifted_base)) / lost, 4),
        "recovery_interval": _interval(regained[losses > 0] / losses[losses > 0]),
    }
