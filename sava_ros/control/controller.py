"""Turns chunks that arrive late into a steady, filtered stream. Time is passed in, never read."""

from dataclasses import dataclass

import numpy as np

from sava_ros.control.seams import smooth_seam
from sava_ros.control.slew import LONGEST_TICK, Slew
from sava_ros.control.source import Source
from sava_ros.control.timeline import Timeline
from sava_ros.data.trial import ACTION_HZ
from sava_ros.model.card import Architecture
from sava_ros.robot.description import Robot

REPLAN_STEPS = 6
USUAL_PREFIX = 4
FIRST_CHUNK_SECONDS = 1.0


@dataclass(frozen=True, eq=False)
class ChunkRequest:
    step: int
    committed: np.ndarray
    asked_at: float


class Controller(Source):
    """Serves one trial. Once it holds, it repeats its last command for good."""

    def __init__(self, robot: Robot, architecture: Architecture, start: np.ndarray) -> None:
        self._slew = Slew(robot, start)
        self._max_prefix = architecture.max_prefix
        self._timeline: Timeline | None = None
        self._pending: ChunkRequest | None = None
        self._next_step = 0
        self._ticked_at: float | None = None

    @property
    def steps_overdue(self) -> float:
        """Negative until the next chunk is due."""
        return self._timeline.position - self._next_step if self._timeline else float("inf")

    def request(self, now: float) -> ChunkRequest | None:
        """What to infer now, if a chunk is due."""
        if self._pending or self.held_because:
            return None
        if self._timeline is None:
            self._pending = ChunkRequest(0, np.empty((0, len(self._slew.command))), now)
        elif self.steps_overdue >= 0:
            step = int(self._timeline.position)
            prefix = min(max(USUAL_PREFIX, int(self.latency * ACTION_HZ) + 2), self._max_prefix)
            self._pending = ChunkRequest(step, self._timeline.upcoming(step, prefix), now)
        return self._pending

    def deliver(self, request: ChunkRequest, chunk: np.ndarray, now: float) -> None:
        if request is not self._pending or self.held_because:
            return
        self._pending, self._next_step = None, request.step + REPLAN_STEPS
        self.latency = now - request.asked_at
        if not np.isfinite(chunk).all():
            self.hold("the policy gave actions that are not finite")
        elif self._timeline is None:
            self._timeline = Timeline(chunk)
        else:
            self._timeline.splice(request.step, smooth_seam(chunk, len(request.committed)))

    def tick(self, now: float) -> np.ndarray | None:
        """The command to send. There is none before the first chunk."""
        seconds = min(now - self._ticked_at, LONGEST_TICK) if self._ticked_at is not None else 0.0
        self._ticked_at = now
        allowed = FIRST_CHUNK_SECONDS if self._timeline is None else self._max_prefix / ACTION_HZ
        if self._pending and now - self._pending.asked_at > allowed:
            self.hold(f"inference took over {allowed * 1000:.0f} ms, longer than the model was trained for")
        if self._timeline is None:
            return None
        if self._timeline.starved:
            self.hold("the policy ran out of actions")
        if self.held_because:
            return self._slew.command
        return self._slew.step(self._timeline.advance(seconds * ACTION_HZ), seconds)
