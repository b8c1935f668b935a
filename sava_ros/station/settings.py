"""The launch arguments."""

from pathlib import Path
from typing import Any, Literal

from pydantic import Field, ValidationError, field_validator

from sava_ros.errors import ConfigError, first_problem
from sava_ros.files import read_settings
from sava_ros.robot.description import Settings

Network = Literal["localhost", "subnet"]


class StationSettings(Settings):
    robot: str = Field("piper", description="A shipped robot's name, or a robot file.")
    driver: Literal["sim", "external"] = Field("sim", description="sim, or external: your own nodes supply the topics.")
    task: str = Field("corn", description="The simulator's task, and which shipped model is the default.")
    model: str = Field("", description="A model file, or a folder with one. Default: the task's shipped model.")
    data_dir: str = Field("", description="Where trials and the context are kept. Default: under XDG_DATA_HOME.")
    shift: str = Field("none", description="The simulator's hidden shift: none, bias, encoder, mixed or a file.")
    seed: int = Field(0, ge=0, lt=2**63, description="Draws the simulator's shift and scenes.")
    namespace: str = Field(
        "/sava", pattern=r"^/?[A-Za-z][A-Za-z0-9_]*(/[A-Za-z][A-Za-z0-9_]*)*$", description="The nodes' namespace."
    )
    network: Network = Field("localhost", description="Who can discover the nodes: localhost or subnet.")

    @field_validator("namespace")
    @classmethod
    def _make_absolute(cls, namespace: str) -> str:
        return "/" + namespace.lstrip("/")


def describe_arguments() -> dict[str, str]:
    described = {
        name: f"{field.description} Default: {field.default}." if field.default != "" else f"{field.description}"
        for name, field in StationSettings.model_fields.items()
    }
    return {"station": "A YAML file of these arguments. Those given here win.", **described}


def read_arguments(arguments: dict[str, Any]) -> StationSettings:
    """An empty argument counts as not given."""
    if unknown := arguments.keys() - describe_arguments().keys():
        raise ConfigError(f"no argument {min(unknown)!r}; there are: {', '.join(describe_arguments())}")
    given = {name: value for name, value in arguments.items() if value != ""}
    station = given.pop("station", None)
    from_file = read_settings(Path(station).expanduser(), StationSettings).model_dump() if station else {}
    try:
        return StationSettings(**(from_file | given))
    except ValidationError as error:
        raise ConfigError(first_problem(error)) from error
