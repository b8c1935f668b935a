"""The corn task's scripted demonstrator. It reads the simulator's state; policies never do."""

from collections.abc import Iterator

import mujoco
import numpy as np

from sava_ros.sim.kinematics import Arm
from sava_ros.sim.wobble import smooth_noise

SIDES = {"left": 1.0, "right": -1.0}
HALF_SPAN = 0.062
LEAN = np.radians(20)
GRASP_HEIGHT, PLACE_HEIGHT = 0.023, 0.031
OPEN, CLOSED = 0.085, 0.02
UP = np.array([0.0, 0.0, 1.0])

# Seconds. The phases overlap because a policy without memory cannot count out a pause.
ALIGN, DESCEND, CLOSE = (0.0, 1.1), (0.45, 1.55), (1.45, 1.85)
CARRY, ARC, RELEASE, LEAVE = (1.95, 3.1), (1.8, 3.55), (3.5, 3.95), (3.85, 4.6)
END = 4.9

# Disturbance by time: large in free space, small near contact, shared while both hands hold.
WOBBLE_TIMES = (0.0, 0.4, 0.9, 1.5, 1.8, 2.3, 2.9, 3.5, 3.9, 4.4)
OWN_METRES = (0.0, 0.014, 0.012, 0.004, 0.0015, 0.0015, 0.0015, 0.0015, 0.002, 0.012)
SHARED_METRES = (0.0, 0.0, 0.0, 0.003, 0.004, 0.01, 0.009, 0.004, 0.003, 0.0)
OWN_RADIANS = (0.0, 0.05, 0.05, 0.025, 0.02, 0.02, 0.02, 0.02, 0.02, 0.05)
WOBBLE_AXES = np.array([1.0, 1.0, 0.6])


def _progress(now: float, phase: tuple[float, float]) -> float:
    return min(max((now - phase[0]) / (phase[1] - phase[0]), 0.0), 1.0)


def _ease(now: float, phase: tuple[float, float]) -> float:
    progress = _progress(now, phase)
    return progress**2 * (3 - 2 * progress)


def _hand_quaternion(side: float, yaw: float) -> np.ndarray:
    """Pointing down, leaning towards its own base, with the fingers across the corn."""
    quaternion = np.empty(4)
    mujoco.mju_euler2Quat(quaternion, np.array([yaw - side * np.pi / 2, np.pi - LEAN, 0.0]), "zyx")
    return quaternion


class CornExpert:
    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData) -> None:
        self._data = data
        self._arms = {name: Arm(model, data, name, joints=6) for name in SIDES}
        self._starts = {name: arm.pose() for name, arm in self._arms.items()}
        self._first_opening = dict(zip(SIDES, data.actuator_length[[6, 13]], strict=True))
        corn = data.body("corn")
        self._pick = np.append(corn.xpos[:2], GRASP_HEIGHT)
        self._yaw = float(np.arctan2(corn.xmat[3], corn.xmat[0]))
        self._place = np.append(data.body("plate").xpos[:2], PLACE_HEIGHT)
        self._off_centre = np.zeros(3)

    def actions(self, hz: int, wobble: float, rng: np.random.Generator) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        times = np.arange(0, END, 1 / hz)

        def noise(sizes: tuple[float, ...]) -> np.ndarray:
            return wobble * np.interp(times, WOBBLE_TIMES, sizes)[:, None] * smooth_noise(times, 3, rng)

        shared = noise(SHARED_METRES)
        twists = {name: np.hstack([(shared + noise(OWN_METRES)) * WOBBLE_AXES, noise(OWN_RADIANS)]) for name in SIDES}
        for step, now in enumerate(times):
            if CLOSE[1] < now < RELEASE[0]:
                self._watch_grasp()
            intended, disturbance = [], []
            for name, arm in self._arms.items():
                intended += [*arm.reach(*self._hand_pose(name, now)), self._opening(name, now)]
                disturbance += [*arm.joint_motion(twists[name][step]), 0.0]
            yield np.array(intended), np.add(intended, disturbance)

    def _watch_grasp(self) -> None:
        """It is the corn's centre that must reach the plate's, wherever the hands took hold."""
        between_hands = np.mean([self._data.site(f"{name}_grasp").xpos for name in SIDES], axis=0)
        self._off_centre[:2] = (self._data.body("corn").xpos - between_hands)[:2]

    def _hand_pose(self, name: str, now: float) -> tuple[np.ndarray, np.ndarray]:
        side, (start, start_quaternion) = SIDES[name], self._starts[name]
        carried = _ease(now, CARRY)
        yaw = self._yaw * (1 - carried)
        centre = self._pick + carried * (self._place - self._off_centre - self._pick)
        goal = centre + side * HALF_SPAN * np.array([-np.sin(yaw), np.cos(yaw), 0.0])
        goal += UP * 0.06 * np.sin(np.pi * _progress(now, ARC)) ** 2
        goal += _ease(now, LEAVE) * np.array([0.0, side * 0.03, 0.07])
        aligned = _ease(now, ALIGN)
        position = start + (goal - start) * np.array([aligned, aligned, _ease(now, DESCEND)])
        turn, quaternion = np.empty(3), start_quaternion.copy()
        mujoco.mju_subQuat(turn, _hand_quaternion(side, yaw), start_quaternion)
        mujoco.mju_quatIntegrate(quaternion, turn, aligned)
        return position, quaternion

    def _opening(self, name: str, now: float) -> float:
        opened = self._first_opening[name] + (OPEN - self._first_opening[name]) * _ease(now, ALIGN)
        return float(opened + (CLOSED - OPEN) * (_progress(now, CLOSE) - _progress(now, RELEASE)))
