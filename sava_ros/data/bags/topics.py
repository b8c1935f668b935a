"""Which of a bag's topics plays which part."""

from typing import Literal, NamedTuple

from sava_ros.data.bags.bag import Bag
from sava_ros.data.mapping import Mapping
from sava_ros.errors import DataError
from sava_ros.robot.description import Robot
from sava_ros.robot.topics import command_topic, image_topic, recorded, state_topic

JOINT_STATE, IMAGE, COMPRESSED_IMAGE = (f"sensor_msgs/msg/{n}" for n in ("JointState", "Image", "CompressedImage"))


class Role(NamedTuple):
    kind: Literal["states", "commands", "images"]
    owner: str  # a group, or a camera


class TopicRoles:
    """By the mapping, or else by the station's own names in any one namespace."""

    def __init__(self, robot: Robot, mapping: Mapping) -> None:
        self._names: dict[Role, list[str]] = {}
        for group in robot.groups:
            self._names[Role("states", group)] = [state_topic(group)]
            self._names[Role("commands", group)] = [recorded(command_topic(group)), command_topic(group)]
        for camera in robot.cameras:
            self._names[Role("images", camera)] = [image_topic(camera), image_topic(camera, "compressed")]
        self._mapped = {
            role: "/" + topic.lstrip("/")
            for role, names in self._names.items()
            if (topic := mapping.cameras.get(role.owner) if role.kind == "images" else mapping.topics.get(names[-1]))
        }
        self._known: dict[str, list[Role]] = {}
        self._taken: dict[Role, tuple[str, str]] = {}

    def of(self, topic: str, kind: str) -> list[Role]:
        if topic not in self._known:
            self._known[topic] = [role for role in self._names if self._takes(role, "/" + topic.lstrip("/"), kind)]
        return self._known[topic]

    def require_all(self, bag: Bag, heard: set[Role]) -> None:
        if absent := [self._mapped.get(role, names[0]) for role, names in self._names.items() if role not in heard]:
            raise DataError(
                f"{bag.path} has nothing on {', '.join(absent)}; it has {', '.join(bag.topics) or 'no topics'}"
            )

    def _takes(self, role: Role, topic: str, kind: str) -> bool:
        endings = [self._mapped[role]] * (topic == self._mapped[role]) if role in self._mapped else self._names[role]
        ending = next((name for name in endings if topic.endswith("/" + name.lstrip("/"))), None)
        if ending is None:
            return False
        if kind not in (expected := (IMAGE, COMPRESSED_IMAGE) if role.kind == "images" else (JOINT_STATE,)):
            raise DataError(f"{topic} is {kind}, not {' or '.join(expected)}")
        namespace = topic.removesuffix(ending)
        first, first_namespace = self._taken.setdefault(role, (topic, namespace))
        if namespace != first_namespace:
            raise DataError(f"both {first} and {topic} could be meant; choose one in a mapping")
        return first == topic
