"""The replies of a station's services."""

from typing import Any


def was_accepted(reply: Any) -> bool:
    """ROS's standard services call it `success`."""
    return bool(reply.accepted if hasattr(reply, "accepted") else reply.success)
