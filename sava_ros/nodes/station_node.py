"""What the station's nodes have in common."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.node import Node
from std_msgs.msg import Header

from sava_ros.errors import ConfigError
from sava_ros.nodes import qos
from sava_ros.station.claims import claim_folder, claim_node

T = TypeVar("T", str, int, bool)
HEARTBEAT_SECONDS = 0.05
HEARTBEAT_TIMEOUT = 0.5


class StationNode(Node):
    def __init__(self, name: str) -> None:
        super().__init__(name, namespace="sava")
        self._claim = claim_node(self.get_namespace(), name)

    def setting(self, name: str, default: T, description: str) -> T:
        value: T = self.declare_parameter(
            name, default, ParameterDescriptor(description=description, read_only=True)
        ).value
        return value

    def required_path(self, name: str, description: str) -> Path:
        if not (path := self.setting(name, "", description)):
            raise ConfigError(f"the parameter {name} is required")
        return Path(path)

    def own_data_dir(self) -> Path:
        data_dir = self.required_path("data_dir", "Where trials and the context are kept.")
        self._folder_claim = claim_folder(data_dir, self.get_name())
        return data_dir

    def header(self, frame_id: str = "") -> Header:
        return Header(stamp=self.get_clock().now().to_msg(), frame_id=frame_id)

    def publish_diagnostics(self, diagnose: Callable[[], tuple[str, dict[str, str]]]) -> None:
        """Once a second, with the fault (or "") and the figures that `diagnose` gives."""
        publisher = self.create_publisher(DiagnosticArray, "/diagnostics", qos.STREAM)

        def publish() -> None:
            fault, figures = diagnose()
            status = DiagnosticStatus(
                level=DiagnosticStatus.ERROR if fault else DiagnosticStatus.OK,
                name=self.get_fully_qualified_name(),
                hardware_id=self.get_namespace(),
                message=fault or "ok",
                values=[KeyValue(key=key, value=value) for key, value in figures.items()],
            )
            publisher.publish(DiagnosticArray(header=self.header(), status=[status]))

        self.create_timer(1.0, publish)

    def finish(self) -> None:
        """Called after a signal, while the node can still publish."""
