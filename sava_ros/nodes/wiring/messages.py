"""Arrays to ROS messages."""

import array

import numpy as np
from sensor_msgs.msg import CompressedImage, Image, JointState
from std_msgs.msg import Header

from sava_ros.nodes.wiring import qos
from sava_ros.nodes.wiring.station_node import StationNode
from sava_ros.robot.description import Robot

IMAGE_TYPES = {"raw": Image, "compressed": CompressedImage}


def image_message(header: Header, pixels: np.ndarray, encoding: str = "rgb8") -> Image:
    height, width, _ = pixels.shape
    # rclpy checks any other sequence one byte at a time.
    data = array.array("B")
    data.frombytes(np.ascontiguousarray(pixels).data.cast("B"))
    return Image(header=header, height=height, width=width, encoding=encoding, step=3 * width, data=data)


class JointPublisher:
    """Publishes a joint vector as one message for each group."""

    def __init__(self, node: StationNode, robot: Robot, topics: list[str]) -> None:
        self._groups = [
            (
                node.publisher(JointState, topic, qos.STREAM),
                JointState(name=robot.names_in(group)),
                robot.span_of(group),
            )
            for group, topic in zip(robot.groups, topics, strict=True)
        ]

    def publish(self, header: Header, positions: np.ndarray, *more: np.ndarray | None) -> None:
        """`more` is the velocities, then the efforts."""
        for publisher, message, span in self._groups:
            message.header = header
            for field, values in zip(("position", "velocity", "effort"), (positions, *more), strict=False):
                if values is not None:
                    setattr(message, field, array.array("d", values[span].tolist()))
            publisher.publish(message)
