"""How much to collect and how long to train. The defaults make the shipped corn model."""

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from sava_ros.model.card import Architecture, Method
from sava_ros.robot.description import Settings


class Schedule(Settings):
    steps: PositiveInt
    batch: PositiveInt
    learning_rate: PositiveFloat = 2e-3


class Recipe(Settings):
    task: str = "corn"
    method: Method = "grounded"
    seed: NonNegativeInt = 0
    architecture: Architecture = Architecture()
    demonstrations: PositiveInt = 4000
    rollouts: int = Field(default=7000, ge=16)
    base: Schedule = Schedule(steps=3000, batch=256)
    adapt: Schedule = Schedule(steps=2500, batch=512, learning_rate=1.5e-3)
    pose: Schedule = Schedule(steps=20000, batch=256)
    encoder: Schedule = Schedule(steps=2000, batch=32, learning_rate=1e-3)
    paper: Schedule = Schedule(steps=6000, batch=32, learning_rate=1.5e-3)
