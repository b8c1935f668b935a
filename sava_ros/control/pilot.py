"""Runs the controller against live inputs, with inference on another thread."""

from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import numpy as np

from sava_ros.control.controller import ChunkRequest, Controller
from sava_ros.control.inputs import Inputs
from sava_ros.data.images import blank_image, decode_image, shrink_views
from sava_ros.model.policy import Policy
from sava_ros.robot.description import Robot

# Of a joint's `max_shift`: beyond this, something else has moved the arm since we held it.
MOVED = 0.1
SETTLING_SECONDS = 0.2
# The recorder ends a trial at its time limit. This is the backstop.
GRACE_SECONDS = 0.5


def infer(policy: Policy, images: list[Any], reading: np.ndarray, committed: np.ndarray) -> np.ndarray:
    """From image messages to a chunk."""
    return policy.plan(shrink_views(map(decode_image, images), policy.architecture.image_size), reading, committed)


class Pilot:
    def __init__(self, robot: Robot, policy: Policy, inputs: Inputs) -> None:
        self._robot, self._policy, self._inputs = robot, policy, inputs
        self._worker = ThreadPoolExecutor(1)
        self._controller: Controller | None = None
        self._in_flight: tuple[ChunkRequest, Future[np.ndarray]] | None = None
        self._started_at = self._deadline = self._driven_at = 0.0
        self._command: np.ndarray | None = None
        self._resting = np.zeros(len(robot.joints))
        self.held_because = "no trial has started"
        blank = [blank_image(8, 8)] * len(robot.cameras)
        for prefix in (0, policy.architecture.max_prefix):  # the first call is slow, so spend it now
            self._worker.submit(infer, policy, blank, self._resting, np.zeros((prefix, len(robot.joints)))).result()

    @property
    def latency(self) -> float:
        return self._controller.latency if self._controller else 0.0

    def start(self, token: np.ndarray, time_limit: float, now: float) -> None:
        self._worker.submit(self._policy.set_token, token)
        self._controller, self._in_flight, self.held_because = None, None, ""
        self._started_at, self._deadline = now, now + time_limit + GRACE_SECONDS

    def hold(self, reason: str) -> None:
        self.held_because = self.held_because or reason
        if self._controller:
            self._controller.hold(reason)

    def forget_command(self) -> None:
        """The next trial begins from the reading."""
        self._command = None

    def stand_down(self, reason: str) -> None:
        """Decline a trial. The scene may have been reset for it, so the old hold is dropped too."""
        self._controller, self.held_because = None, reason

    def tick(self, now: float) -> np.ndarray | None:
        """The command to send, if there is one."""
        if not self.held_because and (problem := self._inputs.problem(now)):
            self.hold(problem)
        if now > self._deadline:
            self.hold("the time limit passed")
        if self._controller is None:
            # Older inputs may show the scene before its reset.
            if self.held_because or not self._inputs.all_newer_than(self._started_at):
                return None
            self._controller = Controller(self._robot, self._policy.architecture, self._first_command())
        controller = self._controller
        if self._in_flight and self._in_flight[1].done():
            (asked, future), self._in_flight = self._in_flight, None
            if error := future.exception():
                controller.hold(f"inference failed: {error}")
            else:
                controller.deliver(asked, future.result(), now)
        command = self._command = controller.tick(now)
        if request := controller.request(now):
            seen = list(self._inputs.images.values()), self._inputs.reading.copy(), request.committed
            self._in_flight = request, self._worker.submit(infer, self._policy, *seen)
        self.held_because = controller.held_because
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
