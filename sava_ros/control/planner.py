"""Runs the controller against live inputs, with inference on another thread."""

from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import numpy as np

from sava_ros.control.controller import ChunkRequest, Controller
from sava_ros.control.inputs import Inputs
from sava_ros.data.images import blank_image, decode_image, shrink_views
from sava_ros.model.policy import Policy
from sava_ros.robot.description import Robot


def infer(policy: Policy, images: list[Any], reading: np.ndarray, committed: np.ndarray) -> np.ndarray:
    """From image messages to a chunk."""
    return policy.plan(shrink_views(map(decode_image, images), policy.architecture.image_size), reading, committed)


class Planner:
    def __init__(self, robot: Robot, policy: Policy, inputs: Inputs) -> None:
        self.robot, self.policy, self._inputs = robot, policy, inputs
        self._worker = ThreadPoolExecutor(1)
        blank, pose = [blank_image(8, 8)] * len(robot.cameras), np.zeros(len(robot.joints))
        for prefix in (0, policy.architecture.max_prefix):  # the first call is slow, so spend it now
            self._worker.submit(infer, policy, blank, pose, np.zeros((prefix, len(pose)))).result()

    def take_up(self, token: np.ndarray) -> None:
        self._worker.submit(self.policy.set_token, token)

    def plan(self, committed: np.ndarray) -> Future[np.ndarray]:
        seen = list(self._inputs.images.values()), self._inputs.reading.copy()
        return self._worker.submit(infer, self.policy, *seen, committed)


class LiveController(Controller):
    """Asks for its own chunks."""

    def __init__(self, planner: Planner, start: np.ndarray) -> None:
        super().__init__(planner.robot, planner.policy.architecture, start)
        self._planner = planner
        self._in_flight: tuple[ChunkRequest, Future[np.ndarray]] | None = None

    def tick(self, now: float) -> np.ndarray | None:
        if self._in_flight and self._in_flight[1].done():
            (asked, future), self._in_flight = self._in_flight, None
            if error := future.exception():
                self.hold(f"inference failed: {error}")
            else:
                self.deliver(asked, future.result(), now)
        command = super().tick(now)
        if request := self.request(now):
            self._in_flight = request, self._planner.plan(request.committed)
        return command
