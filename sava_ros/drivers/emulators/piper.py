"""A Piper's firmware on python-can's virtual bus, for the real piper_sdk to talk to."""

import struct
import time
from collections import deque
from queue import Queue
from threading import Event, Thread
from uuid import uuid4

import can
import numpy as np
from can.interfaces.virtual import VirtualBus

from sava_ros.drivers.emulators.servos import Motors
from sava_ros.drivers.piper.arm import TOP_SPEED, UNITS, Piper
from sava_ros.drivers.piper.faults import ENABLED
from sava_ros.drivers.piper.link import PiperLink
from sava_ros.drivers.settings import PiperSettings
from sava_ros.robot.description import Joint

PERIOD = 0.005
CYCLES_PER_MOTOR_FRAME = 5
SOCKET_FRAMES = 2000


class PiperFirmware:
    """Its public attributes are the arm's state, and may be set to stage a fault."""

    def __init__(self, motors: Motors, joints: list[Joint]) -> None:
        self.channel = f"emulated-{uuid4().hex[:8]}"
        self._motors = motors
        self.version, self.stroke_mm = "S-V1.8-3", 100
        self.limits = [[round(np.degrees(limit) * 10) for limit in (joint.lower, joint.upper)] for joint in joints[:6]]
        self.control_mode = self.status = self.move_mode = self.errors = self.speed_percent = 0
        self.motor_flags, self.gripper_flags, self.milliamps = [0] * 6, 0, 0
        self.targets = np.zeros(7)
        self.falls = self.grasps_dropped = 0
        self.muted: set[int] = set()
        self.dead_motors: set[int] = set()
        self.id_offset = 0
        self.heard: deque[tuple[float, int, bytes]] = deque(maxlen=20_000)
        self._enables_ignored = 0
        self._setpoints: np.ndarray | None = None
        self._reading: np.ndarray | None = None
        self._bus = VirtualBus(self.channel)
        self._closing = Event()
        self._thread = Thread(target=self._run, daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        self._thread.join()
        self._bus.shutdown()

    def cut_power(self) -> None:
        self.falls += any(flags & ENABLED for flags in self.motor_flags)
        self.motor_flags = [flags & ~ENABLED for flags in self.motor_flags]

    def _run(self) -> None:
        cycle, due_at = 0, time.monotonic()
        while not self._closing.is_set():
            while frame := self._bus.recv(0):
                self.heard.append((frame.timestamp, frame.arbitration_id, bytes(frame.data)))
                self._obey(frame.arbitration_id, bytes(frame.data))
            self._move()
            if self._reading is not None:
                self._report(self._reading, cycle % CYCLES_PER_MOTOR_FRAME == 0)
            # The SDK never reads its sending socket, and a virtual one has no bound.
            for queue in self._listeners():
                if len(queue.queue) > SOCKET_FRAMES:
                    with queue.mutex:
                        queue.queue.clear()
            cycle, due_at = cycle + 1, max(due_at + PERIOD, time.monotonic())
            time.sleep(max(0, due_at - time.monotonic()))

    def _obey(self, kind: int, data: bytes) -> None:
        if kind == 0x150 and data[0] == 1:
            self.status = 1
            self.cut_power()
        elif kind == 0x150 and data[0] == 2:
            self.cut_power()
            self.control_mode = self.status = self.move_mode = self.errors = 0
            self.motor_flags, self._enables_ignored = [0] * 6, 1
        elif kind == 0x151 and self.control_mode in (0, 1):
            self.control_mode, self.move_mode, self.speed_percent = data[:3]
        elif kind in (0x155, 0x156, 0x157) and self.status != 1:
            self._take_targets(2 * (kind - 0x155), struct.unpack(">2i", data))
        elif kind == 0x159:
            width, _, code = struct.unpack(">iHBx", data)
            self.grasps_dropped += bool(self.gripper_flags & ENABLED and not code & 1)
            self.gripper_flags = (0 if code & 2 else self.gripper_flags & ~ENABLED) | ENABLED * (code & 1)
            self.targets[6] = min(width / UNITS[6], self.stroke_mm / 1000)
        elif kind == 0x471 and data[1] == 1:
            self.cut_power()
        elif kind == 0x471 and self._enables_ignored:
            self._enables_ignored -= 1
        elif kind == 0x471 and self.status != 1:
            self.motor_flags = [f | ENABLED * (n not in self.dead_motors) for n, f in enumerate(self.motor_flags, 1)]
        elif kind == 0x472 and data[1] == 1:
            lower, upper = self.limits[data[0] - 1]
            self._emit(0x473, ">BhhHx", data[0], upper, lower, 3000)
        elif kind == 0x477 and data[0] == 4:
            self._emit(0x47E, ">3B5x", 100, self.stroke_mm, 1)
        elif kind == 0x4AF:
            text = f"H-V1.2-1{self.version}".encode().ljust(24, b"\0")
            for start in range(0, len(text), 8):
                self._emit(0x4AF, "8s", text[start : start + 8])

    def _take_targets(self, first: int, values: tuple[int, ...]) -> None:
        if all(
            100 * low <= value <= 100 * high for value, (low, high) in zip(values, self.limits[first:], strict=False)
        ):
            self.targets[first : first + 2] = values / UNITS[:2]
        else:
            self.status = 4

    def _move(self) -> None:
        self._reading = self._motors.sense()
        if self._reading is None:
            return
        if self.control_mode == 1 and all(flags & ENABLED for flags in self.motor_flags):
            start = self._reading if self._setpoints is None else self._setpoints
            reach = np.append([TOP_SPEED * self.speed_percent / 100 * PERIOD * 1.5] * 6, 1)
            self._setpoints = start + np.clip(self.targets - start, -reach, reach)
        else:
            self._setpoints = None
        self._motors.drive(self._setpoints)

    def _report(self, reading: np.ndarray, with_motors: bool) -> None:
        values, offset = np.round(reading * UNITS).astype(int).tolist(), self.id_offset
        self._emit(0x2A1 + offset, ">3B3xH", self.control_mode, self.status, self.move_mode, self.errors)
        for pair in range(3):
            self._emit(0x2A2 + pair + offset, "8x")  # the flange pose, which no driver reads
        for pair in range(3):
            self._emit(0x2A5 + pair + offset, ">2i", *values[2 * pair : 2 * pair + 2])
        self._emit(0x2A8 + offset, ">ihBx", values[6] if self.stroke_mm else 0, 0, self.gripper_flags)
        for motor, flags in enumerate(self.motor_flags):
            self._emit(0x251 + motor, ">hhi", 0, self.milliamps, 0)
            if with_motors:
                self._emit(0x261 + motor, ">HhbBH", 240, 35, 30, flags, 0)

    def _emit(self, kind: int, layout: str, *values: object) -> None:
        if kind in self.muted:
            return
        frame = can.Message(time.time(), kind, is_extended_id=False, data=struct.pack(layout, *values))
        for queue in self._listeners():  # `send` would make a deep copy for each
            queue.put(frame)

    def _listeners(self) -> list[Queue[can.Message]]:
        return [queue for queue in self._bus.channel if queue is not self._bus.queue]


class EmulatedPiper(Piper):
    def __init__(self, settings: PiperSettings, firmware: PiperFirmware) -> None:
        super().__init__(settings)
        self.firmware = firmware

    def open_link(self) -> PiperLink:
        return PiperLink(self.firmware.channel, "virtual", check_link=False)
