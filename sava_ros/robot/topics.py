"""The names of a robot's topics, relative to its station's namespace."""


def image_topic(camera: str) -> str:
    return f"camera/{camera}/image_raw"


def state_topic(group: str) -> str:
    return f"{group}/joint_states"


def command_topic(group: str) -> str:
    return f"{group}/joint_command"


def recorded(topic: str) -> str:
    """Whatever could move an arm has another name in a bag, so that playing one is harmless."""
    return f"recorded/{topic}"
