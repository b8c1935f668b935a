"""Both arms of a Tianji Marvin, in position mode. They share one connection."""

import socket
import struct
import time
from collections.abc import Callable
from functools import partial
from ipaddress import IPv4Address
from pathlib import Path
from typing import Any

import numpy as np

from sava_ros.drivers.contract import Check, Device, Feedback, makers_library, narrowed, require_finite, wait_out
from sava_ros.drivers.settings import MarvinSettings
from sava_ros.errors import DeviceError
from sava_ros.robot.description import Joint
from sava_ros.robot.timing import STALE_SECONDS

ARMS = {"A": "the left arm", "B": "the right arm"}
SERVO_OFF, POSITION, FAULT = 0, 1, 100
SDK_SERIES = 100343
TOP_SPEED = np.pi
SERIAL_WRAP = 1_000_000
LEAST_FEEDBACK_HZ = 500
FEEDBACK_SECONDS, MODE_SECONDS, BUFFER_SECONDS = 2.0, 1.5, 0.02
ROUTES = Path("/proc/net/route")
ERRORS = {
    1: "a bus topology fault",
    2: "a servo fault",
    3: "a PVT fault",
    **dict.fromkeys(range(4, 12), "a failed mode or servo change"),
    12: "an internal fault",
    13: "an emergency stop",
    14: "a floating-base fault",
    15: "a PDO fault",
    16: "no arm at boot",
}


def require_local_network(address: IPv4Address) -> None:
    """Otherwise the SDK would send its commands through the default gateway."""
    wanted = struct.unpack("=I", socket.inet_aton(str(address)))[0]
    for route in ROUTES.read_text().splitlines()[1:]:
        fields = route.split()
        network, gateway, mask = (int(fields[column], 16) for column in (1, 2, 7))
        if mask and not gateway and wanted & mask == network:
            return
    raise DeviceError(f"no interface is on {address}'s network; plug in the controller and give that port an address")


