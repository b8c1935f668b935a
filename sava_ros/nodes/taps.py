"""The recorder's subscriptions, and the bag that they feed."""

from pathlib import Path
from typing import Any

from rclpy.serialization import serialize_message
from rosbags.typesys import get_types_from_msg
from sensor_msgs.msg import JointState

from sava_ros.control.stream_watch import StreamWatch
from sava_ros.data.bag_reader import standard_types
from sava_ros.data.bag_writer import BagWriter, Topic
from sava_ros.msg import ContextToken, TrialEvent
from sava_ros.nodes import qos
from sava_ros.nodes.environment import share_folder
from sava_ros.nodes.inbox import Inbox
from sava_ros.nodes.messages import IMAGE_TYPES
from sava_ros.nodes.station_node import StationNode
from sava_ros.robot.description import Robot
from sava_ros.robot.topics import command_topic, image_topic, recorded, state_topic


class Taps:
    """Messages stay serialized on their way to disk."""

    def __init__(self, node: StationNode, robot: Robot, images: str) -> None:
        self._node = node
        self._bag: BagWriter | None = None
        self._token = b""
        self.listening = False
        sensors = {state_topic(group): JointState for group in robot.groups}
        sensors |= {image_topic(camera, images): IMAGE_TYPES[images] for camera in robot.cameras}
        commands = {command_topic(group): JointState for group in robot.groups}
        self.watches = {topic: StreamWatch(topic) for topic in sensors}
        self._inboxes = {
            topic if topic in sensors else recorded(topic): Inbox(node, kind, topic, qos.EVERYTHING, raw=True)
            for topic, kind in (sensors | commands).items()
        }
        node.create_subscription(ContextToken, "context_token", self._on_token, qos.LATCHED, raw=True)

        hidden = commands | {"context_token": ContextToken, "trial_event": TrialEvent}
        kinds = sensors | {recorded(topic): kind for topic, kind in hidden.items()}
        self._topics = {topic: self._describe(topic, kind) for topic, kind in kinds.items()}

    @property
    def problem(self) -> str:
        return self._bag.problem if self._bag else ""

    def receive(self, now: float) -> None:
        arrived = []
        for topic, inbox in self._inboxes.items():
            for serialized, details in inbox.with_details():
                arrived.append((details["received_timestamp"], topic, serialized))
                if topic in self.watches:
                    self.watches[topic].arrived(now)
        for received_at, topic, serialized in sorted(arrived) if self.listening else []:
            self._write(topic, serialized, received_at)

    def open(self, folder: Path) -> None:
        self._bag, self.listening = BagWriter(folder, list(self._topics.values())), True
        if self._token:
            self._write(recorded("context_token"), self._token)

    def write_event(self, event: TrialEvent) -> None:
        self._write(recorded("trial_event"), serialize_message(event))

    def close(self) -> None:
        bag, self._bag, self.listening = self._bag, None, False
        if bag:
            bag.close()

    def _on_token(self, serialized: bytes) -> None:
        self._token = serialized

    def _write(self, topic: str, serialized: bytes, received_at: int = 0) -> None:
        if self._node.uses_sim_time or not received_at:
            received_at = self._node.get_clock().now().nanoseconds
        if self._bag:
            self._bag.write(self._topics[topic].name, received_at, serialized)

    def _describe(self, topic: str, kind: Any) -> Topic:
        package = kind.__module__.partition(".")[0]
        name = f"{package}/msg/{kind.__name__}"
        if package == "sava_ros":
            text = (share_folder() / "msg" / f"{kind.__name__}.msg").read_text()
            standard_types().register(get_types_from_msg(text, name))
        definition, _ = standard_types().generate_msgdef(name, ros_version=2)
        return Topic(f"{self._node.get_namespace().rstrip('/')}/{topic}", name, definition)
