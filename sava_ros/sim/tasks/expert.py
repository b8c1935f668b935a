"""What the scripted demonstrators share. They read the simulator's state; policies never do."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import ClassVar, NamedTuple

import mujoco
import numpy as np

from sava_ros.sim.tasks.hands import Hand
from sava_ros.sim.tasks.kinematics import Arm
from sava_ros.sim.tasks.wobble import smooth_noise

SIDES = {"left": 1.0, "right": -1.0}
UP = np.array([0.0, 0.0, 1.0])
WOBBLE_AXES = np.array([1.0, 1.0, 0.6])

Phase = tuple[float, float]  # seconds
# Phases overlap, because a policy without memory cannot count out a pause.
ALIGN, DESCEND, CLOSE = (0.0, 1.1), (0.45, 1.55), (1.45, 1.85)


class Wobble(NamedTuple):
    """Disturbance by time: large in free space, small near contact, and shared where the hands work together."""

    times: tuple[float, ...]
    own_metres: tuple[float, ...]
    shared_metres: tuple[float, ...]
    own_radians: tuple[float, ...]


def progress(now: float, phase: Phase) -> float:
    return min(max((now - phase[0]) / (phase[1] - phase[0]), 0.0), 1.0)


def ease(now: float, phase: Phase) -> float:
    done = progress(now, phase)
    return done**2 * (3 - 2 * done)


def yaw_of(data: mujoco.MjData, body: str | int) -> float:
    return float(np.arctan2(*data.body(body).xmat[[3, 0]]))


class Expert(ABC):
    """Brings both open hands down to their goals, and closes them."""

    seconds: ClassVar[float]
    wobble: Wobble

    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData, hand: Hand, home: np.ndarray) -> None:
        self._data, self._hand, fingers = data, hand, len(hand.open)
        homes, poses = (dict(zip(SIDES, np.split(pose, 2), strict=True)) for pose in (home, data.actuator_length))
        self._arms = {side: Arm(model, data, side, homes[side][:-fingers]) for side in SIDES}
        self._starts = {side: arm.pose() for side, arm in self._arms.items()}
        self._first_fingers = {side: poses[side][-fingers:].copy() for side in SIDES}

    @abstractmethod
    def goal(self, side: str, now: float) -> tuple[np.ndarray, float]:
        """Where the grasp point belongs, and the hand's yaw."""

    @abstractmethod
    def released(self, side: str, now: float) -> float:
        """From 0 to 1."""

    def actions(self, hz: int, wobble: float, rng: np.random.Generator) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """The action that it intends, and a disturbed one to send in its place."""
        times, (moments, own, together, turns) = np.arange(0, self.seconds, 1 / hz), self.wobble

        def noise(sizes: tuple[float, ...]) -> np.ndarray:
            return wobble * np.interp(times, moments, sizes)[:, None] * smooth_noise(times, 3, rng)

        shared = noise(together)
        twists = {side: np.hstack([(shared + noise(own)) * WOBBLE_AXES, noise(turns)]) for side in SIDES}
        draws = rng.spawn(1)[0].normal(0, wobble * self._hand.sloppiness, (len(SIDES), len(self._hand.open)))
        slack = dict(zip(SIDES, draws, strict=True))
        for step, now in enumerate(times):
            intended, disturbance = [], []
            for side, arm in self._arms.items():
                intended += [arm.reach(*self._hand_pose(side, now)), self._fingers(side, now)]
                disturbance += [arm.joint_motion(twists[side][step]), slack[side] * ease(now, ALIGN)]
            yield np.concatenate(intended), np.concatenate(intended) + np.concatenate(disturbance)

    def _hand_pose(self, side: str, now: float) -> tuple[np.ndarray, np.ndarray]:
        (start, start_quaternion), (goal, yaw), aligned = self._starts[side], self.goal(side, now), ease(now, ALIGN)
        position = start + (goal - start) * np.array([aligned, aligned, ease(now, DESCEND)])
        turn, quaternion = np.empty(3), start_quaternion.copy()
        mujoco.mju_subQuat(turn, self._hand.facing(SIDES[side], yaw), start_quaternion)
        mujoco.mju_quatIntegrate(quaternion, turn, aligned)
        return position, quaternion

    def _fingers(self, side: str, now: float) -> np.ndarray:
        first, wide, closed = self._first_fingers[side], np.array(self._hand.open), np.array(self._hand.closed)
        squeeze = progress(now, CLOSE) - self.released(side, now)
        return np.asarray(first + (wide - first) * ease(now, ALIGN) + (closed - wide) * squeeze)
