"""One station to a namespace and to a data folder. A claim ends with its process."""

import fcntl
import hashlib
import os
import socket
from pathlib import Path
from typing import IO

from sava_ros.errors import RefusedError


def claim_node(namespace: str, name: str) -> socket.socket:
    """Unlike ROS discovery this is instant, so a second node never publishes. Keep the result."""
    domain = os.environ.get("ROS_DOMAIN_ID") or "0"
    claim = socket.socket(socket.AF_UNIX)
    try:
        claim.bind("\0sava_ros/" + hashlib.sha256(f"{domain}{namespace}/{name}".encode()).hexdigest())
    except OSError as error:
        claim.close()
        raise RefusedError(f"a station is already running in {namespace}; choose another namespace:=") from error
    return claim


def claim_folder(data_dir: Path, name: str) -> IO[bytes]:
    """Keep the result."""
    data_dir.mkdir(parents=True, exist_ok=True)
    claim = (data_dir / f".{name}.lock").open("wb")
    try:
        fcntl.flock(claim, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError as error:
        claim.close()
        raise RefusedError(f"another station is using {data_dir}; choose another data_dir:=") from error
    return claim
