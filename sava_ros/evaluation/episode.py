"""One episode of the protocol: one shift, a new scene for each trial."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sava_ros.context.evidence import Evidence, encode_trial
from sava_ros.context.fusion import build_context, shift_token
from sava_ros.evaluation.rollout import run_policy
from sava_ros.evaluation.tape import Tape
from sava_ros.evaluation.workers import shared_model
from sava_ros.model.policy import Policy
from sava_ros.robot.shift import Shift
from sava_ros.sim.simulation import scene_stream, shared_simulation

TRAINED_METHODS = ("grounded", "paper")
CONTROLS = ("base", "no-token", "negated", "oracle", "direct")
NEED_ESTIMATE = ("oracle", "direct")
IGNORE_REPORTS = ("base", "no-token", "oracle")


@dataclass(frozen=True)
class Protocol:
    task: str
    model: Path
    method: str
    trials: int
    encode: int
    seed: int
    instruction: str = ""


@dataclass(frozen=True)
class Outcome:
    first_success: int | None  # among the first `trials`, counted from 0
    steady: bool
    error_degrees: list[float] | None  # of the estimated bias and offset, behind the steady trial


def run_episode(protocol: Protocol, episode: tuple[int, Shift]) -> Outcome:
    """Up to its first success, the steady run is also the paper's: every failure is reported."""
    (index, shift), method = episode, protocol.method
    simulation, model = shared_simulation(protocol.task), shared_model(protocol.model)
    evidence: list[Evidence] = []
    first_success, steady, error_degrees = None, False, None
    for number in range(max(protocol.trials, protocol.encode + 1)):
        searching = first_success is None and number < protocol.trials
        feeds_steady = number < protocol.encode and method not in IGNORE_REPORTS
        if not (searching or feeds_steady or number == protocol.encode):
            continue
        context, correction = build_context(model, evidence), Shift.zero(simulation.robot)
        rng = scene_stream(protocol.seed, index, number)
        simulation.reset(rng, shift)
        policy = Policy(
            model, base=method in ("base", "direct"), seed=int(rng.integers(2**31)), instruction=protocol.instruction
        )
        if method == "oracle":
            policy.set_token(shift_token(model, shift.causes))
        elif method == "direct" and context.estimate:
            correction = context.estimate.shift
        else:
            policy.set_token(-context.token if method == "negated" else context.token)

        tape = Tape(simulation, model.card.architecture.image_size)
        succeeded = run_policy(simulation, tape, policy, correction)
        if searching and succeeded:
            first_success = number
        if number == protocol.encode:
            steady = succeeded
            if evidence and context.estimate:
                errors = np.degrees(abs(context.estimate.causes - shift.causes)).reshape(2, -1)
                error_degrees = errors[:, simulation.robot.revolute].mean(1).tolist()
        if method not in IGNORE_REPORTS:
            evidence.append(encode_trial(model, tape.trial()))
    return Outcome(first_success, steady, error_degrees)
