"""An emulated device's motors, when they are the physics node's."""

import time

import numpy as np
from sensor_msgs.msg import JointState

from sava_ros.errors import DeviceError
from sava_ros.nodes.wiring import qos
from sava_ros.nodes.wiring.inbox import Inbox
from sava_ros.nodes.wiring.messages import JointPublisher
from sava_ros.nodes.wiring.station_node import StationNode
from sava_ros.robot.description import Robot
from sava_ros.robot.timing import STALE_SECONDS
from sava_ros.robot.topics import command_topic, motor_side, state_topic

START_UP_SECONDS = 60.0


class PhysicsMotors:
    def __init__(self, node: StationNode, part: Robot) -> None:
        self._node = node
        self._targets = JointPublisher(node, part, lambda group: motor_side(command_topic(group)))
        self._inboxes = {
            group: Inbox(node, JointState, motor_side(state_topic(group)), qos.NEWEST) for group in part.groups
        }
        self._readings = dict.fromkeys(part.groups, (float("-inf"), np.empty(0)))
        deadline = time.monotonic() + START_UP_SECONDS
        while self.sense() is None:
            if time.monotonic() > deadline or node.stopping.wait(0.02):
                raise DeviceError("the physics node did not start")

    def drive(self, targets: np.ndarray | None) -> None:
        """Without power the simulated arm stays where it is."""
        if targets is not None:
            self._targets.publish(self._node.header(), targets)

    def sense(self) -> np.ndarray | None:
        now = time.monotonic()
        for group, inbox in self._inboxes.items():
            for message in inbox:
                self._readings[group] = now, np.array(message.position)
        moments, readings = zip(*self._readings.values(), strict=True)
        return np.concatenate(readings) if now - min(moments) < STALE_SECONDS else None
