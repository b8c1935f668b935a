"""The console: a station for people to see, in a browser or in RViz. It uses only the public ROS interface."""

import time
from typing import Any

import cv2
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus

from sava_ros.console.access import read_secret
from sava_ros.console.server import Server
from sava_ros.errors import RefusedError
from sava_ros.msg import ContextToken, SimScene, StationStatus
from sava_ros.nodes.parts.display import Display
from sava_ros.nodes.wiring import qos
from sava_ros.nodes.wiring.inbox import Glance
from sava_ros.nodes.wiring.messages import IMAGE_TYPES
from sava_ros.nodes.wiring.services import SERVICES, patience_for
from sava_ros.nodes.wiring.station_node import StationNode
from sava_ros.robot.description import load_robot
from sava_ros.robot.topics import image_topic

LOOK_SECONDS = 0.05
WATCHED_FOR, SILENT_AFTER, FAULT_SECONDS = 3.0, 1.0, 2.5
CALLED = (
    *("start_trial", "probe", "enable", "go_home", "stop", "report_success", "report_failure"),
    *("edit_context", "describe_context", "sim/knock"),
)


class ConsoleNode(StationNode):
    """All but `_look` and the callbacks runs on the web server's threads."""

    def __init__(self) -> None:
        super().__init__("console")
        cv2.setNumThreads(1)
        settings = self.station_settings("images", "instruction", "console_host", "console_port", "console_secret")
        self.robot, self.namespace = load_robot(settings.robot), self.get_namespace()
        self.instruction, self._token, self._asked_at = settings.instruction, None, float("-inf")
        self._faults: dict[str, tuple[float, str]] = {}
        self._cameras = [
            Glance(self, IMAGE_TYPES[settings.images], image_topic(camera, settings.images))
            for camera in self.robot.cameras
        ]
        self._streams = {
            "status": Glance(self, StationStatus, "status"),
            "sim/scene": Glance(self, SimScene, "sim/scene"),
        }
        self._callers = {name: self.create_client(SERVICES[name], name) for name in CALLED}
        self.create_subscription(ContextToken, "context_token", self._on_token, qos.LATCHED)
        self.create_subscription(DiagnosticArray, "/diagnostics", self._on_diagnostics, qos.RECENT)
        self._display = Display(self, self.robot, settings.workspace)
        self.every(LOOK_SECONDS, self._look)
        secret = read_secret(settings.console_host, settings.console_secret)
        self._server = Server(self, settings.console_host, settings.console_port, secret)
        self.get_logger().info(f"the console is at {self._server.address}")
        self.publish_diagnostics(lambda: ("", {"address": self._server.address}))

    def finish(self) -> None:
        self._server.finish()

    def newest(self, topic: str) -> Any:
        return self._token if topic == "context_token" else self._streams[topic].newest(SILENT_AFTER)

    def faults(self) -> dict[str, str]:
        recent = time.monotonic() - FAULT_SECONDS
        return {node: fault for node, (heard_at, fault) in self._faults.copy().items() if fault and heard_at > recent}

    def images(self) -> list[Any]:
        self._asked_at = time.monotonic()
        return [camera.newest(SILENT_AFTER) for camera in self._cameras]

    def offers(self, service: str) -> bool:
        return bool(self._callers[service].service_is_ready())

    def call(self, service: str, **fields: object) -> Any:
        if not self.offers(service):
            raise RefusedError(f"nothing in {self.namespace} serves {service}")
        reply = self._callers[service].call_async(SERVICES[service].Request(**fields))
        deadline = time.monotonic() + patience_for(service)
        while not reply.done():
            if time.monotonic() > deadline or self.stopping.is_set():
                self._callers[service].remove_pending_request(reply)
                raise RefusedError(f"{service} did not answer")
            time.sleep(0.005)
        return reply.result()

    def _look(self) -> None:
        for camera in self._cameras:
            camera.look(time.monotonic() - self._asked_at < WATCHED_FOR)
        for stream in self._streams.values():
            stream.look(True)
        self._display.update()

    def _on_token(self, token: ContextToken) -> None:
        self._token = token

    def _on_diagnostics(self, diagnostics: DiagnosticArray) -> None:
        for status in diagnostics.status:
            if status.hardware_id == self.namespace:
                fault = "" if status.level == DiagnosticStatus.OK else status.message
                self._faults[status.name.rpartition("/")[2]] = time.monotonic(), fault
