"""The recorder's subscriptions, and the bag that they feed."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from rclpy.serialization import serialize_message
from rosbags.typesys import get_types_from_msg
from sensor_msgs.msg import JointState

from sava_ros.control.stream_watch import StreamWatch
from sava_ros.data.bags.compression import as_jpeg
from sava_ros.data.bags.reader import standard_types
from sava_ros.data.bags.writer import BagWriter, Topic
from sava_ros.msg import ContextToken, TrialEvent
from sava_ros.nodes.wiring import qos
from sava_ros.nodes.wiring.environment import share_folder
from sava_ros.nodes.wiring.inbox import Inbox
from sava_ros.nodes.wiring.messages import IMAGE_TYPES
from sava_ros.nodes.wiring.station_node import StationNode
from sava_ros.robot.description import Robot
from sava_ros.robot.topics import command_topic, image_topic, recorded, state_topic
from sava_ros.safety.commander import TRIAL

Arrival = tuple[int, str, bytes]  # when, on what, and serialized
FRAME_ID = 16  # where a serialized header has it
RECENT_BATCHES = 20
LOOK_SECONDS = 0.25


class Taps:
    """Messages stay serialized on their way to disk."""

    def __init__(self, node: StationNode, robot: Robot, images: str, takes_bags: bool, keeps_raw: bool) -> None:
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
        self._played = {
            topic: Inbox(node, JointState, topic, qos.EVERYTHING, raw=True) for topic in map(recorded, commands)
        }
        self._recent: deque[list[Arrival]] = deque(maxlen=RECENT_BATCHES if takes_bags else 0)
        self._lateness, self._without_policy = 0, False
        node.create_subscription(ContextToken, "context_token", self._on_token, qos.LATCHED, raw=True)

        hidden = commands | {"context_token": ContextToken, "trial_event": TrialEvent}
        kinds = sensors | {recorded(topic): kind for topic, kind in hidden.items()}
        self._topics = {topic: self._describe(topic, kind) for topic, kind in kinds.items()}
        for camera in robot.cameras if images == "raw" else ():
            jpeg = self._describe(image_topic(camera, "compressed"), IMAGE_TYPES["compressed"])
            if not keeps_raw:
                self._topics[image_topic(camera)] = replace(jpeg, convert=as_jpeg)
            if takes_bags:
                self._topics[image_topic(camera, "compressed")] = jpeg
                node.every(LOOK_SECONDS, partial(self._listen_for_played_images, camera))

    @property
    def problem(self) -> str:
        return self._bag.problem if self._bag else ""

    def receive(self, now: float) -> None:
        arrived = sorted(self._take(self._inboxes))
        for _, topic, _ in arrived:
            if topic in self.watches:
                self.watches[topic].arrived(now)
        if self._without_policy:  # which may still be repeating the last trial's hold
            arrived = [message for message in arrived if not message[2].startswith(TRIAL.encode(), FRAME_ID)]
        if self.listening:
            self._write_all(arrived)
        else:
            # A played trial begins with its first command, and needs the frames from just before it.
            self._recent.append([message for message in arrived if not message[1].startswith(recorded(""))])

    def played_commands(self) -> list[Arrival]:
        return sorted(self._take(self._played))

    def write_played(self, commands: list[Arrival]) -> None:
        if self.listening:
            self._write_all(commands)

    def open(self, folder: Path, without_policy: bool, lateness: int | None = None) -> None:
        """A played trial has a `lateness`, and is kept by the clock of its recording."""
        self._lateness, self._without_policy = lateness or 0, without_policy
        self._bag, self.listening = BagWriter(folder, list({t.name: t for t in self._topics.values()}.values())), True
        if self._token:
            self._write(recorded("context_token"), self._token)
        for arrived in self._recent if lateness is not None else ():
            self._write_all(arrived)
        self._recent.clear()

    def write_event(self, event: TrialEvent) -> None:
        self._write(recorded("trial_event"), serialize_message(event))

    def close(self) -> None:
        bag, self._bag, self.listening = self._bag, None, False
        if bag:
            bag.close()

    def _listen_for_played_images(self, camera: str) -> None:
        """Only while there is no live camera, which would begin to compress for a listener."""
        topic, is_live = image_topic(camera, "compressed"), self._inboxes[image_topic(camera)].has_publisher
        if is_live and topic in self._inboxes:
            self._inboxes.pop(topic).close()
        elif not is_live and topic not in self._inboxes:
            self._inboxes[topic] = Inbox(self._node, IMAGE_TYPES["compressed"], topic, qos.EVERYTHING, raw=True)

    def _take(self, inboxes: dict[str, Inbox]) -> Iterator[Arrival]:
        for topic, inbox in inboxes.items():
            for serialized, details in inbox.with_details():
                yield self._moment(details["received_timestamp"]), topic, serialized

    def _moment(self, received_at: int) -> int:
        return (
            int(self._node.get_clock().now().nanoseconds)
            if self._node.uses_sim_time or not received_at
            else received_at
        )

    def _write_all(self, arrived: list[Arrival]) -> None:
        for received_at, topic, serialized in arrived:
            self._write(topic, serialized, received_at)

    def _on_token(self, serialized: bytes) -> None:
        self._token = serialized

    def _write(self, topic: str, serialized: bytes, received_at: int = 0) -> None:
        if self._bag:
            self._bag.write(self._topics[topic], max((received_at or self._moment(0)) - self._lateness, 0), serialized)

    def _describe(self, topic: str, kind: Any) -> Topic:
        package = kind.__module__.partition(".")[0]
        name = f"{package}/msg/{kind.__name__}"
        if package == "sava_ros":
            text = (share_folder() / "msg" / f"{kind.__name__}.msg").read_text()
            standard_types().register(get_types_from_msg(text, name))
        definition, _ = standard_types().generate_msgdef(name, ros_version=2)
        return Topic(f"{self._node.get_namespace().rstrip('/')}/{topic}", name, definition)
