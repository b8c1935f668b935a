"""A simulated station. The shift lives here and nowhere else."""

import atexit
from functools import cache

import cv2
import mujoco
import numpy as np

from sava_ros.errors import ConfigError
from sava_ros.robot.description import load_robot
from sava_ros.robot.shift import Shift
from sava_ros.sim.appearance import Appearance, Conditions, paint_table
from sava_ros.sim.build import Build
from sava_ros.sim.cameras import Cameras
from sava_ros.sim.tasks.assembly import Marker, Ring, Tube
from sava_ros.sim.tasks.corn import Corn
from sava_ros.sim.tasks.task import Task

TASKS: dict[str, type[Task]] = {task.name: task for task in (Corn, Tube, Marker, Ring)}
CAMERA_SIZE = (128, 128)
START_SPREAD_DEGREES = 4.0
READING_NOISE = {"rad": np.radians(0.02), "m": 5e-5}
PIXEL_NOISE = 3.0
TICKS_PER_JUDGEMENT = 10
SETTLING_TICKS = 30
MISHAP_TICK = 160
USUAL = Conditions()


def find_task(name: str) -> type[Task]:
    if name not in TASKS:
        raise ConfigError(f"no task {name!r}; the simulator has: {', '.join(TASKS)}")
    return TASKS[name]


def load_scene(task: str) -> mujoco.MjModel:
    model = find_task(task).scene().compile()
    paint_table(model)
    return model


def scene_stream(seed: int, episode: int, trial: int) -> np.random.Generator:
    """The evaluator and the simulator node draw the same scenes from the same numbers."""
    return np.random.default_rng([seed, episode, 2 + trial])


class Simulation:
    """`step`, `read` and `render` are all that a policy can reach."""

    def __init__(self, task: str) -> None:
        self.model = load_scene(task)
        self.data = mujoco.MjData(self.model)
        self.task = find_task(task)(self.model, self.data)
        self.robot = load_robot(self.task.robot)
        self._appearance = Appearance(self.model, self.robot.cameras)
        self._build = Build(self.model, self.robot)
        self._cameras = Cameras(self.model, self.robot.cameras, CAMERA_SIZE, fine=False)
        atexit.register(self._cameras.close)
        self._reading_noise = np.array([READING_NOISE[joint.unit] for joint in self.robot.joints])
        # Drawing fresh noise would cost as much as rendering, so each frame takes a random window.
        self._grain = np.random.default_rng(0).normal(0, PIXEL_NOISE, 1 << 20).round().astype(np.int8)
        self.reset(np.random.default_rng(0), Shift.zero(self.robot))

    def reset(
        self,
        rng: np.random.Generator,
        shift: Shift,
        conditions: Conditions = USUAL,
        spread: float = START_SPREAD_DEGREES,
    ) -> np.ndarray:
        """Draw a scene, and return the command that holds the arms where they start."""
        self._rng, self._shift, self._mishap = rng, shift, conditions.mishap
        mujoco.mj_resetData(self.model, self.data)
        self.task.place_objects(rng)
        self._appearance.draw(conditions, rng)
        reach = np.where(self.robot.revolute, np.radians(spread), 0.01)
        start = np.clip(
            self.task.home + rng.uniform(-reach, reach), self.robot.vector("lower"), self.robot.vector("upper")
        )
        self._build.draw(conditions, start)
        self._put_joints(start)
        self.data.ctrl[:] = start
        mujoco.mj_step(self.model, self.data, SETTLING_TICKS)
        self._ticks, self.solved = 0, False
        self.held = np.asarray(start - shift.command)
        return self.held

    def reset_objects(self, rng: np.random.Generator) -> None:
        """Draw a scene around the arms as they stand."""
        positions = self.data.actuator_length.copy()
        self.reset(rng, self._shift)
        self._put_joints(positions)
        mujoco.mj_forward(self.model, self.data)

    def step(self, command: np.ndarray) -> None:
        """Advance one command period."""
        self.data.ctrl = self._build.through_the_gears(command + self._shift.command)
        mujoco.mj_step(self.model, self.data)
        self._ticks += 1
        if self._mishap and self._ticks == MISHAP_TICK:
            self.task.knock_away(self._rng)
        if self._ticks % TICKS_PER_JUDGEMENT == 0:
            self.solved = self.task.judge()

    def read(self) -> np.ndarray:
        noise = self._rng.standard_normal(self.model.nu) * self._reading_noise
        return np.asarray(self.data.actuator_length + self._build.play - self._shift.reading + noise)

    def render(self) -> np.ndarray:
        """[cameras, height, width, 3] in RGB."""
        views = self._cameras.render(self.data)
        rows = views.reshape(-1, views.shape[2] * 3)
        grain = self._grain[self._rng.integers(len(self._grain) - rows.size) :][: rows.size]
        return cv2.add(rows, grain.reshape(rows.shape), dtype=cv2.CV_8U).reshape(views.shape)

    def _put_joints(self, positions: np.ndarray) -> None:
        for joint, position in zip(self.robot.joints, positions, strict=True):
            if joint.unit == "rad":
                self.data.joint(joint.name).qpos = position
            else:
                for finger in ("finger1", "finger2"):
                    self.data.joint(joint.name.replace("gripper", finger)).qpos = position / 2


@cache
def shared_simulation(task: str) -> Simulation:
    """One for each process: a scene is slow to load and quick to reset."""
    return Simulation(task)
