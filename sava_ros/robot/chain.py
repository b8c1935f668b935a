"""An arm's kinematics and rough shape."""

from functools import cache
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import AfterValidator, PositiveFloat, PositiveInt

from sava_ros.errors import ConfigError
from sava_ros.files import read_settings
from sava_ros.robot.description import Settings

CHAINS = Path(__file__).parent / "chains"


def _three_within(bound: float, unit: str) -> AfterValidator:
    """Millimetres or degrees would put an obstacle where it protects nothing."""

    def check(values: tuple[float, ...]) -> tuple[float, ...]:
        if len(values) != 3:
            raise ValueError(f"expected three numbers, found {len(values)}")
        if max(map(abs, values)) > bound:
            raise ValueError(f"expected {unit}, at most {bound:g} either way")
        return values

    return AfterValidator(check)


Vector = Annotated[tuple[float, ...], _three_within(20, "metres")]
Angles = Annotated[tuple[float, ...], _three_within(6.3, "radians")]


class Pose(Settings):
    """As a URDF's `origin`: metres, then roll, pitch and yaw about fixed axes."""

    xyz: Vector = (0, 0, 0)
    rpy: Angles = (0, 0, 0)

    def matrix(self) -> np.ndarray:
        (cr, cp, cy), (sr, sp, sy) = np.cos(self.rpy), np.sin(self.rpy)
        return np.array(
            [
                [cy * cp, cy * sp * sr - sy * cr, cy * sp * cr + sy * sr, self.xyz[0]],
                [sy * cp, sy * sp * sr + cy * cr, sy * sp * cr - cy * sr, self.xyz[1]],
                [-sp, cp * sr, cp * cr, self.xyz[2]],
                [0, 0, 0, 1],
            ]
        )


class Capsule(Settings):
    part: str
    link: PositiveInt
    start: Vector
    end: Vector
    radius: PositiveFloat


class WristCoupling(Settings):
    """|last joint| + slope * |the one before| must stay within `limit`."""

    slope: PositiveFloat
    limit: PositiveFloat


class Chain(Settings):
    """Each joint turns about the z axis of its frame."""

    joints: tuple[Pose, ...]
    capsules: tuple[Capsule, ...]
    wrist_coupling: WristCoupling | None = None
    simulated_bases: dict[str, Pose]


@cache
def load_chain(robot_name: str) -> Chain:
    shipped = {path.stem: path for path in CHAINS.glob("*.yaml")}
    if robot_name not in shipped:
        raise ConfigError(f"no kinematics for a robot named {robot_name!r}, only for: {', '.join(sorted(shipped))}")
    return read_settings(shipped[robot_name], Chain)


class Kinematics:
    def __init__(self, chain: Chain, base: Pose) -> None:
        self._origins = np.array([joint.matrix() for joint in chain.joints])
        self._origins[0] = base.matrix() @ self._origins[0]

    def frames(self, angles: np.ndarray) -> np.ndarray:
        """[poses, joints] to each link's frame in the world, [poses, joints, 4, 4]."""
        cos, sin = np.cos(angles)[..., None], np.sin(angles)[..., None]
        frames = np.repeat(self._origins[None], len(angles), 0)
        x, y = self._origins[..., 0], self._origins[..., 1]
        frames[..., 0], frames[..., 1] = cos * x + sin * y, cos * y - sin * x
        for link in range(1, len(self._origins)):
            frames[:, link] = frames[:, link - 1] @ frames[:, link]
        return frames
