"""Plays a bag through a station's live nodes. There are no drivers, and no other station can hear."""

import tempfile
import time
from pathlib import Path
from typing import Any

from sensor_msgs.msg import JointState

from sava_ros.data.bags.bag import Bag
from sava_ros.data.bags.reader import read_bag
from sava_ros.data.bags.topics import COMPRESSED_IMAGE, Role, TopicRoles
from sava_ros.data.mapping import Mapping
from sava_ros.errors import ConfigError, DataError
from sava_ros.model.card_file import read_card
from sava_ros.nodes.clients.operator import Operator
from sava_ros.nodes.clients.private_station import private_station
from sava_ros.nodes.wiring import qos
from sava_ros.nodes.wiring.messages import IMAGE_TYPES
from sava_ros.robot.description import Robot
from sava_ros.robot.topics import command_topic, image_topic, recorded, state_topic

DRAIN_SECONDS = 0.2
ENCODING_SECONDS = 120.0


def play(operator: Operator, path: Path, robot: Robot, mapping: Mapping, images: str) -> None:
    """Sensors under their own names and commands under `recorded/`, at the pace at which they came."""
    topics = {Role("images", camera): (IMAGE_TYPES[images], image_topic(camera, images)) for camera in robot.cameras}
    for group in robot.groups:
        topics[Role("states", group)] = JointState, state_topic(group)
        topics[Role("commands", group)] = JointState, recorded(command_topic(group))
    publishers = {role: operator.node.create_publisher(*topic, qos.EVENTS) for role, topic in topics.items()}
    operator.expect("listener", lambda: all(publisher.get_subscription_count() for publisher in publishers.values()))
    operator.listen(0.5)  # a subscriber matches a moment after its publisher has
    roles, lateness = TopicRoles(robot, mapping), None
    for message in Bag(path).messages():
        for role in roles.of(message.topic, message.type):
            lateness = lateness or time.monotonic() - message.received * 1e-9
            time.sleep(max(0, message.received * 1e-9 + lateness - time.monotonic()))
            publishers[role].publish(bytes(message.data))
    operator.listen(DRAIN_SECONDS)


def replay(path: Path, model: Path, mapping: Mapping) -> Any:
    """The `ContextToken` that the encoder node publishes for this bag alone."""
    if mapping.model_copy(update={"topics": {}, "cameras": {}}) != Mapping():
        raise ConfigError("replay publishes messages unchanged, so its mapping may name only topics and cameras")
    robot, bag = read_card(model).robot, Bag(path)
    read_bag(path, robot, mapping, 0)
    roles = TopicRoles(robot, mapping)
    kinds = {
        message.type
        for message in bag.messages()
        for role in roles.of(message.topic, message.type)
        if role.kind == "images"
    }
    if len(kinds) > 1:
        raise DataError(f"{path} mixes raw and compressed cameras, which a station cannot; use `sava encode`")
    images = "compressed" if COMPRESSED_IMAGE in kinds else "raw"
    with tempfile.TemporaryDirectory() as folder:
        (described := Path(folder, "robot.json")).write_text(robot.model_dump_json())
        with private_station(
            Path(folder), driver="external", record="raw", robot=str(described), model=str(model), images=images
        ) as operator:
            play(operator, path, robot, mapping, images)
            trial = operator.insist("report_failure").trial_id
            operator.expect("new token", lambda: operator.token.last_considered == trial, ENCODING_SECONDS)
            return operator.token
