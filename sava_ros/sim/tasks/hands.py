"""How an expert holds things: from above, with the fingers across the object."""

from dataclasses import dataclass

import mujoco
import numpy as np


@dataclass(frozen=True)
class Hand:
    open: tuple[float, ...]
    closed: tuple[float, ...]
    lean: float = 0.0  # towards its own base
    is_handed: bool = False  # a left and a right hand face one way, where two grippers face each other
    sloppiness: float = 0.0  # how far a demonstration's fingers stand from where they belong

    def facing(self, side: float, yaw: float) -> np.ndarray:
        """The quaternion of its grasp site. `side` is 1 on the left and -1 on the right."""
        quaternion, heading = np.empty(4), yaw - (1 if self.is_handed else side) * np.pi / 2
        mujoco.mju_euler2Quat(quaternion, np.array([heading, np.pi - self.lean, 0.0]), "zyx")
        return quaternion


def gripper(wide: float, closed: float) -> Hand:
    return Hand((wide,), (closed,), np.radians(20))


# The thumb against two fingers, on something 48 mm wide. The last two fingers keep out of the way.
_SPARE_FINGERS = (0.05, 0.0, 0.1, 0.1) * 2
TRIPOD = Hand(
    (0.99, 0.0, 0.56, 0.6, -0.01, -0.04, 0.51, 0.57, 0.11, -0.01, 0.47, 0.36, *_SPARE_FINGERS),
    (1.17, 0.3, 0.27, 0.29, -0.01, 0.04, 0.89, 0.8, 0.1, -0.01, 0.85, 0.61, *_SPARE_FINGERS),
    is_handed=True,
    sloppiness=np.radians(1.2),
)
