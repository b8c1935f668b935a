"""One episode of the protocol: one station, a new scene for each trial."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import get_args

import numpy as np

from sava_ros.context.estimate import INTERVAL_90, Estimate
from sava_ros.context.evidence import screened_evidence
from sava_ros.context.fusion import Context, shift_token
from sava_ros.context.memory import Memory
from sava_ros.control.probe import probe_actions
from sava_ros.errors import DataError
from sava_ros.evaluation.hardship import Condition, Hardship
from sava_ros.evaluation.rollout import run_policy
from sava_ros.evaluation.tape import Tape
from sava_ros.evaluation.workers import shared_model, shared_policy
from sava_ros.model.card import Method
from sava_ros.robot.description import Robot
from sava_ros.robot.shift import PROTOCOL_DEGREES, Shift
from sava_ros.sim.simulation import scene_stream, shared_simulation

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


def _attempt(protocol: Protocol, tape: Tape, context: Context, shift: Shift, seed: int) -> bool:
    simulation, model, method = shared_simulation(protocol.task), shared_model(protocol.model), protocol.method
    policy = shared_policy(protocol.model, method in ("base", "direct"), protocol.instruction)
    policy.seed(seed)
    if method == "direct" and context.estimate:
        return run_policy(simulation, tape, policy, context.estimate.shift)
    if method != "base":
        token = shift_token(model, shift.causes) if method == "oracle" else context.token
        policy.set_token(-token if method == "negated" else token)
    return run_policy(simulation, tape, policy, Shift.zero(simulation.robot))


def run_episode(protocol: Protocol, episode: tuple[int, Shift]) -> Outcome:
    """The first `encode` trials are reported as failures, and later ones as they turned out."""
    (index, first_shift), listens = episode, protocol.method not in IGNORE_REPORTS
    simulation, model = shared_simulation(protocol.task), shared_model(protocol.model)
    hardship = Hardship(protocol.condition, simulation.robot, first_shift, protocol.encode, protocol.seed, index)
    tries, scored = range(hardship.probes, hardship.probes + protocol.trials), hardship.scored
    memory, first_success, successes, errors, progress = Memory(), None, [], None, []
    reports: list[tuple[str, bool]] = []
    for number in range(last := max(tries.stop, scored.stop)):
        if not ((first_success is None and number in tries) or number in scored or (listens and number < scored.stop)):
            continue
        context, shift, rng = memory.context(model), hardship.shift(number), scene_stream(protocol.seed, index, number)
        held = simulation.reset(rng, shift, hardship.surroundings(number))
        tape, succeeded = Tape(simulation, model.card.architecture.image_size), False
        if number < hardship.probes:
            tape.play(probe_actions(simulation.robot, held), held)
        else:
            succeeded = _attempt(protocol, tape, context, shift, int(rng.integers(2**31)))
        if succeeded and first_success is None and number in tries:
            first_success = number - tries.start
        accuracy = _accuracy(context.estimate, shift.causes, simulation.robot) if context.estimate and reports else []
        if listens and hardship.probes <= number < scored.stop:
            progress.append([number, succeeded, *accuracy])
        if number in scored:
            successes.append(succeeded)
            errors = accuracy[:2] or None
        if listens and number + 1 < last and len(reports) < (protocol.contexts or last):
            try:
                evidence = screened_evidence(model, hardship.as_recorded(number, tape.trial()))
                is_success = succeeded and number >= protocol.encode
                memory = memory.after_trial(model, number + 1, "succeeded" if is_success else "failed", evidence)
                reports.append((hardship.corruption(number), False))
            except DataError:
                reports.append((hardship.corruption(number), True))
    return Outcome(first_success, float(np.mean(successes)), errors, progress, reports)
