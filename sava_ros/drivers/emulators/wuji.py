"""A Wuji Hand in place of wujihandpy, which has no layer beneath its Python API to replace."""

import time
from collections import deque
from threading import get_ident
from types import SimpleNamespace
from typing import Any
from uuid import uuid4

import numpy as np

from sava_ros.drivers.emulators.servos import Motors
from sava_ros.drivers.settings import WujiSettings
from sava_ros.drivers.wuji import SHAPE, Wuji
from sava_ros.robot.description import Joint

BLOCKING_SECONDS, FIRST_FRAME_SECONDS = 0.006, 0.02


class HandState:
    """The hand itself, which outlasts a connection. Its attributes may be set to stage a fault."""

    def __init__(self, motors: Motors, joints: list[Joint], side: str) -> None:
        self.motors, self.side = motors, side
        self.lower, self.upper = np.array([(joint.lower, joint.upper) for joint in joints]).T.reshape(2, *SHAPE)
        self.targets, self.error_codes = np.zeros(SHAPE), np.zeros(SHAPE, np.uint32)
        self.plugged_in, self.streaming, self.enabled = True, True, False
        self.grasps_dropped = self.error_resets = 0
        self.sent: deque[tuple[float, np.ndarray]] = deque(maxlen=4000)

    def power(self, enabled: bool) -> None:
        self.grasps_dropped += self.enabled and not enabled
        self.enabled = enabled
        self.motors.drive(self.targets.ravel() if enabled else None)

    def positions(self) -> np.ndarray:
        reading = self.motors.sense()
        return np.zeros(SHAPE) if reading is None else reading.reshape(SHAPE)


class Hand:
    def __init__(self, state: HandState, serial_number: str | None = None) -> None:
        self._state, self._owner = state, get_ident()
        self._wait()
        state.power(False)

    def disable_thread_safe_check(self) -> None:
        self._owner = 0

    def get_full_system_firmware_version(self) -> int:
        return int.from_bytes((1, 1, 0), "little")  # too old to report effort

    def read_handedness(self, timeout: float = 0.5) -> int:
        return int(self._wait().side == "left")

    def read_joint_lower_limit(self, timeout: float = 0.5) -> np.ndarray:
        return np.array(self._wait().lower)

    def read_joint_upper_limit(self, timeout: float = 0.5) -> np.ndarray:
        return np.array(self._wait().upper)

    def read_joint_actual_position(self, timeout: float = 0.5) -> np.ndarray:
        return self._wait().positions()

    def read_joint_error_code(self, timeout: float = 0.5) -> np.ndarray:
        return self._wait().error_codes.copy()

    def write_joint_enabled(self, value: bool, timeout: float = 0.5) -> None:
        self._wait().power(value)

    def write_joint_reset_error(self, value: int, timeout: float = 0.5) -> None:
        self._wait().error_codes[:] = 0
        self._state.error_resets += 1

    def realtime_controller(self, enable_upstream: bool, filter: Any) -> "IController":
        return IController(self._wait())

    def _wait(self) -> HandState:
        if self._owner not in (0, get_ident()):
            raise RuntimeError("Thread safety violation")
        time.sleep(BLOCKING_SECONDS)
        if not self._state.plugged_in:
            raise ConnectionError("Device disconnected")
        return self._state


class IController:
    def __init__(self, state: HandState) -> None:
        self._state, self._last, self._first_frame_at = state, np.zeros(SHAPE), time.monotonic() + FIRST_FRAME_SECONDS

    def get_joint_actual_position(self) -> np.ndarray:
        if self._state.plugged_in and self._state.streaming and time.monotonic() > self._first_frame_at:
            self._last = self._state.positions()
        return self._last.copy()

    def set_joint_target_position(self, value_array: np.ndarray) -> None:
        state = self._state
        if value_array.shape != SHAPE:
            raise RuntimeError("Array shape must be {5, 4}!")
        if state.plugged_in:
            state.targets = np.clip(value_array, state.lower, state.upper)
            state.sent.append((time.time(), state.targets))
            state.power(state.enabled)

    def close(self) -> None:
        """The motors keep their last target."""


class EmulatedWuji(Wuji):
    def __init__(self, settings: WujiSettings, side: str, state: HandState) -> None:
        # A serial of its own, so that it claims no real hand.
        super().__init__(settings.model_copy(update={"serial": f"emulated-{uuid4().hex[:8]}"}), side)
        self.state = state

    def find(self) -> tuple[Any, str]:
        library = SimpleNamespace(
            Hand=lambda serial_number: Hand(self.state, serial_number),
            filter=SimpleNamespace(LowPass=lambda cutoff_freq: cutoff_freq),
        )
        return library, "emulated"
