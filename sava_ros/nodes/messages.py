"""Arrays to ROS messages."""

import array

import numpy as np
from rclpy.node import Node
from sensor_msgs.msg import Image, JointState
from std_msgs.msg import Header

from sava_ros.nodes import qos
from sava_ros.robot.description import Robot


def image_message(header: Header, rgb: np.ndarray) -> Image:
    height, width, _ = rgb.shape
    # rclpy checks any other sequence one byte at a time.
    data = array.array("B", rgb.tobytes())
    return Image(header=header, height=height, width=width, encoding="rgb8", step=3 * width, data=data)


class JointPublisher:
    """Publishes a joint vector as one message for each group."""

    def __init__(self, node: Node, robot: Robot, topics: list[str]) -> None:
        self._groups = [
            (
                node.create_publisher(JointState, topic, qos.STREAM),
                JointState(name=robot.names_in(group)),
                robot.span_of(group),
            )
            for group, topic in zip(robot.groups, topics, strict=True)
        ]

    def publish(self, header: Header, positions: np.ndarray) -> None:
        for publisher, message, span in self._groups:
            message.header, message.position = header, array.array("d", positions[span])
            publisher.publish(message)
