"""What the page needs of a station. The console node provides it from the public ROS interface."""

from typing import Any, Protocol

from sava_ros.robot.description import Robot


class Station(Protocol):
    robot: Robot
    instruction: str
    namespace: str

    def newest(self, topic: str) -> Any:
        """Of `context_token`, `status` or `sim/scene`. The last two are None once they have fallen silent."""

    def faults(self) -> dict[str, str]:
        """By node."""

    def images(self) -> list[Any]:
        """Each camera's newest message, or None."""

    def offers(self, service: str) -> bool: ...

    def call(self, service: str, **fields: object) -> Any:
        """Raises RefusedError if nothing answers."""
