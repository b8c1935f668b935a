"""What every arm and hand offers. Positions are in SI units, in the order of the robot's joints."""

import importlib
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from sava_ros.errors import DeviceError
from sava_ros.robot.description import Joint


@dataclass(frozen=True)
class Feedback:
    """`positions` is None, and `fault` says why, unless the device has really answered of late."""

    positions: np.ndarray | None = None
    velocities: np.ndarray | None = None
    efforts: np.ndarray | None = None
    is_new: bool = False
    powered: bool = False
    fault: str = ""


@dataclass(frozen=True)
class Check:
    name: str
    ok: bool
    message: str


class Device(ABC):
    """Only `enable`, `disable`, `reset` and `reopen` change power, and only an operator's call leads to them.

    Every failure is a DeviceError. `read` and `send` do not wait for the device.
    """

    @abstractmethod
    def connect(self) -> list[Check]:
        """Find the device and look it over, changing nothing on it."""

    @abstractmethod
    def read(self) -> Feedback: ...

    @abstractmethod
    def tighten(self, joints: list[Joint]) -> list[Joint]:
        """These limits, narrowed to what this very device allows."""

    @abstractmethod
    def enable(self, pose: np.ndarray) -> None:
        """Returns once the motors are holding `pose`."""

    @abstractmethod
    def send(self, positions: np.ndarray) -> None: ...

    @abstractmethod
    def disable(self) -> None: ...

    @abstractmethod
    def reset(self) -> None:
        """Clear latched faults. The motors end up off."""

    @abstractmethod
    def close(self) -> None:
        """Let go of the connection. The motors keep their power and their last target."""

    def await_feedback(self, seconds: float) -> None:
        wait_out(lambda: feedback.fault if (feedback := self.read()).positions is None else "", seconds)

    def reopen(self) -> list[Check]:
        """Get feedback from a device that gives none."""
        self.close()
        return self.connect()


def require_passed(checks: list[Check]) -> None:
    for check in checks:
        if not check.ok:
            raise DeviceError(f"{check.name}: {check.message}")


def require_finite(positions: np.ndarray) -> None:
    if not np.isfinite(positions).all():
        raise DeviceError("a target is not finite")


def narrowed(joint: Joint, lower: float, upper: float, max_speed: float) -> Joint:
    lower, upper = max(joint.lower, lower), min(joint.upper, upper)
    if lower > upper:
        raise DeviceError(f"{joint.name} has no range in common with the device's own limits")
    speeds = {"max_speed": min(joint.max_speed, max_speed), "max_acceleration": joint.acceleration_limit}
    return joint.model_copy(update={"lower": lower, "upper": upper, **speeds})


def wait_out(obstacle: Callable[[], str], seconds: float, period: float = 0.01) -> None:
    """Ask until there is no obstacle. The last one is the error."""
    deadline = time.monotonic() + seconds
    while reason := obstacle():
        if time.monotonic() > deadline:
            raise DeviceError(reason)
        time.sleep(period)


def makers_library(module: str, requirement: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise DeviceError(f"{error}; run: pip install {requirement}") from error
