"""One AgileX Piper or Piper-X with its gripper, in joint position mode."""

import time
from contextlib import suppress

import numpy as np

from sava_ros.drivers.contract import Check, Device, Feedback, narrowed, require_finite, wait_out
from sava_ros.drivers.piper import checks
from sava_ros.drivers.piper.faults import CAN_CONTROL, ENABLED, describe_fault, latched_fault
from sava_ros.drivers.piper.link import GRIPPER, JOINTS, LEADER_JOINTS, MOTORS, STATUS, PiperLink
from sava_ros.drivers.settings import PiperSettings
from sava_ros.drivers.usb import find_can_interface
from sava_ros.errors import DeviceError
from sava_ros.robot.description import Joint
from sava_ros.robot.timing import STALE_SECONDS

# Thousandths of a degree, and of a millimetre of total opening.
UNITS = np.array([np.degrees(1000)] * 6 + [1e6])
TOP_SPEED = 3.0
MOVE_J, POSITION_MODE, GRIPPER_ON, GRIPPER_CLEAR = 1, 0, 1, 2
FEEDBACK_SECONDS, ENABLE_SECONDS, MOTOR_FRAME_SECONDS = 1.5, 3.0, 0.25
# Enabling on the reading moves a biased joint by its bias, so that is done slowly.
SETTLING_PERCENT, SETTLING_SECONDS = 10, 0.5
LAST_QUARTER_TORQUE_FIRMWARE = (1, 8, 2)
SHOULDER_TORQUE, WRIST_TORQUE = 1.18125, 0.95844  # N m for each ampere, from piper_sdk


class Piper(Device):
    def __init__(self, settings: PiperSettings) -> None:
        self._settings = settings
        self._torque_scale = np.full(6, np.nan)

    def open_link(self) -> PiperLink:
        return PiperLink(find_can_interface(self._settings.adapter), "socketcan", self._settings.check_link)

    def connect(self) -> list[Check]:
        link = self._link = self.open_link()
        self.await_feedback(FEEDBACK_SECONDS)
        version, firmware = checks.check_firmware(link)
        ranges, limits = checks.check_limits(link)
        stroke, gripper = checks.check_gripper(link)
        self._lower, self._upper = np.vstack([ranges, (0, stroke)]).T
        quarters = 4 if version <= LAST_QUARTER_TORQUE_FIRMWARE else 1
        self._torque_scale = np.repeat([quarters * SHOULDER_TORQUE, WRIST_TORQUE], 3) / 1000
        return [Check("link", True, link.channel), firmware, limits, gripper, checks.check_rate(link)]

    def read(self) -> Feedback:
        is_new, sdk = self._link.receive(), self._link.sdk
        if silence := self._silence():
            return Feedback(fault=silence)
        joints, gripper = sdk.GetArmJointMsgs().joint_state, sdk.GetArmGripperMsgs().gripper_state
        speeds, currents = zip(*self._link.speeds_and_currents.values(), strict=True)
        return Feedback(
            np.array([*(getattr(joints, f"joint_{number}") for number in range(1, 7)), gripper.grippers_angle]) / UNITS,
            np.array([*speeds, np.nan]) / 1000,
            np.append(currents * self._torque_scale, gripper.grippers_effort / 1000),
            is_new,
            powered=not self._unpowered(),
            fault=describe_fault(self._link.status, self._motor_flags(), gripper.status_code),
        )

    def tighten(self, joints: list[Joint]) -> list[Joint]:
        speed = TOP_SPEED * self._settings.speed_percent / 100
        return [narrowed(*limits, speed) for limits in zip(joints, self._lower, self._upper, strict=True)]

    def enable(self, pose: np.ndarray) -> None:
        if fault := self._silence() or latched_fault(self._link.status):
            raise DeviceError(fault)
        # Clearing the gripper's faults switches it off, so one that may be grasping is left alone.
        if self._link.sdk.GetArmGripperMsgs().gripper_state.status_code & 0x7F != ENABLED:
            self._link.send("GripperCtrl", self._encode(pose)[-1], 0, GRIPPER_CLEAR, 0)
        sent = 0

        def obstacle() -> str:
            nonlocal sent
            self._command(pose, SETTLING_PERCENT)  # first, or the motors would wake to an old target
            self._link.send("EnablePiper")
            sent += 1
            return self.read().fault or self._unpowered() or ("one enable is not enough after a reset" * (sent < 2))

        wait_out(obstacle, ENABLE_SECONDS)
        self._link.listen(SETTLING_SECONDS)

    def send(self, positions: np.ndarray) -> None:
        self._command(positions, self._settings.speed_percent)

    def disable(self) -> None:
        def obstacle() -> str:
            self._link.send("DisableArm")
            self._link.send("GripperCtrl", 0, 0, 0, 0)
            self._link.receive()
            return self._silence() or ("some motors stay on" * any(flags & ENABLED for flags in self._motor_flags()))

        wait_out(obstacle, ENABLE_SECONDS)

    def reset(self) -> None:
        self._link.send("ResetPiper")
        self.disable()
        wait_out(lambda: self.read().fault, ENABLE_SECONDS)

    def close(self) -> None:
        with suppress(AttributeError):  # never connected
            self._link.close()

    def _command(self, positions: np.ndarray, speed_percent: int) -> None:
        *angles, width = self._encode(positions)
        self._link.send("MotionCtrl_2", CAN_CONTROL, MOVE_J, speed_percent, POSITION_MODE)
        self._link.send("JointCtrl", *angles)
        self._link.send("GripperCtrl", width, round(self._settings.gripper_effort * 1000), GRIPPER_ON, 0)

    def _encode(self, positions: np.ndarray) -> list[int]:
        """A resting arm can read just past a limit, and such a target would be a fault."""
        require_finite(positions)
        return list(map(round, np.clip(positions, self._lower, self._upper) * UNITS))

    def _motor_flags(self) -> list[int]:
        motors = self._link.sdk.GetArmLowSpdInfoMsgs()
        return [getattr(motors, f"motor_{number}").foc_status_code for number in range(1, 7)]

    def _unpowered(self) -> str:
        off = [f"motor {number}" for number, flags in enumerate(self._motor_flags(), 1) if not flags & ENABLED]
        if not self._link.sdk.GetArmGripperMsgs().gripper_state.status_code & ENABLED:
            off.append("the gripper")
        if off:
            return f"{', '.join(off)} did not enable; check the arm's supply and its e-stop"
        return "" if self._link.status[0] == CAN_CONTROL else "it did not enter CAN control; call reset_drivers"

    def _silence(self) -> str:
        now, link = time.monotonic(), self._link
        missing = [
            f"{kind:#x}"
            for kinds, patience in (((STATUS, *JOINTS, GRIPPER), STALE_SECONDS), (MOTORS, MOTOR_FRAME_SECONDS))
            for kind in kinds
            if now - link.heard_at.get(kind, float("-inf")) > patience
        ]
        if not missing and now - link.cycle_at <= STALE_SECONDS:
            return ""
        if link.heard_at.keys() & LEADER_JOINTS:
            return "its feedback has moved to a leader arm's ids; set it to follower with AgileX's tool and power-cycle"
        frames = ", ".join(missing) or "a whole set of joints"
        return f"no feedback on {link.channel} (missing {frames}); check its power, its cable and for leader mode"
