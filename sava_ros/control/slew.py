"""The policy's own position and speed limits, which hold under other people's drivers too."""

import numpy as np

from sava_ros.robot.description import Robot
from sava_ros.robot.timing import TICK

# A late tick may catch up this far, so a stall cannot be spent as one leap.
LONGEST_TICK = 3 * TICK


class Slew:
    def __init__(self, robot: Robot, start: np.ndarray) -> None:
        self._lower, self._upper = robot.vector("lower"), robot.vector("upper")
        self._max_speed = robot.vector("max_speed")
        self.command = start.astype(float)

    def step(self, target: np.ndarray, seconds: float) -> np.ndarray:
        """Move towards `target`. One that is not finite repeats the last command.

        A joint that starts outside its range comes back at its speed limit, not in a jump.
        """
        if np.isfinite(target).all():
            reach = self._max_speed * min(max(seconds, 0.0), LONGEST_TICK)
            wanted = np.minimum(np.maximum(target, self._lower), self._upper)
            self.command = np.minimum(np.maximum(wanted, self.command - reach), self.command + reach)
        return self.command
