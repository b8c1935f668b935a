"""The tokens of trials under one signed joint shift at a time: the paper's Figure 7."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from sava_ros.context.evidence import encode_trial
from sava_ros.context.fusion import build_context
from sava_ros.evaluation.rollout import run_policy
from sava_ros.evaluation.tape import Tape
from sava_ros.evaluation.workers import in_parallel, shared_model, shared_policy
from sava_ros.model.card_file import read_card
from sava_ros.robot.shift import PROTOCOL_DEGREES, Shift
from sava_ros.sim.simulation import scene_stream, shared_simulation


def _token(path: Path, seed: int, job: tuple[int, np.ndarray]) -> np.ndarray:
    (number, causes), model, policy = job, shared_model(path), shared_policy(path, True)
    simulation = shared_simulation(model.card.task)
    simulation.reset(scene_stream(seed, number, 0), Shift.from_causes(causes))
    policy.seed(number)
    run_policy(
        simulation, tape := Tape(simulation, model.card.architecture.image_size), policy, Shift.zero(model.card.robot)
    )
    return build_context(model, [encode_trial(model, tape.trial())]).token


def describe_tokens(tokens: np.ndarray) -> dict[str, Any]:
    """Of [axes, 2 signs, trials, width]."""
    axes, flat = len(tokens), tokens.reshape(-1, tokens.shape[-1])
    means = tokens.mean(2).reshape(2 * axes, -1)
    directions = means / np.linalg.norm(means, axis=1, keepdims=True)
    cosines, same_axis = directions @ directions.T, np.kron(np.eye(axes), np.ones((2, 2))) > 0
    points, sizes, _ = np.linalg.svd(flat - flat.mean(0), full_matrices=False)
    explained = sizes**2 / (sizes**2).sum()
    return {
        "opposite_signs": float(cosines[::2, 1::2].diagonal().mean()),
        "other_axes": float(abs(cosines[~same_axis]).mean()),
        "explained_by_as_many_components_as_axes": float(explained[:axes].sum()),
        "explained": explained[: 2 * axes].round(4).tolist(),
        "cosines": cosines.round(3).tolist(),
        "points": (points * sizes)[:, :2].reshape(2 * axes, -1, 2).round(3).tolist(),
    }


def token_geometry(model: Path, seed: int, trials: int = 10) -> dict[str, Any]:
    """The right arm's joints, each off by the protocol's largest actuation bias, under the base policy."""
    robot = read_card(model).robot
    joints = [at for at in np.flatnonzero(robot.arm_joints) if robot.joint_names[at].startswith("right")]
    axes = np.eye(2 * len(robot.joints))[joints]
    causes = [sign * np.radians(PROTOCOL_DEGREES) * axis for axis in axes for sign in (1, -1) for _ in range(trials)]
    tokens = in_parallel(partial(_token, model, seed), list(enumerate(causes)), "tokens")
    labels = [f"{sign}{robot.joint_names[at].removeprefix('right_')}" for at in joints for sign in "+-"]
    return {"labels": labels} | describe_tokens(np.reshape(tokens, (len(joints), 2, trials, -1)))
