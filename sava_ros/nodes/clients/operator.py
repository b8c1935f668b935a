"""The operator's client. It uses only the public ROS interface."""

import os
import time
from collections import deque
from collections.abc import Callable, Collection
from typing import Any, Self

import rclpy
from rclpy.exceptions import InvalidNamespaceException
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions
from rclpy.validate_namespace import validate_namespace

from sava_ros.errors import ConfigError, RefusedError
from sava_ros.msg import ContextToken, SimScene, StationStatus
from sava_ros.nodes.wiring import qos
from sava_ros.nodes.wiring.environment import ros_environment, without_shared_memory
from sava_ros.nodes.wiring.services import PATIENCE_SECONDS, SERVICES, patience_for
from sava_ros.station.replies import was_accepted

SCENES_KEPT = 2000


class Operator:
    def __init__(self, namespace: str, network: str = "localhost", only: Collection[str] = ()) -> None:
        """One that will make `only` these calls, and handle no images, finds the station sooner."""
        self.namespace = "/" + namespace.strip("/")
        try:
            validate_namespace(self.namespace)
        except InvalidNamespaceException as error:
            raise ConfigError(f"{namespace!r} is not a ROS namespace") from error
        os.environ |= ros_environment(network)
        if only:
            os.environ |= without_shared_memory(rclpy.get_rmw_implementation_identifier())
        self._context = rclpy.Context()
        rclpy.init(args=[], context=self._context, signal_handler_options=SignalHandlerOptions.NO)
        self.node = rclpy.create_node(
            f"operator_{os.getpid()}", namespace=self.namespace, context=self._context, start_parameter_services=False
        )
        self._executor = SingleThreadedExecutor(context=self._context)
        self._executor.add_node(self.node)
        self.status: StationStatus = None
        self.token: ContextToken = None
        self.node.create_subscription(StationStatus, "status", lambda m: setattr(self, "status", m), qos.LATCHED)
        self.node.create_subscription(ContextToken, "context_token", lambda m: setattr(self, "token", m), qos.LATCHED)
        self.scenes: deque[SimScene] = deque(maxlen=SCENES_KEPT)
        self.node.create_subscription(SimScene, "sim/scene", lambda m: self.scenes.append(m), qos.STREAM)
        self._clients = {name: self.node.create_client(SERVICES[name], name) for name in only or SERVICES}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._executor.shutdown()
        self.node.destroy_node()
        self._context.shutdown()

    def listen(self, seconds: float, until: Callable[[], object] = lambda: False) -> bool:
        """Take in messages. Returns whether `until` came true in time."""
        deadline = time.monotonic() + seconds
        while not until():
            if time.monotonic() > deadline:
                return False
            self._executor.spin_once(timeout_sec=0.01)
        return True

    def expect(self, what: str, until: Callable[[], object], seconds: float = PATIENCE_SECONDS) -> None:
        if not self.listen(seconds, until):
            detail = self.status.message if self.status else "is a station up, in this ROS domain?"
            raise RefusedError(f"no {what} in {self.namespace} after {seconds:.0f} s ({detail})")

    def ask(self, service: str, **fields: object) -> Any:
        """The future of a reply."""
        client = self._clients[service]
        self.expect(f"{service} service", client.service_is_ready)
        return client.call_async(SERVICES[service].Request(**fields))

    def call(self, service: str, **fields: object) -> Any:
        reply = self.ask(service, **fields)
        self.expect(f"answer from {service}", reply.done, patience_for(service))
        return reply.result()

    def insist(self, service: str, **fields: object) -> Any:
        reply = self.call(service, **fields)
        if not was_accepted(reply):
            raise RefusedError(reply.message)
        return reply
