"""The simulator behind emulated devices. Its arms obey their firmware, and only the objects are ever reset."""

import os
from contextlib import suppress

import numpy as np
from sensor_msgs.msg import JointState

from sava_ros.nodes.parts.world import WorldNode
from sava_ros.nodes.wiring import qos
from sava_ros.nodes.wiring.inbox import Inbox
from sava_ros.nodes.wiring.messages import JointPublisher
from sava_ros.robot.topics import command_topic, motor_side, state_topic


class PhysicsNode(WorldNode):
    def __init__(self) -> None:
        super().__init__("physics")
        robot, self._targets = self.robot, self.simulation.held.copy()
        self._inboxes = [
            (robot.span_of(group), Inbox(self, JointState, motor_side(command_topic(group)), qos.NEWEST))
            for group in robot.groups
        ]
        self._states = JointPublisher(self, robot, lambda group: motor_side(state_topic(group)))
        # On a busy host its cameras would go stale. At real-time priority it can starve the recorder.
        with suppress(PermissionError):
            os.nice(-5)

    def reset_scene(self, rng: np.random.Generator) -> None:
        self.simulation.reset_objects(rng)

    def advance(self) -> None:
        for span, inbox in self._inboxes:
            for message in inbox:
                self._targets[span] = message.position
        for _ in range(self.ticks_due()):
            self.simulation.step(self._targets)
        self._states.publish(self.stamp(), self.simulation.read())