class Marvin(Device):
    def __init__(self, settings: MarvinSettings) -> None:
        self._settings = settings
        self._sdk: Any = None
        self._serials, self._advanced_at = np.zeros(2), np.full(2, -np.inf)

    def open_link(self, library: Any) -> Any:
        if (address := self._settings.address) is None:
            raise DeviceError("set `marvin.address` in the station file; it is 192.168.1.190 as delivered")
        require_local_network(address)
        return self.link(library.Marvin_Robot(), str(address))

    @staticmethod
    def link(sdk: Any, address: str) -> Any:
        if not sdk.connect(address):
            raise DeviceError("the SDK's UDP port is taken; close the vendor's GUI and any other program that uses it")
        return sdk

    def connect(self) -> list[Check]:
        library = makers_library("pymarvin", "pymarvin==0.1.0")
        self._sdk, self._buffer = self.open_link(library), library.DCSS()
        # The buffer may still hold an earlier connection's last frame.
        self._poll()
        self._advanced_at[:] = -np.inf
        self.await_feedback(FEEDBACK_SECONDS)

        status, version = self._sdk.get_param("int", "VERSION") or (-1, 0)
        firmware = Check("firmware", True, f"controller {version}")
        if status != 0 or version // 1000 != SDK_SERIES:
            firmware = Check("firmware", False, f"the controller is {version}; ask Tianji for {SDK_SERIES}xxx")
        self._poll()
        before, began = self._serials, time.monotonic()
        time.sleep(0.2)
        self._poll()
        rate = ((self._serials - before) % SERIAL_WRAP).min() / (time.monotonic() - began)
        steady = bool(rate >= LEAST_FEEDBACK_HZ)
        feedback = Check("feedback", steady, f"{rate:.0f} Hz" + ("" if steady else ", not 1000; use a direct cable"))
        return [Check("link", True, "the controller answers"), firmware, feedback]

    def read(self) -> Feedback:
        if self._sdk is None:
            return Feedback(fault="not connected; call enable")
        before, data = self._serials, self._poll()
        if time.monotonic() - self._advanced_at.min() > STALE_SECONDS:
            return Feedback(fault="no feedback from the controller; check its cable, and allow it 60 s after power-on")
        positions, velocities, efforts = (
            np.ravel([arm[key] for arm in data["outputs"]]) for key in ("fb_joint_pos", "fb_joint_vel", "fb_joint_sToq")
        )
        if not np.isfinite(positions).all():
            return Feedback(fault="the controller reports a position that is not finite; restart it")
        faults = [
            f"{name} reports {ERRORS.get(state['err_code'], 'a fault')} (code {state['err_code']})"
            for name, state in zip(ARMS.values(), data["states"], strict=True)
            if state["err_code"] or state["cur_state"] == FAULT
        ]
        return Feedback(
            np.radians(positions),
            np.radians(velocities),
            efforts,
            is_new=bool((self._serials != before).all()),
            powered=all(state["cur_state"] == POSITION for state in data["states"]),
            fault=f"{', '.join(faults)}; clear the cause, call reset_drivers, then enable" if faults else "",
        )

    def tighten(self, joints: list[Joint]) -> list[Joint]:
        return [narrowed(joint, -np.inf, np.inf, TOP_SPEED * self._settings.speed_percent / 100) for joint in joints]

    def enable(self, pose: np.ndarray) -> None:
        if fault := self.read().fault:
            raise DeviceError(fault + self._servo_errors())
        self._await_standstill()
        self._batch(lambda arm: self._sdk.set_vel_acc(arm, self._settings.speed_percent, 100))
        time.sleep(0.2)  # as the vendor asks
        self._batch(partial(self._set_target, pose), lambda arm: self._sdk.set_state(arm, POSITION))
        self._await_state(POSITION)

    def send(self, positions: np.ndarray) -> None:
        self._batch(partial(self._set_target, positions))

    def disable(self) -> None:
        self.await_feedback(FEEDBACK_SECONDS)
        self._await_standstill()
        self._batch(lambda arm: self._sdk.set_state(arm, SERVO_OFF))
        self._await_state(SERVO_OFF)

    def reset(self) -> None:
        self.await_feedback(FEEDBACK_SECONDS)
        for arm in ARMS:
            self._sdk.clear_error(arm)  # its result says nothing, so the state is watched instead
        wait_out(lambda: self.read().fault, MODE_SECONDS)
        self.disable()

    def close(self) -> None:
        if self._sdk:
            self._sdk.release_robot()
        self._sdk = None

    def _poll(self) -> Any:
        data = self._sdk.subscribe(self._buffer)
        serials = np.array([arm["frame_serial"] for arm in data["outputs"]])
        self._advanced_at[serials != self._serials] = time.monotonic()
        self._serials = serials
        return data

    def _set_target(self, positions: np.ndarray, arm: str) -> Any:
        require_finite(positions)
        return self._sdk.set_joint_cmd_pose(arm, np.degrees(positions).reshape(2, 7)["AB".index(arm)].tolist())

    def _batch(self, *setters: Callable[[str], Any]) -> None:
        """One packet for both arms. A refusal is False, or None where the wrapper swallowed an exception."""
        busy = "the SDK's send buffer does not drain; call enable"
        wait_out(lambda: "" if self._sdk.clear_set() else busy, BUFFER_SECONDS, period=0.0003)
        if not (all(setter(arm) for setter in setters for arm in ARMS) and self._sdk.send_cmd()):
            raise DeviceError("the SDK refused a command; check the controller with `sava doctor`")

    def _await_standstill(self) -> None:
        def obstacle() -> str:
            still = all(arm["low_speed_flag"] == b"\x01" for arm in self._poll()["outputs"])
            return "" if still else "the arms are moving, and change mode only at a standstill"

        wait_out(obstacle, MODE_SECONDS)

    def _await_state(self, wanted: int) -> None:
        def obstacle() -> str:
            states = [state["cur_state"] for state in self._poll()["states"]]
            return (
                "" if states == [wanted] * 2 else f"the arms stay in states {states}, not {wanted}; call reset_drivers"
            )

        wait_out(obstacle, MODE_SECONDS)

    def _servo_errors(self) -> str:
        """Slow, so it is never asked while the arms move."""
        states = self._poll()["states"]
        faulty = [arm for arm, state in zip(ARMS, states, strict=True) if state["err_code"] == 2]
        return "".join(f" ({ARMS[arm]}: {self._sdk.get_servo_error_code(arm, lang='EN')})" for arm in faulty)
