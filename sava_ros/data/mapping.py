"""How someone's recordings name and measure a robot's joints and cameras."""

from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import NonNegativeInt

from sava_ros.errors import ConfigError
from sava_ros.files import read_settings
from sava_ros.robot.description import Robot, Settings
from sava_ros.robot.topics import command_topic, state_topic

BAG_MAPPING = "sava_mapping.yaml"
UNITS = {"rad": ("rad", 1.0), "deg": ("rad", np.pi / 180), "m": ("m", 1.0), "mm": ("m", 1e-3)}


class JointSource(Settings):
    """The position in SI units is `scale * value + offset`, or the value in its `unit`."""

    name: str | NonNegativeInt | None = None  # or a column's number. By default, the robot's own name
    unit: Literal["rad", "deg", "m", "mm"] | None = None
    scale: float | None = None
    offset: float = 0.0
    # For a leader arm whose gripper measures otherwise than the follower's.
    command_scale: float | None = None
    command_offset: float | None = None


class Mapping(Settings):
    version: Literal[1] = 1
    angles: Literal["rad", "deg"] = "rad"
    joints: dict[str, JointSource | str] = {}
    cameras: dict[str, str] = {}
    colours: Literal["rgb", "bgr"] = "rgb"
    topics: dict[str, str] = {}
    state: str | tuple[str, ...] = "observation.state"
    action: str | tuple[str, ...] = "action"

    def source(self, joint: str) -> JointSource:
        source = self.joints.get(joint, JointSource())
        return JointSource(name=source) if isinstance(source, str) else source

    def sources(self, joints: list[str]) -> list[str | int]:
        return [joint if (name := self.source(joint).name) is None else name for joint in joints]

    def convert(self, values: np.ndarray, robot: Robot, is_command: bool) -> np.ndarray:
        lines = []
        for joint in robot.joints:
            source = self.source(joint.name)
            scale, offset = (
                source.scale or UNITS[source.unit or (self.angles if joint.unit == "rad" else "m")][1],
                source.offset,
            )
            if is_command:
                scale = source.command_scale or scale
                offset = offset if source.command_offset is None else source.command_offset
            lines.append((scale, offset))
        scales, offsets = np.transpose(lines)
        return np.asarray(values * scales + offsets)

    def as_rgb(self, pixels: np.ndarray) -> np.ndarray:
        return np.ascontiguousarray(pixels[..., ::-1]) if self.colours == "bgr" else pixels


def load_mapping(path: Path | None, robot: Robot) -> Mapping:
    if path is None:
        return Mapping()
    mapping = read_settings(path.expanduser(), Mapping)
    topics = [name(group) for group in robot.groups for name in (state_topic, command_topic)]
    for key, expected in {"joints": robot.joint_names, "cameras": robot.cameras, "topics": topics}.items():
        if unknown := getattr(mapping, key).keys() - set(expected):
            raise ConfigError(f"{path}: {key}: no {min(unknown)!r} on {robot.name}; expected: {', '.join(expected)}")
    for joint in robot.joints:
        source = mapping.source(joint.name)
        if source.scale == 0 or source.command_scale == 0 or (source.unit and source.scale):
            raise ConfigError(f"{path}: joints.{joint.name}: expected either a unit, or a scale that is not 0")
        if source.unit and UNITS[source.unit][0] != joint.unit:
            raise ConfigError(f"{path}: joints.{joint.name}.unit: expected one that converts to {joint.unit}")
    return mapping


def mapping_of_bag(bag: Path, robot: Robot) -> Mapping:
    """A bag that was installed in a station keeps its mapping with it."""
    return load_mapping(bag / BAG_MAPPING if (bag / BAG_MAPPING).exists() else None, robot)
