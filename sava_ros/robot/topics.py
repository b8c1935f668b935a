"""The names of a robot's topics, relative to its station's namespace."""

from typing import Literal

Images = Literal["raw", "compressed"]


def image_topic(camera: str, images: str = "raw") -> str:
    return f"camera/{camera}/image_raw" + ("/compressed" if images == "compressed" else "")


def state_topic(group: str) -> str:
    return f"{group}/joint_states"


def command_topic(group: str) -> str:
    return f"{group}/joint_command"


def motor_side(topic: str) -> str:
    """Between an emulated device and the physics behind it."""
    return f"sim/{topic}"


def policy_side(topic: str) -> str:
    """Between an external policy and the node that corrects for it."""
    return f"policy/{topic}"


def recorded(topic: str) -> str:
    """Whatever could move an arm has another name in a bag, so that playing one is harmless."""
    return f"recorded/{topic}"
