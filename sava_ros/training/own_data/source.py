"""What a run's demonstrations are of. A run of imported ones keeps this in a file."""

from pathlib import Path
from typing import Literal

from pydantic import PositiveFloat, PositiveInt

from sava_ros.robot.description import Robot, Settings

SOURCE_FILE = "source.json"


def examples_in(folder: Path) -> list[Path]:
    return sorted(folder.glob("[0-9]*.safetensors"))


class Source(Settings):
    format: Literal["sava-source"] = "sava-source"
    version: Literal[1] = 1
    robot: Robot
    task: str
    instruction: str
    time_limit: PositiveFloat
    image_size: PositiveInt
    simulated: bool
    standing_offset: tuple[float, ...] = ()
