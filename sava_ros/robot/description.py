"""A robot's joints, limits and cameras, read from one YAML file."""

from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, model_validator

from sava_ros.errors import ConfigError
from sava_ros.files import read_settings

DESCRIPTIONS = Path(__file__).parent / "descriptions"
COMMAND_HZ = 200

TopicWord = Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9_]*$")]


class Settings(BaseModel):
    """Immutable, and strict about misspelt keys."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Joint(Settings):
    name: str
    unit: Literal["rad", "m"] = "rad"
    lower: float
    upper: float
    max_speed: PositiveFloat
    max_shift: PositiveFloat

    @model_validator(mode="after")
    def _check_range(self) -> "Joint":
        if self.lower > self.upper:
            raise ValueError(f"{self.name}: lower is above upper")
        return self


class Robot(Settings):
    """Joint vectors everywhere follow the order of `groups`. A group is one pair of topics."""

    name: str
    cameras: tuple[TopicWord, ...] = Field(min_length=1)
    groups: dict[TopicWord, tuple[Joint, ...]] = Field(min_length=1)

    @model_validator(mode="after")
    def _check_names(self) -> "Robot":
        if len(set(self.joint_names)) < len(self.joint_names):
            raise ValueError("two joints have the same name")
        return self

    @property
    def joints(self) -> list[Joint]:
        return [joint for group in self.groups.values() for joint in group]

    @property
    def joint_names(self) -> list[str]:
        return [joint.name for joint in self.joints]

    @property
    def revolute(self) -> np.ndarray:
        return np.array([joint.unit == "rad" for joint in self.joints])

    def vector(self, field: Literal["lower", "upper", "max_speed", "max_shift"]) -> np.ndarray:
        return np.array([getattr(joint, field) for joint in self.joints])

    def names_in(self, group: str) -> list[str]:
        return [joint.name for joint in self.groups[group]]

    def span_of(self, group: str) -> slice:
        first = self.joint_names.index(self.groups[group][0].name)
        return slice(first, first + len(self.groups[group]))


def load_robot(name_or_file: str) -> Robot:
    shipped = {path.stem: path for path in DESCRIPTIONS.glob("*.yaml")}
    path = shipped.get(name_or_file, Path(name_or_file).expanduser())
    if not path.is_file():
        raise ConfigError(f"robot {name_or_file!r} is neither a file nor one of: {', '.join(shipped)}")
    return read_settings(path, Robot)
