"""The environment that a station's processes run in."""

import os
import sys
from pathlib import Path

from sava_ros.errors import SetupError

PROFILE_VARIABLES = ("FASTDDS_DEFAULT_PROFILES_FILE", "FASTRTPS_DEFAULT_PROFILES_FILE")  # Kilted's, Jazzy's


def share_folder() -> Path:
    """colcon names its prefixes in the environment; pip's is the virtual environment."""
    for prefix in (sys.prefix, *os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep)):
        if (folder := Path(prefix, "share", "sava_ros")).is_dir():
            return folder
    raise SetupError("sava_ros's ROS interfaces are not built; run `make install`, or source your colcon workspace")


def ros_environment(network: str) -> dict[str, str]:
    """Variables to add. A user's own DDS profile is left alone."""
    environment = {"ROS_AUTOMATIC_DISCOVERY_RANGE": network.upper()}
    if not any(name in os.environ for name in PROFILE_VARIABLES):
        profile = str(share_folder() / "config" / "fastdds.xml")
        environment |= dict.fromkeys(PROFILE_VARIABLES, profile)
    return environment
