"""A trial as the models see it, whether it came from a bag or from the simulator."""

from dataclasses import dataclass, field

import numpy as np

ACTION_HZ = 30
STEPS_PER_FRAME = 6
FRAME_HZ = ACTION_HZ / STEPS_PER_FRAME


@dataclass(frozen=True)
class Trial:
    """Only what the robot sensed and was sent. Step k is at k / ACTION_HZ seconds."""

    states: np.ndarray  # [steps, joints]
    commands: np.ndarray  # [steps, joints], as really sent
    frames: np.ndarray  # [frames, views, size, size, 3], uint8 RGB
    frame_steps: np.ndarray  # [frames]
    frame_states: np.ndarray  # [frames, joints]: the readings at the moment of each exposure


@dataclass(frozen=True)
class Recording:
    """A trial, and what its file says about it."""

    trial: Trial
    instruction: str = ""
    simulated: bool = False
    start: float = 0.0  # the time of step 0, by a bag's clock
    losses: list[str] = field(default_factory=list)


def spread_evenly(count: int, most: int) -> np.ndarray:
    """At most `most` of the numbers below `count`, with the first and the last among them."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)


def resample(times: np.ndarray, rows: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    return np.column_stack([np.interp(wanted, times, column) for column in rows.T])
