"""A trial as the models see it, whether it came from a bag or from the simulator."""

from dataclasses import dataclass

import numpy as np

ACTION_HZ = 30
STEPS_PER_FRAME = 6


@dataclass(frozen=True)
class Trial:
    """Only what the robot sensed and was sent. Step k is at k / ACTION_HZ seconds."""

    states: np.ndarray  # [steps, joints]
    commands: np.ndarray  # [steps, joints], as really sent
    frames: np.ndarray  # [frames, views, size, size, 3], uint8 RGB
    frame_steps: np.ndarray  # [frames]
    frame_states: np.ndarray  # [frames, joints]: the readings at the moment of each exposure
