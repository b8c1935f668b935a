"""Runs the controller against live inputs, with inference on another thread."""

import time
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import numpy as np

from sava_ros.control.controller import ChunkRequest, Controller
from sava_ros.control.inputs import Inputs
from sava_ros.data.images import blank_image, decode_image
from sava_ros.model.policy import Policy
from sava_ros.robot.description import Robot
from sava_ros.robot.timing import TICK, stamp_of

LATENCIES_KEPT = 1000
MOST_LATENCY_TO_WAIT, QUICK_SECONDS = 0.1, 0.02


def infer(policy: Policy, images: list[Any], reading: np.ndarray, committed: np.ndarray) -> np.ndarray:
    """From image messages to a chunk."""
    views = np.stack([decode_image(image, policy.architecture.image_size) for image in images])
    return policy.plan(views, reading, committed)


class Planner:
    def __init__(self, robot: Robot, policy: Policy, inputs: Inputs) -> None:
        self.robot, self.policy, self.inputs = robot, policy, inputs
        self.frame_to_chunk: deque[float] = deque(maxlen=LATENCIES_KEPT)  # seconds, from the newest stamp
        self.worker = ThreadPoolExecutor(1)
        blank, pose = [blank_image(8, 8)] * len(robot.cameras), np.zeros(len(robot.joints))
        for prefix in (0, policy.architecture.max_prefix):  # the first call is slow, so spend it now
            began = time.process_time()
            self.worker.submit(infer, policy, blank, pose, np.zeros((prefix, len(pose)))).result()
        self.is_quick = time.process_time() - began < QUICK_SECONDS

    def take_up(self, token: np.ndarray) -> None:
        self.worker.submit(self.policy.set_token, token)

    def plan(self, committed: np.ndarray) -> Future[np.ndarray]:
        seen = list(self.inputs.images.values()), self.inputs.reading.copy()
        return self.worker.submit(self._timed, *seen, committed)

    def _timed(self, images: list[Any], reading: np.ndarray, committed: np.ndarray) -> np.ndarray:
        chunk = infer(self.policy, images, reading, committed)
        if len(committed):  # the first chunk waits for no frame, as nothing is moving yet
            self.frame_to_chunk.append(time.time() - max(map(stamp_of, images)))
        return chunk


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
        return super().tick(now)

    def look(self, now: float) -> None:
        if self._is_worth_asking(now) and (request := self.request(now)):
            self._in_flight = request, self._planner.plan(request.committed)

    def _is_worth_asking(self, now: float) -> bool:
        """A due chunk waits up to a step for a frame from every camera, and one more for a frame from any."""
        # A slow policy needs every action that it has left.
        waited = self.steps_overdue if self.latency < MOST_LATENCY_TO_WAIT else float("inf")
        ages = self._planner.inputs.image_ages(now)
        return waited >= 2 or (min(ages) < TICK / 2 and (waited >= 1 or max(ages) < 2.5 * TICK))
