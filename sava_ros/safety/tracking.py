"""Notices an arm that is not where it was sent."""

import numpy as np

from sava_ros.robot.description import Joint
from sava_ros.robot.timing import COMMAND_HZ

LAG_SECONDS = 0.3
SAG = np.radians(2)


class Tracking:
    """A reading may trail the commands, and differ from them by a shift and some sag."""

    def __init__(self, joints: list[Joint], grasping: np.ndarray, start: np.ndarray) -> None:
        self._names = [joint.name for joint in joints]
        # Fingers stop on whatever they grasp.
        self._allowance = np.where(grasping, np.inf, np.array([joint.max_shift for joint in joints]) + SAG)
        self._recent = np.tile(start, (round(LAG_SECONDS * COMMAND_HZ), 1))
        self._ticks = 0

    def fault(self, command: np.ndarray, reading: np.ndarray) -> str:
        self._recent[self._ticks % len(self._recent)] = command
        self._ticks += 1
        error = np.maximum(self._recent.min(0) - reading, reading - self._recent.max(0))
        worst = (error - self._allowance).argmax()
        if error[worst] <= self._allowance[worst]:
            return ""
        return f"{self._names[worst]} is {np.degrees(error[worst]):.0f} degrees from its command; is it blocked?"
