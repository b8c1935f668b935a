"""A robot's joints, limits and cameras, read from one YAML file."""

from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, model_validator

from sava_ros.errors import ConfigError
from sava_ros.files import read_settings

DESCRIPTIONS = Path(__file__).parent / "descriptions"
USUAL_BRAKING_SECONDS = 0.1

TopicWord = Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9_]*$")]


class Settings(BaseModel):
    """Immutable, and strict about misspelt keys."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _say_what_was_expected(cls, given: Any) -> Any:
        if isinstance(given, dict):
            if unknown := [key for key in given if key not in cls.model_fields]:
                raise ValueError(f"no key {unknown[0]!r}; expected: {', '.join(cls.model_fields)}")
            for key, field in cls.model_fields.items():
                if field.is_required() and field.description and key not in given:
                    raise ValueError(f"{key} is missing; expected {field.description}")
        return given


class Joint(Settings):
    name: str
    unit: Literal["rad", "m"] = "rad"
    lower: float
    upper: float
    max_speed: PositiveFloat
    # Only drivers use it, and they read the station's robot file, so a model's card leaves it out.
    max_acceleration: PositiveFloat | None = Field(None, exclude=True)
    max_shift: PositiveFloat

    @property
    def acceleration_limit(self) -> float:
        return self.max_acceleration or self.max_speed / USUAL_BRAKING_SECONDS

    @property
    def display_scale(self) -> float:
        """To degrees or millimetres."""
        return float(np.degrees(1)) if self.unit == "rad" else 1000.0

    def describe(self, value: float, spread: float | None = None) -> str:
        scale, unit = self.display_scale, "°" if self.unit == "rad" else " mm"
        return f"{scale * value:+z.2f}{'' if spread is None else f' ± {max(scale * spread, 0.01):.2f}'}{unit}"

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

    @property
    def grasping(self) -> np.ndarray:
        """Grippers, and the joints of hands."""
        return np.array([j.unit == "m" or name.endswith("hand") for name, group in self.groups.items() for j in group])

    @property
    def arm_joints(self) -> np.ndarray:
        """Those that do not grasp, or all, on a robot that is only hands."""
        return np.asarray(~self.grasping | self.grasping.all())

    def part(self, groups: list[str]) -> "Robot":
        return self.model_copy(update={"groups": {group: self.groups[group] for group in groups}})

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
