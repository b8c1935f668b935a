"""The tasks in which one part goes into another: tube, marker and ring."""

from typing import ClassVar

import mujoco
import numpy as np

from sava_ros.sim.tasks.assembly_expert import LATE_WOBBLE, AssemblyExpert, Fit
from sava_ros.sim.tasks.expert import SIDES, Expert
from sava_ros.sim.tasks.hands import TRIPOD, gripper
from sava_ros.sim.tasks.task import ASSETS, Task

SEATED = 0.002  # along the axis
LIFTED_HEIGHT = 0.015
MARVIN_HOME, MARVIN_MIRROR = np.array([-0.12, -0.58, 0.34, -2.03, 1.1, -0.09, -0.99]), (-1, 1, -1, 1, -1, 1, -1)


class Assembly(Task):
    fit: ClassVar[Fit]
    clearance: ClassVar[float]  # radial; the walls in the scene enforce it
    time_limit = 8.0

    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData) -> None:
        super().__init__(model, data)
        self._parts = {side: model.body(model.site(f"{side}_hold").bodyid[0]) for side in SIDES}
        self._done_by: set[str] = set()

    def place_objects(self, rng: np.random.Generator) -> None:
        for part in self._parts.values():
            self.scatter(part.name, rng)
        self._done_by = set()

    def knock_away(self, rng: np.random.Generator) -> None:
        self.throw(self._parts["right"].name, rng)

    def is_done(self) -> bool:
        seated = self._is_seated()
        for side, part in self._parts.items():
            # A part that stays on the table is to be held while the other goes in.
            stays = side == "left" and self.fit.meeting is None
            is_due = seated if stays else self.data.xpos[part.id, 2] > part.pos[2] + LIFTED_HEIGHT
            if is_due and self._fingers_on(side) >= 2:
                self._done_by.add(side)
        return seated and len(self._done_by) == len(SIDES) and not (self.fit.lets_go and self._fingers_on("right"))

    def miss(self) -> float:
        return float(np.linalg.norm(self._gap()))

    def expert(self) -> Expert:
        return AssemblyExpert(self.model, self.data, self.hand, self.home, self.fit)

    def _gap(self) -> np.ndarray:
        """The plug from the socket, whose axis is z."""
        plug, socket = self.data.site("plug"), self.data.site("socket")
        return np.asarray((plug.xpos - socket.xpos) @ socket.xmat.reshape(3, 3))

    def _is_seated(self) -> bool:
        *across, along = self._gap()
        # Beside the hole, the plug would be many times this far from the axis.
        return bool(abs(along) < SEATED and np.hypot(*across) < 2 * self.clearance)

    def _fingers_on(self, side: str) -> int:
        names = (self.model.body(body).name for body in self.touching(self._parts[side].id))
        return len({name.partition("_link")[0] for name in names if name.startswith(f"{side}_finger")})


class Tube(Assembly):
    name, robot = "tube", "piper"
    instruction = "hold the rack and stand the tube in it"
    home = np.array([0.0, 1.25, -1.05, 0.0, 0.85, 0.0, 0.07] * 2)
    hand, clearance = gripper(0.065, 0.004), 0.002
    fit = Fit("socket", None, (0, 0, 0.045), overshoot=0.0, lets_go=True, is_round=True)


class Marker(Assembly):
    name, robot = "marker", "piper_x"
    instruction = "pick up the marker and put its cap on"
    home = np.array([0.0, 1.25, -1.05, 0.85, 0.0, 0.0, 0.07] * 2)
    hand, clearance = gripper(0.065, 0.004), 0.0015
    fit = Fit("plug", (0, -0.025, 0.07), (0, -0.042, 0), overshoot=0.08, lets_go=False, is_round=False)


class Ring(Assembly):
    name, robot = "ring", "marvin_wuji"
    instruction = "pick up the peg and put the ring on it"
    home = np.array([*MARVIN_HOME, *TRIPOD.open, *(MARVIN_HOME * MARVIN_MIRROR), *TRIPOD.open])
    hand, clearance = TRIPOD, 0.003
    # The peg leans 8 degrees in the fingers, and gives way when it is touched, so the ring comes in at a slant.
    fit = Fit(
        "plug", (0, -0.04, 0.045), (-0.007, 0.01, 0.052), overshoot=0.0, lets_go=True, is_round=True, wobble=LATE_WOBBLE
    )

    @classmethod
    def scene(cls) -> mujoco.MjSpec:
        """Each hand follows its arm, so that the actuators come in the robot's order."""
        scene = super().scene()
        for side in SIDES:
            arm, hand = (mujoco.MjSpec.from_file(str(ASSETS / f"{name}.xml")) for name in ("marvin", f"wuji_{side}"))
            arm.attach(hand, site="flange", prefix="")
            scene.attach(arm, site=f"{side}_mount", prefix=f"{side}_")
        # Ten fingers are dear to draw, and too few for a sparse solver to pay.
        scene.visual.quality.numslices, scene.visual.quality.numstacks = 10, 2
        scene.option.jacobian = mujoco.mjtJacobian.mjJAC_DENSE
        return scene
