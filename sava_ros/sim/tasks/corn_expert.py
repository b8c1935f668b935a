"""The corn task's demonstrator."""

import mujoco
import numpy as np

from sava_ros.sim.tasks.expert import CLOSE, SIDES, UP, Expert, Wobble, ease, progress, yaw_of
from sava_ros.sim.tasks.hands import Hand

HALF_SPAN = 0.062
GRASP_HEIGHT, PLACE_HEIGHT = 0.023, 0.031
CARRY, ARC, RELEASE, LEAVE = (1.95, 3.1), (1.8, 3.55), (3.5, 3.95), (3.85, 4.6)


class CornExpert(Expert):
    seconds = 4.9
    wobble = Wobble(
        times=(0.0, 0.4, 0.9, 1.5, 1.8, 2.3, 2.9, 3.5, 3.9, 4.4),
        own_metres=(0.0, 0.014, 0.012, 0.004, 0.0015, 0.0015, 0.0015, 0.0015, 0.002, 0.012),
        shared_metres=(0.0, 0.0, 0.0, 0.003, 0.004, 0.01, 0.009, 0.004, 0.003, 0.0),
        own_radians=(0.0, 0.05, 0.05, 0.025, 0.02, 0.02, 0.02, 0.02, 0.02, 0.05),
    )

    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData, hand: Hand, home: np.ndarray) -> None:
        super().__init__(model, data, hand, home)
        self._pick, self._yaw = np.append(data.body("corn").xpos[:2], GRASP_HEIGHT), yaw_of(data, "corn")
        self._place = np.append(data.body("plate").xpos[:2], PLACE_HEIGHT)
        self._off_centre = np.zeros(3)

    def goal(self, side: str, now: float) -> tuple[np.ndarray, float]:
        if CLOSE[1] < now < RELEASE[0]:
            # It is the corn's centre that must reach the plate's, wherever the hands took hold.
            between_hands = np.mean([self._data.site(f"{name}_grasp").xpos for name in SIDES], axis=0)
            self._off_centre[:2] = (self._data.body("corn").xpos - between_hands)[:2]
        carried = ease(now, CARRY)
        yaw = self._yaw * (1 - carried)
        centre = self._pick + carried * (self._place - self._off_centre - self._pick)
        goal = centre + SIDES[side] * HALF_SPAN * np.array([-np.sin(yaw), np.cos(yaw), 0.0])
        goal += UP * 0.06 * np.sin(np.pi * progress(now, ARC)) ** 2
        return goal + ease(now, LEAVE) * np.array([0.0, SIDES[side] * 0.03, 0.07]), yaw

    def released(self, side: str, now: float) -> float:
        return progress(now, RELEASE)
