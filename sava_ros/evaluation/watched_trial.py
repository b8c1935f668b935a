"""A live trial as the person beside the simulated robot saw it."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np


@dataclass(frozen=True)
class WatchedTrial:
    success: bool
    miss: float
    bag: Path
    times: np.ndarray
    poses: np.ndarray  # a row for each time, as in sava_ros/SimScene
    token_seconds: float | None  # from the failure report to the new token

    @property
    def verdict(self) -> str:
        distance = f"{self.miss * 1000:.1f} mm from the goal"
        return f"succeeded in {self.times[-1]:.1f} s, {distance}" if self.success else f"failed, {distance}"
