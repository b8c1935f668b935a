"""What the station's nodes have in common."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from threading import Event
from typing import Any, TypeVar

from builtin_interfaces.msg import Time
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from pydantic import ValidationError
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.clock import Clock, ClockType
from rclpy.exceptions import InvalidParameterTypeException
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.publisher import Publisher
from rclpy.qos import QoSProfile
from std_msgs.msg import Header

from sava_ros.claims import claim_folder, claim_node
from sava_ros.control.world_clock import WorldClock
from sava_ros.errors import ConfigError, first_problem
from sava_ros.nodes.wiring import messages, qos
from sava_ros.nodes.wiring.pacer import Pacer
from sava_ros.station.settings import Arguments, StationSettings, read_arguments

T = TypeVar("T", str, int, float, bool)
HEARTBEAT_SECONDS = 0.05
HEARTBEAT_TIMEOUT = 0.5
SERVICE_SECONDS = 0.025


class StationNode(Node):
    stopping: Event  # set by a signal

    def __init__(self, name: str, is_paced: bool = False) -> None:
        """A paced node keeps its own time and seldom turns to the executor, so all its topics must be inboxes."""
        super().__init__(name, namespace="sava")
        self._claim = claim_node(self.get_namespace(), self.get_name())
        self._steady = Clock(clock_type=ClockType.STEADY_TIME)
        self.uses_sim_time: bool = self.get_parameter("use_sim_time").value
        # /clock comes through the executor, and cannot wait.
        self._pacer = Pacer() if is_paced and not self.uses_sim_time else None

    def spin(self) -> None:
        """Until a signal comes."""
        executor = SingleThreadedExecutor()
        executor.add_node(self)
        if self._pacer:
            self._pacer.every(SERVICE_SECONDS, partial(executor.spin_once, 0))
        turn = self._pacer.run_next if self._pacer else partial(executor.spin_once, 0.1)
        while not self.stopping.is_set():
            turn()

    def setting(self, name: str, default: T, description: str) -> T:
        descriptor = ParameterDescriptor(description=description, read_only=True)
        try:
            value: T = self.declare_parameter(name, default, descriptor).value
        except InvalidParameterTypeException as error:
            raise ConfigError(f"the parameter {name} takes a value of the same type as {default!r}") from error
        return value

    def argument(self, name: str) -> Any:
        """A launch argument as a parameter, with its default, its description and its checks."""
        field = Arguments.model_fields[name]
        value = self.setting(name, field.default, f"{field.description}")
        try:
            return getattr(Arguments(**{name: value}), name)
        except ValidationError as error:
            raise ConfigError(first_problem(error)) from error

    def required_path(self, name: str, description: str) -> Path:
        if not (path := self.setting(name, "", description)):
            raise ConfigError(f"the parameter {name} is required")
        return Path(path)

    def station_settings(self, *more: str, **fixed: str) -> StationSettings:
        """The station file, under those launch arguments that shape a simulated or real robot."""
        names = "station", "robot", "task", "shift", "seed", *more
        return read_arguments({name: self.argument(name) for name in names} | fixed)

    def world_clock(self) -> WorldClock:
        return WorldClock((lambda: self.get_clock().now().nanoseconds / 1e9) if self.uses_sim_time else None)

    def every(self, seconds: float, callback: Callable[[], None]) -> None:
        """By the monotonic clock, so that watchdogs run while /clock is paused."""
        if self._pacer:
            self._pacer.every(seconds, callback)
        else:
            self.create_timer(seconds, callback, clock=self._steady)

    def publisher(self, kind: type, topic: str, profile: QoSProfile) -> Publisher:
        return messages.publisher(self, kind, topic, profile)

    def own_data_dir(self) -> Path:
        data_dir = self.required_path("data_dir", "Where trials and the context are kept.")
        self._folder_claim = claim_folder(data_dir, self.get_name())
        return data_dir

    def header(self, frame_id: str = "", age: float = 0.0) -> Header:
        seconds, nanoseconds = divmod(self.get_clock().now().nanoseconds - int(age * 1e9), 10**9)
        return Header(stamp=Time(sec=seconds, nanosec=nanoseconds), frame_id=frame_id)

    def publish_diagnostics(self, diagnose: Callable[[], tuple[str, dict[str, str]]]) -> None:
        """Once a second, with the fault (or "") and the figures that `diagnose` gives."""
        publisher = self.publisher(DiagnosticArray, "/diagnostics", qos.STREAM)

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

        self.every(1.0, publish)

    def finish(self) -> None:
        """Called after a signal, while the node can still publish."""
