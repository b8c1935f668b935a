"""One process to a node name, a data folder or a device. Keep the result: a claim ends with it."""

import fcntl
import hashlib
import os
import socket
from pathlib import Path
from typing import IO

from sava_ros.errors import DeviceError, RefusedError, SavaError


def _claim(name: str, refusal: SavaError) -> socket.socket:
    claim = socket.socket(socket.AF_UNIX)
    try:
        claim.bind("\0sava_ros/" + hashlib.sha256(name.encode()).hexdigest())
    except OSError as error:
        claim.close()
        raise refusal from error
    return claim


def claim_node(namespace: str, name: str) -> socket.socket:
    """Unlike ROS discovery this is instant, so a second node never publishes."""
    refusal = RefusedError(f"a station is already running in {namespace}; choose another namespace:=")
    return _claim(f"{os.environ.get('ROS_DOMAIN_ID') or 0}{namespace}/{name}", refusal)


def claim_device(name: str) -> socket.socket:
    refusal = DeviceError(f"another driver is using {name}; stop that station, or give each device its own entry")
    return _claim(f"device {name}", refusal)


def claim_folder(data_dir: Path, name: str) -> IO[bytes]:
    data_dir.mkdir(parents=True, exist_ok=True)
    claim = (data_dir / f".{name}.lock").open("wb")
    try:
        fcntl.flock(claim, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError as error:
        claim.close()
        raise RefusedError(f"another station is using {data_dir}; choose another data_dir:=") from error
    return claim
