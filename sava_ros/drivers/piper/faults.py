"""A Piper's status codes, in words."""

import struct

CAN_CONTROL = 1
ENABLED = 1 << 6
MIT_MOVES = (4, 6)
NEEDS_RESET = "support the arm, call reset_drivers (it will fall), then enable"

_MODES = {2: "teach", 6: "leader", 7: "offline trajectory"}
_STATUSES = {
    1: "an emergency stop is latched",
    2: "no inverse kinematics solution",
    3: "a singular pose",
    4: "a target past a joint limit",
    5: "a lost joint link",
    6: "a brake that is not released",
    7: "a collision",
    8: "dragged too fast",
    9: "a joint fault",
    **dict.fromkeys((11, 12, 13), "teaching"),
    **dict.fromkeys((14, 15), "overheating"),
}
_MOTOR_FLAGS = ("low voltage", "hot", "overcurrent", "hot driver", "collision", "driver error", "", "stalled")
_GRIPPER_FLAGS = ("low voltage", "hot", "overcurrent", "hot driver", "sensor fault", "driver error")


def latched_fault(status: bytes) -> str:
    """What only a reset clears, and so what enabling must not be tried on."""
    control, code, move = status[:3]
    if control in _MODES or move in MIT_MOVES:
        return f"it is in {_MODES.get(control, 'MIT')} mode; {NEEDS_RESET}"
    return f"{_STATUSES[1]}; {NEEDS_RESET}" if code == 1 else ""


def describe_fault(status: bytes, motor_flags: list[int], gripper_flags: int) -> str:
    code, errors = struct.unpack(">xB4xH", status)
    if latched := latched_fault(status):
        return latched
    found = [f"status {code}, {_STATUSES.get(code, 'an unnamed fault')}"] if code else []
    for joint, flags in enumerate(motor_flags):
        found += [f"joint {joint + 1} lost its link"] * (errors >> joint & 1)
        found += [f"joint {joint + 1} is past its limit"] * (errors >> joint + 8 & 1)
        found += [f"motor {joint + 1}: {name}" for bit, name in enumerate(_MOTOR_FLAGS) if name and flags >> bit & 1]
    found += [f"gripper: {name}" for bit, name in enumerate(_GRIPPER_FLAGS) if gripper_flags >> bit & 1]
    return f"{', '.join(found)}; clear the cause and call enable, or else {NEEDS_RESET}" if found else ""
