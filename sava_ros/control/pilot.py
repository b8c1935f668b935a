"""Begins, watches and ends a trial's commands, whatever makes them."""

from collections.abc import Callable

import numpy as np

from sava_ros.control.inputs import Inputs
from sava_ros.control.source import Source
from sava_ros.robot.description import Robot

# Of a joint's `max_shift`: beyond this, something else has moved the arm since we held it.
MOVED = 0.1
SETTLING_SECONDS = 0.2
# The recorder ends a trial at its time limit. This is the backstop.
GRACE_SECONDS = 0.5


class Pilot:
    _make_source: Callable[[np.ndarray], Source]

    def __init__(self, robot: Robot, inputs: Inputs) -> None:
        self._robot, self._inputs = robot, inputs
        self.source: Source | None = None
        self._started_at = self._deadline = self._driven_at = 0.0
        self._command: np.ndarray | None = None
        self._resting = np.zeros(len(robot.joints))
        self.held_because = "no trial has started"

    @property
    def latency(self) -> float:
        return self.source.latency if self.source else 0.0

    def start(self, make_source: Callable[[np.ndarray], Source], time_limit: float, now: float) -> None:
        """`make_source` is given the first command, once the inputs are fresh."""
        self._make_source, self.source, self.held_because = make_source, None, ""
        self._started_at, self._deadline = now, now + time_limit + GRACE_SECONDS

    def hold(self, reason: str) -> None:
        self.held_because = self.held_because or reason
        if self.source:
            self.source.hold(reason)

    def forget_command(self) -> None:
        """The next trial begins from the reading."""
        self._command = None

    def stand_down(self, reason: str) -> None:
        """Decline a trial. The scene may have been reset for it, so the old hold is dropped too."""
        self.source, self.held_because = None, reason

    def tick(self, now: float) -> np.ndarray | None:
        """The command to send, if there is one."""
        if not self.held_because and (problem := self._inputs.problem(now)):
            self.hold(problem)
        if now > self._deadline:
            self.hold("the time limit passed")
        if self.source is None:
            # Older inputs may show the scene before its reset.
            if self.held_because or not self._inputs.all_newer_than(self._started_at):
                return None
            self.source = self._make_source(self._first_command())
        command = self._command = self.source.tick(now)
        self.held_because = self.source.held_because
        if not self.held_because:
            self._driven_at = now
        if now - self._driven_at < SETTLING_SECONDS:
            self._resting = self._inputs.reading.copy()
        return command

    def _first_command(self) -> np.ndarray:
        """Carry on from the held command if it is still in force: a biased arm does not read it."""
        moved = abs(self._inputs.reading - self._resting) > MOVED * self._robot.vector("max_shift")
        if self._command is None or moved.any():
            return self._inputs.reading
        return self._command
