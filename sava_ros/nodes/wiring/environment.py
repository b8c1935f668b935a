"""The environment that a station's processes run in."""

import os
import sys
from importlib.metadata import version
from pathlib import Path

from sava_ros.errors import SetupError

# Jazzy reads only the old name, and Kilted warns about it.
OLD_PROFILE, NEW_PROFILE = "FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE"
KILTED_RCLPY = 8
RANGE = "ROS_AUTOMATIC_DISCOVERY_RANGE"


def share_folder() -> Path:
    """colcon names its prefixes in the environment; pip's is the virtual environment."""
    for prefix in (sys.prefix, *os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep)):
        if (folder := Path(prefix, "share", "sava_ros")).is_dir():
            return folder
    raise SetupError("sava_ros's ROS interfaces are not built; run `make install`, or source your colcon workspace")


def ros_environment(network: str) -> dict[str, str]:
    """Variables to add. A user's own DDS profile is left alone."""
    environment = {RANGE: network.upper()}
    if network == "localhost":
        environment["ROS_STATIC_PEERS"] = ""  # they would be reached whatever the range
    if not os.environ.keys() & {OLD_PROFILE, NEW_PROFILE}:
        profile = str(share_folder() / "config" / "fastdds.xml")
        is_jazzy = int(version("rclpy").partition(".")[0]) < KILTED_RCLPY
        environment[OLD_PROFILE if is_jazzy else NEW_PROFILE] = profile
    return environment


def without_shared_memory(rmw: str) -> dict[str, str]:
    """Variables for a node of ours that handles no images, so that no frozen process can block it."""
    config, network = share_folder() / "config", os.environ[RANGE].lower()
    ours = [name for name in (OLD_PROFILE, NEW_PROFILE) if os.environ.get(name) == str(config / "fastdds.xml")]
    profile = config / f"fastdds_udp_{network}.xml"
    if not (ours and rmw.startswith("rmw_fastrtps") and profile.is_file()):
        return {}
    # LOCALHOST would add shared memory back. The profile is the stricter: it binds to loopback alone.
    discovery = {RANGE: "SYSTEM_DEFAULT"} if network == "localhost" else {}
    return {**dict.fromkeys(ours, str(profile)), "SKIP_DEFAULT_XML_FILE": "1", **discovery}
