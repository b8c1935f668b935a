"""Checks that keep a misleading trial out of a context. Each names what to mend."""

from itertools import combinations

import numpy as np
import torch

from sava_ros.context.frame_tokens import FrameTokens
from sava_ros.data.trial import ACTION_HZ, Trial, spread_evenly
from sava_ros.errors import EvidenceError
from sava_ros.model.devices import to_tensor
from sava_ros.model.model import Model
from sava_ros.robot.description import Robot

LEAST_SECONDS, LEAST_FRAMES = 0.55, 2
FRAMES_CHECKED, FRAMES_FOR_PLACES = 40, 4
# A lens can face a bare table for a while, so it takes this share of frames to count as covered.
MOSTLY = 0.5
LEAST_DETAIL, MOST_FROZEN_CHANGE = 1.0, 0.05  # grey levels
MOVED = 0.2  # of `max_shift`
BETTER_FIT = 0.85
RANGE_MARGIN = 1.1


def require_enough(trial: Trial) -> None:
    if (seconds := len(trial.states) / ACTION_HZ) < LEAST_SECONDS or len(trial.frames) < LEAST_FRAMES:
        raise EvidenceError(f"at {seconds:.1f} s it is too short to tell anything; let a trial run for a second")


def require_live_cameras(trial: Trial, robot: Robot) -> None:
    kept = spread_evenly(len(trial.frames), FRAMES_CHECKED)
    travel = abs(np.diff(trial.frame_states[kept], axis=0)) / robot.vector("max_shift") * robot.arm_joints
    for number, camera in enumerate(robot.cameras):
        stride = max(1, trial.frames.shape[2] // 32)
        grey = np.stack([trial.frames[frame, number, ::stride, ::stride].mean(-1) for frame in kept])
        if np.mean(_detail(grey) < LEAST_DETAIL) > MOSTLY:
            raise EvidenceError(f"the {camera} camera shows nothing; is it covered, or in the dark?")
        # A wrist camera need not change while only the other arm moves.
        own = np.array([name.startswith(camera.partition("_")[0]) for name in robot.joint_names])
        moved = travel[:, own | ~own.any()].max(1) > MOVED
        is_same = abs(np.diff(grey, axis=0)).mean((1, 2)) < MOST_FROZEN_CHANGE
        if (moved & is_same).sum() > max(1, moved.sum() / 8):
            raise EvidenceError(f"the {camera} camera is frozen: it kept one picture while the arm moved")


def _detail(grey: np.ndarray) -> np.ndarray:
    """Curvature of a coarse copy, which has neither the sensor's noise nor the slow shading of a thing on the lens."""
    side = grey.shape[1] // 2
    coarse = grey[:, : 2 * side, : 2 * side].reshape(len(grey), side, 2, side, 2).mean((2, 4))
    return np.asarray(sum(abs(np.diff(coarse, 2, axis)).mean((1, 2)) for axis in (1, 2)) / 4)


def camera_swaps(views: int) -> dict[tuple[int, int], list[int]]:
    """For each pair of cameras, the order of the views with those two exchanged."""
    return {(a, b): [{a: b, b: a}.get(view, view) for view in range(views)] for a, b in combinations(range(views), 2)}


@torch.inference_mode()
def require_cameras_in_place(trial: Trial, model: Model, tokens: FrameTokens) -> None:
    """Two cameras are swapped if the pose that is seen agrees better with the readings once they are swapped back."""
    robot, encoder = model.card.robot, model.grounded
    # A miscalibrated arm is seen best before it has wandered.
    frames = trial.frames[:FRAMES_FOR_PLACES]
    read = model.normalizer.state(to_tensor(trial.frame_states[:FRAMES_FOR_PLACES], model.device))

    def misfit(views: np.ndarray) -> float:
        seen, log_spread = encoder.pose(tokens(views))
        # An encoder offset makes a steady error too, so that part counts for less.
        return float(
            (seen - read).diff(dim=0).abs().mean() + 0.3 * (seen - read).abs().mean() + log_spread.exp().mean()
        )

    as_given = misfit(frames)
    for (first, second), order in camera_swaps(len(robot.cameras)).items():
        if misfit(frames[:, order]) < BETTER_FIT * as_given:
            raise EvidenceError(f"the {robot.cameras[first]} and {robot.cameras[second]} cameras seem to be swapped")


def require_trained_range(causes: np.ndarray, spread: np.ndarray, robot: Robot) -> None:
    excess = (abs(causes) - 2 * spread) / np.tile(robot.vector("max_shift"), 2)
    if excess.max() > RANGE_MARGIN:
        joint, size = robot.joints[excess.argmax() % len(robot.joints)], causes[excess.argmax()]
        limit = joint.describe(joint.max_shift).lstrip("+")
        advice = "check that the cameras see it as in training, then " if excess.argmax() >= len(robot.joints) else ""
        raise EvidenceError(
            f"{joint.name} is off by {joint.describe(size)}, beyond the {limit} that the model covers; "
            f"{advice}service the arm"
        )
