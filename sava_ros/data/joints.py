"""From `sensor_msgs/JointState` to a joint vector."""

from typing import Any

import numpy as np

from sava_ros.errors import DataError

SIMULATED = "simulation"  # the frame_id of simulated readings


def mentions_any(message: Any, names: list[str]) -> bool:
    """On a topic that several groups share, a message may be for the others alone."""
    return not set(names).isdisjoint(message.name)


def positions_by_name(message: Any, names: list[str]) -> np.ndarray:
    """Any order is fine, and other joints are ignored."""
    given = dict(zip(message.name, message.position, strict=False))
    if absent := [name for name in names if name not in given]:
        raise DataError(f"no position for {', '.join(absent)}")
    positions = np.array([given[name] for name in names], float)
    if not np.isfinite(positions).all():
        raise DataError("a position is not finite")
    return positions
