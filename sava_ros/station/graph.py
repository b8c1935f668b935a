"""The nodes of a station, as plain data for the launch file and for `sava up`."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

from sava_ros.claims import claim_node
from sava_ros.errors import ModelError
from sava_ros.model.card_file import (
    find_model,
    read_card,
    require_context,
    require_estimate,
    require_instruction,
    require_robot,
)
from sava_ros.robot.description import Robot, load_robot
from sava_ros.robot.shift import episode_shifts
from sava_ros.station.settings import NO_MODEL, StationSettings
from sava_ros.station.validation import validate_station

Parameters = dict[str, str | int | float | bool]


@dataclass(frozen=True)
class NodePlan:
    name: str
    kind: str
    namespace: str
    parameters: Parameters
    remappings: dict[str, str]


def driver_groups(settings: StationSettings, robot: Robot) -> dict[str, list[str]]:
    """Each driver's name, and the groups that it moves."""
    if settings.driver != "hardware":
        return {"simulator": list(robot.groups)} if settings.driver == "sim" else {}
    alone = {group: [group] for group in robot.groups if group in settings.pipers or group in settings.hands}
    return {"arms": [group for group in robot.groups if group not in alone], **alone} if settings.marvin else alone


def data_folder(settings: StationSettings, robot: Robot) -> Path:
    """By default one for each set of devices or simulated shift: another robot must not inherit a context."""
    if settings.data_dir:
        return Path(settings.data_dir).expanduser().absolute()
    owner = f"{settings.driver if settings.emulate == 'none' else settings.emulate}-{robot.name}"
    if settings.is_simulated:
        shift = episode_shifts(settings.shift, robot, settings.seed, 1)[0]
        owner += f"-{settings.task}-{hashlib.sha256((shift.causes + 0.0).tobytes()).hexdigest()[:8]}"
    elif settings.is_real:
        devices = {name: piper.adapter for name, piper in settings.pipers.items()}
        devices |= {name: hand.serial for name, hand in settings.hands.items()}
        owner += f"-{hashlib.sha256(repr(sorted(devices.items())).encode()).hexdigest()[:8]}"
    home = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
    return home / "sava_ros" / f"domain{os.environ.get('ROS_DOMAIN_ID') or 0}" / settings.namespace.lstrip("/") / owner


def usable_model(settings: StationSettings, robot: Robot) -> Path:
    model = find_model(settings.model, settings.task)
    card = read_card(model)
    mend = f"give model:= one that was trained on this robot, or model:={NO_MODEL} for the drivers alone"
    if settings.is_real and card.trained_on == "simulation":
        raise ModelError(f"{model.name} was trained only in simulation, and may not drive real arms; {mend}")
    if settings.policy == "external":
        require_estimate(card, "policy:=external")
    require_context(card)
    require_instruction(card, settings.instruction)
    try:
        require_robot(card, robot)
    except ModelError as error:
        raise ModelError(f"{error}; {mend}") from error
    return model


def plan_nodes(settings: StationSettings) -> list[NodePlan]:
    """Refuses what it can before any process starts."""
    robot = load_robot(settings.robot)
    model = "" if settings.model == NO_MODEL else str(usable_model(settings, robot))
    validate_station(settings, robot)
    episode_shifts(settings.shift, robot, settings.seed, 1)

    data_dir, drivers = str(data_folder(settings, robot)), driver_groups(settings, robot)
    world = "simulator" if settings.driver == "sim" else "physics" if settings.emulate == "physics" else ""
    sensing: Parameters = {"robot": settings.robot, "model": model, "images": settings.images}
    sensing["use_sim_time"] = settings.use_sim_time
    station: Parameters = {key: getattr(settings, key) for key in ("station", "robot", "task", "shift", "seed")}
    recording: Parameters = {"data_dir": data_dir, "reset_scene": bool(world), "drivers": ",".join(drivers)}
    recording["record"] = settings.record

    nodes: dict[str, tuple[str, Parameters]] = {"recorder": ("recorder", sensing | recording)}
    if model:
        nodes |= {
            "policy": ("policy", sensing | {"instruction": settings.instruction, "policy": settings.policy}),
            "encoder": ("encoder", {"model": model, "data_dir": data_dir, "quota": settings.quota}),
        }
    if world:
        nodes[world] = world, station | ({"data_dir": data_dir} if world == "simulator" else {})
    if settings.console:
        own: Parameters = settings.model_dump(include={"images", "console_host", "console_port", "console_secret"})
        own["instruction"] = settings.instruction or (read_card(Path(model)).instruction if model else "")
        nodes["console"] = "console", {"station": settings.station, "robot": settings.robot} | own
    if settings.driver == "hardware":
        nodes |= dict.fromkeys(drivers, ("driver", station | {"emulate": settings.emulate}))
    if settings.driver == "hardware" and not world:
        nodes |= {f"{name}_camera": ("camera", {"station": settings.station, "camera": name}) for name in robot.cameras}
    for name in nodes:
        claim_node(settings.namespace, name).close()
    return [NodePlan(name, kind, settings.namespace, given, settings.remap) for name, (kind, given) in nodes.items()]
