"""The pace of a station's streams."""

from typing import Any

COMMAND_HZ, CAMERA_HZ = 200, 30
TICK = 1 / COMMAND_HZ
# With one tick to notice and one to pass it on, every arm is braking within 150 ms.
STALE_SECONDS = 0.12


def stamp_of(message: Any) -> float:
    """Its header's time, in seconds."""
    return float(message.header.stamp.sec + message.header.stamp.nanosec * 1e-9)
