"""Everything that a saved model says about itself."""

from typing import Any, Literal

from pydantic import NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from sava_ros.robot.description import Robot, Settings

Method = Literal["grounded", "paper", "memory", "shift-data"]
Ablation = Literal["", "no-proprioception", "no-vision", "patches"]  # of a `paper` model's encoder


class Architecture(Settings):
    observation_backbone: str = "compact"
    frame_backbone: str = "compact"
    image_size: PositiveInt = 64
    frame_size: NonNegativeInt = 0  # what a pretrained frame backbone sees; 0 is image_size
    vlm_layers: NonNegativeInt = 0  # the language layers that are run; 0 is all
    width: PositiveInt = 128
    depth: PositiveInt = 3
    heads: PositiveInt = 4
    encoder_width: PositiveInt = 64
    chunk: PositiveInt = 16
    max_prefix: PositiveInt = 8
    flow_steps: PositiveInt = 4

    @property
    def is_compact(self) -> bool:
        return self.observation_backbone == self.frame_backbone == "compact"

    @model_validator(mode="after")
    def _check_sizes(self) -> "Architecture":
        if self.width % (2 * self.heads) or self.encoder_width % (2 * self.heads):
            raise ValueError("width and encoder_width must be multiples of twice the heads")
        if self.chunk < 2 * self.max_prefix:
            raise ValueError("chunk must be at least twice max_prefix")
        return self


class Statistics(Settings):
    """For each joint, from the demonstrations. Actions are relative to the reading."""

    state_mean: tuple[float, ...]
    state_scale: tuple[PositiveFloat, ...]
    action_scale: tuple[PositiveFloat, ...]
    # Reading minus command in imported demonstrations. The policy has learnt it, so it is no bias.
    standing_offset: tuple[float, ...] = ()
    start: tuple[float, ...] = ()  # the usual first pose


class Card(Settings):
    robot: Robot
    task: str
    instruction: str
    method: Method
    trained_on: Literal["simulation", "hardware"]
    time_limit: PositiveFloat
    architecture: Architecture
    ablation: Ablation = ""
    statistics: Statistics
    recipe: dict[str, Any]
    held_out: dict[str, float] = {}
