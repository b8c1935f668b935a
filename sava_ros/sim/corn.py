"""Lift an ear of corn with both grippers and leave it on the centre of a plate."""

from collections.abc import Iterator

import mujoco
import numpy as np

from sava_ros.sim.corn_expert import CornExpert
from sava_ros.sim.task import Task

TOLERANCE = 0.005
SCATTER = 0.03
TURN = np.radians(10)
LIFTED_HEIGHT = 0.04
REST_SPEED = 0.005
REST_SECONDS = 0.25


class Corn(Task):
    name = "corn"
    robot = "piper"
    instruction = "carry the corn to the plate with both grippers"
    time_limit = 8.0
    home = np.array([0.0, 1.25, -1.05, 0.0, 0.85, 0.0, 0.07] * 2)

    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData) -> None:
        super().__init__(model, data)
        self._corn, self._plate = model.body("corn").id, model.body("plate").id
        self._fingers = {model.body(f"{side}_finger{i}").id for side in ("left", "right") for i in (1, 2)}
        self._lifted = False
        self._unsettled_at = 0.0

    def place_objects(self, rng: np.random.Generator) -> None:
        corn = self.data.joint("corn").qpos
        corn[:2] += rng.uniform(-SCATTER, SCATTER, 2)
        half_turn = rng.uniform(-TURN, TURN) / 2
        corn[3:] = np.cos(half_turn), 0, 0, np.sin(half_turn)
        self.data.mocap_pos[0, :2] += rng.uniform(-SCATTER, SCATTER, 2)
        self._lifted = False
        self._unsettled_at = 0.0

    def knock_away(self, rng: np.random.Generator) -> None:
        self.data.joint("corn").qvel[:3] = rng.choice([-1.0, 1.0]), rng.uniform(-0.3, 0.3), 0.5

    def judge(self) -> bool:
        pairs = self.model.geom_bodyid[self.data.contact.geom].tolist()
        touching = {body for pair in pairs if self._corn in pair for body in pair} - {self._corn}
        self._lifted |= touching == self._fingers and bool(self.data.xpos[self._corn, 2] > LIFTED_HEIGHT)
        still = np.linalg.norm(self.data.joint("corn").qvel[:3]) < REST_SPEED
        if not (self._lifted and touching == {self._plate} and still and self.miss() <= TOLERANCE):
            self._unsettled_at = self.data.time
        return bool(self.data.time - self._unsettled_at >= REST_SECONDS)

    def miss(self) -> float:
        return float(np.linalg.norm(self.data.xpos[self._corn, :2] - self.data.xpos[self._plate, :2]))

    def expert(self, hz: int, wobble: float, rng: np.random.Generator) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        return CornExpert(self.model, self.data).actions(hz, wobble, rng)
