"""A station of its own for a demo, a replay or a benchmark."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sava_ros.errors import RefusedError
from sava_ros.nodes.clients.scripted_operator import ScriptedOperator
from sava_ros.nodes.processes import StationProcesses
from sava_ros.station.settings import read_arguments

START_UP_SECONDS = 90.0


@contextmanager
def private_station(folder: Path, **arguments: object) -> Iterator[ScriptedOperator]:
    """A station, simulated by default, that shares no ROS domain, namespace or store with a live one."""
    taken = os.environ.get("ROS_DOMAIN_ID")
    os.environ["ROS_DOMAIN_ID"] = secrets.choice([str(n) for n in range(1, 102) if str(n) != taken])
    namespace = f"/sava_demo_{secrets.token_hex(4)}"
    settings = read_arguments(
        {"driver": "sim", "console": False, **arguments, "namespace": namespace, "data_dir": str(folder)}
    )
    log_path = folder / "nodes.log"
    with (
        log_path.open("wb") as log,
        StationProcesses(settings, log) as station,
        ScriptedOperator(namespace) as operator,
    ):
        operator.expect("ready station", lambda: operator.ready or station.exited(), START_UP_SECONDS)
        if station.exited():
            last_words = log_path.read_text(errors="replace").strip().rpartition("\n")[2]
            raise RefusedError(f"the {min(station.exited())} did not start: {last_words}")
        yield operator
