"""Lift an ear of corn with both grippers and leave it on the centre of a plate."""

import mujoco
import numpy as np

from sava_ros.sim.tasks.corn_expert import CornExpert
from sava_ros.sim.tasks.expert import Expert
from sava_ros.sim.tasks.hands import gripper
from sava_ros.sim.tasks.task import SCATTER, Task

TOLERANCE = 0.005
LIFTED_HEIGHT = 0.04
REST_SPEED = 0.005


class Corn(Task):
    name = "corn"
    robot = "piper"
    instruction = "carry the corn to the plate with both grippers"
    time_limit = 8.0
    home = np.array([0.0, 1.25, -1.05, 0.0, 0.85, 0.0, 0.07] * 2)
    hand = gripper(0.085, 0.02)

    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData) -> None:
        super().__init__(model, data)
        self._corn, self._plate = model.body("corn").id, model.body("plate").id
        self._fingers = {model.body(f"{side}_finger{i}").id for side in ("left", "right") for i in (1, 2)}
        self._lifted = False

    def place_objects(self, rng: np.random.Generator) -> None:
        self.scatter("corn", rng)
        self.data.mocap_pos[0, :2] += rng.uniform(-SCATTER, SCATTER, 2)
        self._lifted = False

    def knock_away(self, rng: np.random.Generator) -> None:
        self.throw("corn", rng)

    def is_done(self) -> bool:
        touching = self.touching(self._corn)
        self._lifted |= touching == self._fingers and bool(self.data.xpos[self._corn, 2] > LIFTED_HEIGHT)
        still = np.linalg.norm(self.data.joint("corn").qvel[:3]) < REST_SPEED
        return bool(self._lifted and touching == {self._plate} and still and self.miss() <= TOLERANCE)

    def miss(self) -> float:
        return float(np.linalg.norm(self.data.xpos[self._corn, :2] - self.data.xpos[self._plate, :2]))

    def expert(self) -> Expert:
        return CornExpert(self.model, self.data, self.hand, self.home)
