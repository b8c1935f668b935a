"""What an emulated device's motors move."""

import time
from typing import Protocol

import numpy as np

from sava_ros.robot.shift import Shift

LAG_SECONDS = 0.04


class Motors(Protocol):
    def drive(self, targets: np.ndarray | None) -> None:
        """None cuts the power."""

    def sense(self) -> np.ndarray | None:
        """None when there is nothing to report."""


class Servos:
    """Joints that trail their targets, and know nothing of gravity or contact."""

    def __init__(self, start: np.ndarray, shift: Shift) -> None:
        self.positions, self._shift = start.astype(float), shift
        self._targets: np.ndarray | None = None
        self._moved_at = time.monotonic()

    def drive(self, targets: np.ndarray | None) -> None:
        self._advance()
        self._targets = None if targets is None else targets + self._shift.command

    def sense(self) -> np.ndarray:
        self._advance()
        return np.asarray(self.positions - self._shift.reading)

    def _advance(self) -> None:
        before, self._moved_at = self._moved_at, time.monotonic()
        if self._targets is not None:
            left = np.exp((before - self._moved_at) / LAG_SECONDS)
            self.positions = self._targets + (self.positions - self._targets) * left
