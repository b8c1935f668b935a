"""How one workstation's mechanics differ from another's. No training meets these errors."""

import mujoco
import numpy as np

from sava_ros.robot.description import Robot
from sava_ros.sim.appearance import Conditions, displace

MAX_LENGTH_ERROR = 0.003  # a share of each link
MAX_BASE_METRES, MAX_BASE_RADIANS = 0.003, np.radians(0.3)
MAX_BACKLASH = np.radians(0.1)  # each way


class Build:
    def __init__(self, model: mujoco.MjModel, robot: Robot) -> None:
        self._model, self._arm_joints = model, robot.arm_joints
        self._links = model.jnt_bodyid[model.actuator_trnid[robot.arm_joints, 0]]
        self._usual = model.body_pos.copy(), model.body_quat.copy()
        self._backlash: np.ndarray | None = None
        self.play = np.zeros(model.nu)  # how far each motor is ahead of its link

    def draw(self, conditions: Conditions, start: np.ndarray) -> None:
        model, size, station = self._model, conditions.build, np.random.default_rng([conditions.station, 1])
        model.body_pos[:], model.body_quat[:] = self._usual
        self._motors, self.play[:] = start, 0
        self._backlash = size * MAX_BACKLASH * self._arm_joints if size else None
        if size:
            model.body_pos[self._links] *= 1 + size * MAX_LENGTH_ERROR * station.uniform(-1, 1, (len(self._links), 1))
            for side in ("left", "right"):
                displace(model.body(f"{side}_mount"), size * MAX_BASE_METRES, size * MAX_BASE_RADIANS, station)

    def through_the_gears(self, motors: np.ndarray) -> np.ndarray:
        """Where the links are pushed to."""
        if self._backlash is None:
            return motors
        self.play, self._motors = (self.play + motors - self._motors).clip(-self._backlash, self._backlash), motors
        return np.asarray(motors - self.play)
