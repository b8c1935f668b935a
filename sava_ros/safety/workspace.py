"""Where a station's arms may not go."""

from pydantic import Field, NonNegativeFloat, model_validator

from sava_ros.robot.chain import Pose, Vector
from sava_ros.robot.description import Settings


class Table(Settings):
    height: float = Field(ge=-20, le=20, description="the table top's z, in metres")
    # How far below the table the wrist and the tool may be commanded, in place of their margin.
    # An arm that is off by a few degrees reaches the table only when it is commanded below it.
    tool_dip: float | None = Field(None, ge=0, le=0.2)


class Box(Settings):
    lower: Vector = Field(description="the corner with the least x, y and z, in metres")
    upper: Vector = Field(description="the corner with the greatest x, y and z, in metres")

    @model_validator(mode="after")
    def _check_corners(self) -> "Box":
        if any(low >= high for low, high in zip(self.lower, self.upper, strict=True)):
            raise ValueError("expected lower to be less than upper in x, y and z")
        return self


class Workspace(Settings):
    bases: dict[str, Pose] = Field(description="each arm's base pose, such as left_arm: {xyz: [0, 0.3, 0]}")
    table: Table | None = Field(description="{height: metres}, or null where there is no table")
    keep_out: dict[str, Box] = {}
    # How far each joint may be off, in radians. By default, the robot's `max_shift`.
    shift: NonNegativeFloat | None = Field(None, le=0.5)
