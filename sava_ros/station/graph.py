"""The nodes of a station, as plain data for the launch file and for `sava up`."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

from sava_ros.errors import ConfigError
from sava_ros.model.card_file import find_model, read_card, require_robot
from sava_ros.robot.description import Robot, load_robot
from sava_ros.robot.shift import episode_shifts
from sava_ros.station.claims import claim_node
from sava_ros.station.settings import StationSettings


@dataclass(frozen=True)
class NodePlan:
    name: str
    namespace: str
    parameters: dict[str, str | int | bool]


def default_data_dir(settings: StationSettings, robot: Robot) -> Path:
    """Each simulated shift is another robot, and must not inherit a context."""
    owner = f"{settings.driver}-{robot.name}"
    if settings.driver == "sim":
        shift = episode_shifts(settings.shift, robot, settings.seed, 1)[0]
        owner += f"-{settings.task}-{hashlib.sha256((shift.causes + 0.0).tobytes()).hexdigest()[:8]}"
    home = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
    return home / "sava_ros" / f"domain{os.environ.get('ROS_DOMAIN_ID') or 0}" / settings.namespace.lstrip("/") / owner


def plan_nodes(settings: StationSettings) -> list[NodePlan]:
    """Refuses what it can before any process starts."""
    robot, model = load_robot(settings.robot), find_model(settings.model, settings.task)
    require_robot(read_card(model), robot)
    simulated = settings.driver == "sim"
    if not simulated and settings.shift != "none":
        raise ConfigError("shift:= applies only to driver:=sim")
    episode_shifts(settings.shift, robot, settings.seed, 1)
    data_dir = str(Path(settings.data_dir or default_data_dir(settings, robot)).expanduser().absolute())
    nodes: dict[str, dict[str, str | int | bool]] = {
        "policy": {"robot": settings.robot, "model": str(model)},
        "recorder": {"model": str(model), "data_dir": data_dir, "reset_scene": simulated},
        "encoder": {"model": str(model), "data_dir": data_dir},
    }
    if simulated:
        nodes["simulator"] = {
            "robot": settings.robot,
            "task": settings.task,
            "shift": settings.shift,
            "seed": settings.seed,
        }
    for name in nodes:
        claim_node(settings.namespace, name).close()
    return [NodePlan(name, settings.namespace, parameters) for name, parameters in nodes.items()]
