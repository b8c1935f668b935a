"""The devices of a station file."""

from ipaddress import IPv4Address
from pathlib import Path
from typing import Literal

from pydantic import Field, PositiveInt, field_validator

from sava_ros.robot.description import Settings

V4L_LINKS = Path("/dev/v4l")


def is_stable_link(path: str) -> bool:
    return Path(path).parent in (V4L_LINKS / "by-id", V4L_LINKS / "by-path")


class PiperSettings(Settings):
    adapter: str = Field(min_length=1, description="the CAN adapter's USB serial number, or its USB port such as 1-2")
    speed_percent: int = Field(50, ge=1, le=100)
    gripper_effort: float = Field(1.0, gt=0, le=5)  # N m
    # Only AgileX's adapters report their state and bit rate.
    check_link: bool = True


class MarvinSettings(Settings):
    address: IPv4Address | None = Field(description="the controller's IP address, 192.168.1.190 as delivered")
    speed_percent: int = Field(30, ge=1, le=100)

    @field_validator("address")
    @classmethod
    def _refuse_loopback(cls, address: IPv4Address | None) -> IPv4Address | None:
        if address and address.is_loopback:
            raise ValueError("expected the controller's own address; the SDK refuses 127.x")
        return address


class WujiSettings(Settings):
    serial: str = Field(min_length=1, description="the hand's USB serial number")
    filter_hz: float = Field(10.0, gt=0, le=1000)


class CameraSettings(Settings):
    path: str = Field(min_length=1, description="a link under /dev/v4l/by-id or /dev/v4l/by-path")
    width: PositiveInt = Field(640, le=4096)
    height: PositiveInt = Field(480, le=4096)
    # Slower frames would come too close to the policy's limit for a stale one.
    fps: int = Field(30, ge=15, le=120)
    format: Literal["MJPG", "YUYV"] = "MJPG"
