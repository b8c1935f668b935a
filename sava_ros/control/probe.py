"""A short, slow sweep around the start pose that shows every joint to the cameras."""

import numpy as np

from sava_ros.control.slew import LONGEST_TICK, Slew
from sava_ros.control.source import Source
from sava_ros.control.timeline import Timeline
from sava_ros.data.trial import ACTION_HZ
from sava_ros.robot.description import Robot

PROBE = "probe"  # the reason of its start
PROBE_SECONDS = 4.0
FARTHEST_START = 1.5  # of `max_shift`


def probe_actions(robot: Robot, start: np.ndarray) -> np.ndarray:
    """[steps, joints]. Each joint swings by at most its `max_shift`, and ends where it began."""
    progress = np.linspace(0, 1, round(PROBE_SECONDS * ACTION_HZ))[:, None]
    joint = np.arange(len(robot.joints))
    swing = np.sin(2 * np.pi * (progress * (1 + joint % 2) + joint / 5)) * np.sin(np.pi * progress) ** 2
    return np.asarray(start + swing * robot.vector("max_shift"))


class Probe(Source):
    """Only around the pose where demonstrations began is there known to be room, so elsewhere it never moves."""

    def __init__(self, robot: Robot, usual_start: tuple[float, ...], start: np.ndarray) -> None:
        self._slew, self._timeline = Slew(robot, start), Timeline(probe_actions(robot, start))
        self._ticked_at: float | None = None
        away = abs(start - (usual_start or start)) / robot.vector("max_shift") * robot.arm_joints
        if away.max() > FARTHEST_START:
            self.hold(f"{robot.joint_names[away.argmax()]} is too far from the start pose to probe; go there first")

    def tick(self, now: float) -> np.ndarray | None:
        if self.held_because:
            return None if self._ticked_at is None else self._slew.command
        seconds, self._ticked_at = 0.0 if self._ticked_at is None else min(now - self._ticked_at, LONGEST_TICK), now
        return self._slew.step(self._timeline.advance(seconds * ACTION_HZ), seconds)
