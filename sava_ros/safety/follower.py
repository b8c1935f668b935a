"""Position, speed and acceleration limits, in steps of one command period."""

import numpy as np

from sava_ros.robot.description import Joint
from sava_ros.robot.timing import TICK

GENTLE_SPEED = {"rad": 0.3, "m": 0.05}
SOFT_START_SECONDS = 0.5


class Follower:
    """Chases a target, never faster than lets it stop there.

    A joint that starts outside its range comes back like any other, not in a jump.
    """

    def __init__(self, joints: list[Joint], start: np.ndarray) -> None:
        self.lower, self.upper = np.array([(joint.lower, joint.upper) for joint in joints]).T
        # Speeds are distances for each tick, and accelerations their change.
        self._top = np.array([joint.max_speed for joint in joints]) * TICK
        self._change = np.array([joint.acceleration_limit for joint in joints]) * TICK**2
        self._near = np.array([joint.max_shift for joint in joints])
        self.gentle = np.minimum(self._top, np.array([GENTLE_SPEED[joint.unit] for joint in joints]) * TICK)
        self.rest_at(start)

    def rest_at(self, command: np.ndarray) -> None:
        self.command, self._stride = command.astype(float), np.zeros(len(command))
        self._allowed = self.gentle.copy()

    def start_gently(self, joints: slice) -> None:
        """Each joint is slow until it has come near its target, and then gathers pace."""
        self._allowed[joints] = self.gentle[joints]

    @property
    def moving(self) -> bool:
        return bool(self._stride.any())

    def stride_towards(self, target: np.ndarray, longest: np.ndarray | None = None) -> np.ndarray:
        """The next step, not yet taken. A target that is not finite brakes."""
        if not np.isfinite(target).all():
            return self.braking_stride()
        gap = np.minimum(np.maximum(target, self.lower), self.upper) - self.command
        distance = abs(gap)
        pace = self._top * (TICK / SOFT_START_SECONDS) * (distance < self._near)
        self._allowed = np.minimum(self._allowed + pace, self._top if longest is None else longest)
        # The longest step from which steps that shrink by `_change` end exactly on the target.
        later = np.floor(np.sqrt(0.25 + 2 * distance / self._change) - 0.5)
        wanted = np.minimum(distance / (later + 1) + self._change * later / 2, self._allowed)
        return self._reachable(np.copysign(wanted, gap))

    def braking_stride(self) -> np.ndarray:
        return self._reachable(np.zeros_like(self._stride))

    def braking_path(self, stride: np.ndarray) -> np.ndarray:
        """[ticks, joints]: every command from taking `stride` to standing still."""
        ticks = np.arange(int((abs(stride) / self._change).max()) + 1)[:, None]
        return np.asarray(
            self.command + np.copysign(np.maximum(abs(stride) - ticks * self._change, 0), stride).cumsum(0)
        )

    def take(self, stride: np.ndarray) -> np.ndarray:
        self.command, self._stride = self.command + stride, stride
        return self.command

    def _reachable(self, stride: np.ndarray) -> np.ndarray:
        return np.asarray(np.minimum(np.maximum(stride, self._stride - self._change), self._stride + self._change))
