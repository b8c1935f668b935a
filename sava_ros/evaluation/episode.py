"""One episode of the protocol: one station, a new scene for each trial."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import get_args

import numpy as np

from sava_ros.context.estimate import INTERVAL_90, Estimate
from sava_ros.context.fusion import Context, shift_token
from sava_ros.context.memory import Memory
from sava_ros.evaluation.attempt import Attempt
from sava_ros.evaluation.hardship import Condition, Hardship
from sava_ros.evaluation.workers import shared_model
from sava_ros.model.card import Method
from sava_ros.model.model import Model
from sava_ros.robot.description import Robot
from sava_ros.robot.shift import PROTOCOL_DEGREES, Shift

TRAINED_METHODS = get_args(Method)
CONTROLS = ("base", "no-token", "negated", "oracle", "direct")
NEED_ESTIMATE = ("oracle", "direct")
IGNORE_REPORTS = ("base", "no-token", "oracle", "shift-data")


@dataclass(frozen=True)
class Protocol:
    task: str
    model: Path
    method: str
    trials: int
    encode: int
    seed: int
    instruction: str = ""
    condition: Condition = "usual"
    degrees: float = PROTOCOL_DEGREES
    contexts: int = 0  # the most trials that are ever encoded; 0 is no limit


@dataclass(frozen=True)
class Outcome:
    first_success: int | None  # among the first `trials`, counted from 0
    steady: float  # the share of the scored trials that succeeded; but for drift there is one
    error_degrees: list[float] | None  # of the estimated bias and offset, behind the last of them
    # For each trial that ran with a report behind it: its number, success, and `_accuracy`.
    progress: list[list[float]] = field(default_factory=list)
    reports: list[tuple[str, bool]] = field(default_factory=list)  # its corruption, if any, and whether it was refused


def _accuracy(estimate: Estimate, true: np.ndarray, robot: Robot) -> list[float]:
    """Mean errors in degrees, then how many shifted arm causes the 90% intervals cover, and how many there are."""
    errors, shifted = abs(estimate.causes - true), (true != 0) & np.tile(robot.revolute, 2)
    means = np.degrees(errors).reshape(2, -1)[:, robot.revolute].mean(1)
    return [*means.tolist(), int((errors <= INTERVAL_90 * estimate.spread)[shifted].sum()), int(shifted.sum())]


def _steering(method: str, model: Model, context: Context, shift: Shift) -> tuple[np.ndarray | None, Shift]:
    """The token, or none for the base policy, and the correction that is made outside the policy."""
    nothing = Shift.zero(model.card.robot)
    if method in ("base", "direct"):
        return None, context.estimate.shift if method == "direct" and context.estimate else nothing
    token = shift_token(model, shift.causes) if method == "oracle" else context.token
    return -token if method == "negated" else token, nothing


def run_episode(protocol: Protocol, episode: tuple[int, Shift], kept_in: Path | None = None) -> Outcome:
    """The first `encode` trials are reported as failures, and later ones as they turned out."""
    (index, first_shift), listens, model = episode, protocol.method not in IGNORE_REPORTS, shared_model(protocol.model)
    hardship = Hardship(protocol.condition, model.card.robot, first_shift, protocol.encode, protocol.seed, index)
    tries, scored = range(hardship.probes, hardship.probes + protocol.trials), hardship.scored
    memory, first_success, successes, errors, progress = Memory(), None, [], None, []
    reports: list[tuple[str, bool]] = []
    for number in range(last := max(tries.stop, scored.stop)):
        if not ((first_success is None and number in tries) or number in scored or (listens and number < scored.stop)):
            continue
        context, shift = memory.context(model), hardship.shift(number)
        steering = _steering(protocol.method, model, context, shift)
        is_reported = listens and number + 1 < last and len(reports) < (protocol.contexts or last)
        attempt = Attempt(protocol.task, protocol.model, protocol.instruction, hardship, number, *steering)
        result = attempt.result(is_reported, kept_in)
        if result.succeeded and first_success is None and number in tries:
            first_success = number - tries.start
        accuracy = _accuracy(context.estimate, shift.causes, model.card.robot) if context.estimate and reports else []
        if listens and hardship.probes <= number < scored.stop:
            progress.append([number, result.succeeded, *accuracy])
        if number in scored:
            successes.append(result.succeeded)
            errors = accuracy[:2] or None
        if is_reported:
            reports.append((hardship.corruption(number), result.reading is None))
        if is_reported and result.reading:
            is_success = result.succeeded and number >= protocol.encode
            evidence = result.reading.evidence
            memory = memory.after_trial(model, number + 1, "succeeded" if is_success else "failed", evidence)
    return Outcome(first_success, float(np.mean(successes)), errors, progress, reports)
