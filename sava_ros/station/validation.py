"""Whether a station's settings fit its robot and one another. No device is touched."""

from collections.abc import Collection
from pathlib import Path

from sava_ros.drivers.settings import is_stable_link
from sava_ros.errors import ConfigError
from sava_ros.robot.chain import load_chain
from sava_ros.robot.description import Robot, load_robot
from sava_ros.robot.topics import command_topic, image_topic, state_topic
from sava_ros.station.settings import NO_MODEL, StationSettings

MARVIN_ROBOT = "marvin_wuji"


def validate_station(settings: StationSettings, robot: Robot) -> None:
    if settings.shift != "none" and not settings.is_simulated:
        raise ConfigError("shift:= applies only to driver:=sim and to emulated hardware")
    if settings.emulate != "none" and settings.driver != "hardware":
        raise ConfigError("emulate:= applies only to driver:=hardware")
    if settings.driver != "external" and (settings.images != "raw" or settings.use_sim_time):
        raise ConfigError("images:= and use_sim_time:= apply only to driver:=external")
    if settings.model == NO_MODEL and (settings.policy != "model" or settings.quota):
        raise ConfigError(f"policy:= and quota:= need the encoder, which model:={NO_MODEL} leaves out")
    if settings.driver == "hardware" and not settings.station:
        raise ConfigError(f"driver:=hardware needs station:=FILE; start from config/{robot.name}_station.yaml")
    try:
        _check_remaps(settings, robot)
        if settings.workspace and settings.driver == "external":
            raise ConfigError("workspace: only sava_ros's own drivers enforce it; remove it for driver: external")
        if settings.workspace:
            _require_keys("workspace.bases", settings.workspace.bases, _arms(robot))
            load_chain(robot.name)
        if settings.driver == "hardware":
            _check_hardware(settings, robot)
    except ConfigError as error:
        raise ConfigError(f"{settings.station}: {error}") from error


def _arms(robot: Robot) -> list[str]:
    return [group for group in robot.groups if group.endswith("arm")]


def _require_keys(key: str, given: Collection[str], expected: Collection[str]) -> None:
    if set(given) != set(expected):
        raise ConfigError(f"{key}: expected {', '.join(expected) or 'nothing'}, found {', '.join(given) or 'nothing'}")


def _require_distinct(key: str, identities: dict[str, object]) -> None:
    owners: dict[object, str] = {}
    for name, identity in identities.items():
        if owners.setdefault(identity, name) != name:
            raise ConfigError(f"{key.format(name)}: expected a device of its own, not that of {owners[identity]}")


def _check_remaps(settings: StationSettings, robot: Robot) -> None:
    topics = [name(group) for name in (state_topic, command_topic) for group in robot.groups]
    topics += [image_topic(camera, settings.images) for camera in robot.cameras]
    if unknown := settings.remap.keys() - topics:
        raise ConfigError(f"remap: no topic {min(unknown)!r}; expected: {', '.join(topics)}")


def _check_hardware(settings: StationSettings, robot: Robot) -> None:
    _require_within_makers_limits(robot)
    is_marvin = robot.name == MARVIN_ROBOT
    _require_keys("pipers", settings.pipers, [] if is_marvin else _arms(robot))
    _require_keys("hands", settings.hands, [group for group in robot.groups if group not in _arms(robot)])
    if is_marvin != (settings.marvin is not None):
        raise ConfigError(f"marvin: expected {'{address: IP}' if is_marvin else 'nothing'} for robot {robot.name}")
    _require_distinct("pipers.{}.adapter", {name: piper.adapter for name, piper in settings.pipers.items()})
    _require_distinct("hands.{}.serial", {name: hand.serial for name, hand in settings.hands.items()})
    if settings.workspace is None:
        raise ConfigError("workspace is missing; expected the arms' bases and the table")

    _require_keys("start_pose", settings.start_pose, robot.groups)
    for group, joints in robot.groups.items():
        if len(pose := settings.start_pose[group]) != len(joints):
            raise ConfigError(f"start_pose.{group}: expected {len(joints)} positions, found {len(pose)}")
        for joint, position in zip(joints, pose, strict=True):
            if not joint.lower <= position <= joint.upper:
                expected = f"{joint.name} from {joint.lower:g} to {joint.upper:g} {joint.unit}"
                raise ConfigError(f"start_pose.{group}: expected {expected}, found {position:g}")

    if settings.emulate != "physics":
        _require_keys("cameras", settings.cameras, robot.cameras)
    if settings.is_real:
        for name, camera in settings.cameras.items():
            if not is_stable_link(camera.path):
                expected = "a link under /dev/v4l/by-id or /dev/v4l/by-path, which a reboot cannot swap"
                raise ConfigError(f"cameras.{name}.path: expected {expected}, found {camera.path}")
        _require_distinct("cameras.{}.path", {name: Path(c.path).resolve() for name, c in settings.cameras.items()})


def _require_within_makers_limits(robot: Robot) -> None:
    load_chain(robot.name)
    maker = load_robot(robot.name)
    if [(group, robot.names_in(group)) for group in robot.groups] != [(g, maker.names_in(g)) for g in maker.groups]:
        raise ConfigError(f"robot: expected the groups and joints of the shipped {robot.name}")
    for ours, theirs in zip(robot.joints, maker.joints, strict=True):
        looser = {
            "unit": ours.unit != theirs.unit,
            "lower": ours.lower < theirs.lower,
            "upper": ours.upper > theirs.upper,
            "max_speed": ours.max_speed > theirs.max_speed,
            "max_acceleration": ours.acceleration_limit > theirs.acceleration_limit,
        }
        for key in filter(looser.get, looser):
            raise ConfigError(f"robot: expected {ours.name}'s {key} no looser than that of the shipped {robot.name}")
