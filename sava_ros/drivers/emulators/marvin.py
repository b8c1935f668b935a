"""A Marvin controller in place of pymarvin's native layer, beneath the real Python class. It opens no socket."""

import time
from collections import deque
from collections.abc import Callable
from functools import partialmethod
from typing import Any

import numpy as np

from sava_ros.drivers.emulators.servos import Motors
from sava_ros.drivers.marvin import POSITION, SERIAL_WRAP, Marvin
from sava_ros.drivers.settings import MarvinSettings

DRAIN_SECONDS, TRANSITION_SECONDS = 0.001, 0.05
IN_TRANSITION = 101
STANDSTILL_DEGREES = 0.05


class MarvinController:
    """The method names are the SDK's. Its public attributes may be set to stage a fault."""

    def __init__(self, motors: Motors) -> None:
        self._motors = motors
        self.version, self.answering = 100343014, True
        self.states, self.errors, self.servo_errors = [0, 0], [0, 0], [0] * 7
        self.speed_percents, self.targets = [0, 0], np.zeros((2, 7))
        self.linked, self.batches_lost, self.shutdowns = False, 0, 0
        self.sent: deque[tuple[float, np.ndarray]] = deque(maxlen=4000)
        self._batch: list[Callable[[], None]] = []
        self._sent_at = self._changed_at = float("-inf")
        self._reading = np.zeros((2, 7))

    def emergency_stop(self) -> None:
        self.states, self.errors = [100, 100], [13, 13]
        self._motors.drive(None)

    def OnLinkTo(self, *_: object) -> bool:
        was_free, self.linked = not self.linked, True
        return was_free

    def OnRelease(self) -> bool:
        self.linked = False
        return True

    def OnGetBuf(self, reference: Any) -> bool:
        now, reading = time.monotonic(), self._motors.sense()
        if not (self.linked and self.answering) or reading is None:
            return True
        before, self._reading = self._reading, np.degrees(reading).reshape(2, 7)
        for arm, (state, output) in enumerate(zip(reference._obj.m_State, reference._obj.m_Out, strict=True)):
            state.m_CurState = IN_TRANSITION if now - self._changed_at < TRANSITION_SECONDS else self.states[arm]
            state.m_ERRCode = self.errors[arm]
            output.m_OutFrameSerial = int(now * 1000) % SERIAL_WRAP
            output.m_FB_Joint_Pos[:] = self._reading[arm]
            output.m_LowSpdFlag = bytes([int(abs(self._reading - before)[arm].max() < STANDSTILL_DEGREES)])
        return True

    def OnGetIntPara(self, name: Any, reference: Any) -> int:
        self._discard_batch()
        reference._obj.value = self.version
        return 0 if self.answering and name.value == b"VERSION" else -1

    def OnClearSet(self) -> bool:
        self._batch = []
        return self._has_room()

    def OnSetSend(self) -> bool:
        if not self._has_room():
            return False
        batch, self._batch, self._sent_at = self._batch, [], time.monotonic()
        for item in batch if self.answering else []:
            item()
        self._motors.drive(np.radians(self.targets).ravel() if self.states == [POSITION] * 2 else None)
        self.sent.append((time.time(), self.targets.copy()))
        return True

    def _has_room(self) -> bool:
        return self.linked and time.monotonic() - self._sent_at > DRAIN_SECONDS

    def _add(self, item: Callable[[], None]) -> bool:
        accepted = self._has_room() and self.version // 1000 == 100343
        self._batch += [item] * accepted
        return accepted

    def _discard_batch(self) -> None:
        self.batches_lost += bool(self._batch)
        self._batch = []

    def _set_target(self, arm: int, joints: Any) -> bool:
        return bool(np.isfinite(joints).all()) and self._add(lambda: np.copyto(self.targets[arm], joints))

    def _set_ratios(self, arm: int, speed: Any, _: Any) -> bool:
        return self._add(lambda: self.speed_percents.__setitem__(arm, speed.value))

    def _set_state(self, arm: int, state: Any) -> bool:
        def change() -> None:
            if not self.errors[arm] and self.states[arm] != state.value:
                self.shutdowns += self.states[arm] == POSITION
                self.states[arm], self._changed_at = state.value, time.monotonic()

        return self._add(change)

    def _clear_error(self, arm: int) -> None:
        self._discard_batch()
        if self.errors[arm]:
            self.states[arm] = self.errors[arm] = 0

    def _get_servo_errors(self, reference: Any) -> None:
        self._discard_batch()
        reference._obj[:] = self.servo_errors

    OnSetJointCmdPos_A, OnSetJointCmdPos_B = partialmethod(_set_target, 0), partialmethod(_set_target, 1)
    OnSetJointLmt_A, OnSetJointLmt_B = partialmethod(_set_ratios, 0), partialmethod(_set_ratios, 1)
    OnSetTargetState_A, OnSetTargetState_B = partialmethod(_set_state, 0), partialmethod(_set_state, 1)
    OnClearErr_A, OnClearErr_B = partialmethod(_clear_error, 0), partialmethod(_clear_error, 1)
    OnGetServoErr_A = OnGetServoErr_B = _get_servo_errors


class EmulatedMarvin(Marvin):
    def __init__(self, settings: MarvinSettings, controller: MarvinController) -> None:
        super().__init__(settings)
        self.controller = controller

    def open_link(self, library: Any) -> Any:
        sdk = library.Marvin_Robot()
        sdk.robot = self.controller
        return self.link(sdk, "192.0.2.1")  # reserved for examples, and never dialled
