"""Questions put to a Piper's firmware, one at a time. None changes anything."""

import re
import time
from collections.abc import Callable
from typing import TypeVar

import numpy as np

from sava_ros.drivers.contract import Check
from sava_ros.drivers.piper.link import GRIPPER_SETTINGS, JOINTS, LIMITS, PiperLink

T = TypeVar("T")
ANSWER_SECONDS = 0.1
TRIES = 3
PRESENT_GEOMETRY = (1, 6, 3)
HIDDEN_OFFSET = (1, 8, 6)
LEAST_FEEDBACK_HZ = 100

Version = tuple[int, ...]


def _ask(link: PiperLink, answer: Callable[[], T | None], call: str, *arguments: int) -> T | None:
    for _ in range(TRIES):
        link.send(call, *arguments)
        link.listen(ANSWER_SECONDS, until=lambda: answer() is not None)
        if (found := answer()) is not None:
            return found
    return None


def check_firmware(link: PiperLink) -> tuple[Version, Check]:
    # A character must follow, or S-V1.8-10 could be read before its last digit has come.
    found = _ask(link, lambda: re.search(rb"S-V(\d+)\.(\d+)-(\d+)\D", link.firmware), "SearchPiperFirmwareVersion")
    if not found:
        return (), Check("firmware", False, "no version came back; power-cycle the arm, supporting it")
    version, name = tuple(map(int, found.groups())), found[0][:-1].decode()
    if version < PRESENT_GEOMETRY:
        return version, Check("firmware", False, f"{name} has other link geometry; update to S-V1.6-3 or later")
    if version == HIDDEN_OFFSET:
        name += ", on which a joint was reported 85 degrees off with normal feedback; only a look at the arm can tell"
    return version, Check("firmware", True, name)


def check_limits(link: PiperLink) -> tuple[np.ndarray, Check]:
    """[6, 2] in radians. The SDK's table of all six repeats the last reply, so each is asked for alone."""
    limits = np.zeros((6, 2))
    for motor in range(1, 7):

        def answer(motor: int = motor, replies: int = link.counts[LIMITS]) -> tuple[int, int] | None:
            reply = link.sdk.GetCurrentMotorAngleLimitMaxVel().current_motor_angle_limit_max_vel
            is_ours = link.counts[LIMITS] > replies and reply.motor_num == motor
            return (reply.min_angle_limit, reply.max_angle_limit) if is_ours else None

        lower, upper = np.divide(_ask(link, answer, "SearchMotorMaxAngleSpdAccLimit", motor, 1) or (0, 0), 10)
        if not (-360 <= lower <= 0 <= upper <= 360 and lower < upper):
            problem = f"joint {motor}'s stored range is {lower:g} to {upper:g} degrees"
            return limits, Check("limits", False, f"{problem}; restore the factory limits with AgileX's tool")
        limits[motor - 1] = np.radians((lower, upper))
    return limits, Check("limits", True, "the stored joint limits are plausible")


def check_gripper(link: PiperLink) -> tuple[float, Check]:
    def answer() -> int | None:
        reply = link.sdk.GetGripperTeachingPendantParamFeedback().arm_gripper_teaching_param_feedback
        return reply.max_range_config if link.counts[GRIPPER_SETTINGS] else None

    if stroke := _ask(link, answer, "ArmParamEnquiryAndConfig", 4):
        return stroke / 1000, Check("gripper", True, f"{stroke} mm stroke")
    mend = "call piper_sdk's GripperTeachingPendantParamConfig(100, 70 or 100) once"
    return 0.0, Check("gripper", False, f"its stroke is unset, so it reads 0 and ignores commands; {mend}")


def check_rate(link: PiperLink, seconds: float = 0.3) -> Check:
    link.receive()
    before, began = link.counts.copy(), time.monotonic()
    link.listen(seconds)
    rate = min(link.counts[kind] - before[kind] for kind in JOINTS) / (time.monotonic() - began)
    if rate < LEAST_FEEDBACK_HZ:
        return Check("feedback", False, f"{rate:.0f} Hz, not 200; check the CAN cable, and give each arm its own link")
    return Check("feedback", True, f"{rate:.0f} Hz")
