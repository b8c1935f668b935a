"""Arrays to ROS messages."""

import array
from collections.abc import Callable

import numpy as np
from rclpy.node import Node
from rclpy.publisher import Publisher
from rclpy.qos import QoSProfile
from sensor_msgs.msg import CompressedImage, Image, JointState
from std_msgs.msg import Header

from sava_ros.nodes.wiring import qos
from sava_ros.nodes.wiring.inbox import Unwatched
from sava_ros.robot.description import Robot

IMAGE_TYPES = {"raw": Image, "compressed": CompressedImage}


def publisher(node: Node, kind: type, topic: str, profile: QoSProfile = qos.STREAM) -> Publisher:
    return node.create_publisher(kind, topic, profile, callback_group=Unwatched())


def image_message(header: Header, pixels: np.ndarray, encoding: str = "rgb8") -> Image:
    height, width, _ = pixels.shape
    # rclpy checks any other sequence one byte at a time.
    data = array.array("B")
    data.frombytes(np.ascontiguousarray(pixels).data.cast("B"))
    return Image(header=header, height=height, width=width, encoding=encoding, step=3 * width, data=data)


class JointPublisher:
    """Publishes a joint vector as one message for each group."""

    def __init__(self, node: Node, robot: Robot, topic_of: Callable[[str], str]) -> None:
        self._groups = [
            (publisher(node, JointState, topic_of(group)), JointState(name=robot.names_in(group)), robot.span_of(group))
            for group in robot.groups
        ]

    def publish(self, header: Header, positions: np.ndarray, *more: np.ndarray | None) -> None:
        """`more` is the velocities, then the efforts."""
        for outlet, message, span in self._groups:
            message.header = header
            for field, values in zip(("position", "velocity", "effort"), (positions, *more), strict=False):
                if values is not None:
                    setattr(message, field, array.array("d", values[span].tolist()))
            outlet.publish(message)
