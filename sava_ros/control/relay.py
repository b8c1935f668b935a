"""Passes on the commands of someone else's policy, corrected for the estimated shift."""

import numpy as np

from sava_ros.control.slew import Slew
from sava_ros.control.source import Source
from sava_ros.robot.description import Robot

SILENCE_SECONDS = 0.5


class Relay(Source):
    """Serves one trial, so a command from before its start is never obeyed."""

    def __init__(self, robot: Robot, correction: np.ndarray, start: np.ndarray) -> None:
        self._robot, self._correction, self._slew = robot, correction, Slew(robot, start)
        self._target, self._ticked_at = self._slew.command.copy(), float("inf")
        self._heard_at: dict[str, float] = {}

    def take(self, group: str, positions: np.ndarray, now: float) -> None:
        span = self._robot.span_of(group)
        self._target[span], self._heard_at[group] = positions - self._correction[span], now

    def tick(self, now: float) -> np.ndarray | None:
        seconds, self._ticked_at = now - self._ticked_at, now
        for group, heard_at in self._heard_at.items():
            if now - heard_at > SILENCE_SECONDS:
                self.hold(f"the external policy's commands for {group} are stale")
        if not self._heard_at:
            return None
        return self._slew.command if self.held_because else self._slew.step(self._target, seconds)
