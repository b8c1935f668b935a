"""A short, slow sweep around the start pose that shows every joint to the cameras."""

import numpy as np

from sava_ros.data.trial import ACTION_HZ
from sava_ros.robot.description import Robot

PROBE_SECONDS = 4.0


def probe_actions(robot: Robot, start: np.ndarray) -> np.ndarray:
    """[steps, joints]. Each joint swings by at most its `max_shift`, and ends where it began."""
    progress = np.linspace(0, 1, round(PROBE_SECONDS * ACTION_HZ))[:, None]
    joint = np.arange(len(robot.joints))
    swing = np.sin(2 * np.pi * (progress * (1 + joint % 2) + joint / 5)) * np.sin(np.pi * progress) ** 2
    return np.asarray(start + swing * robot.vector("max_shift"))
