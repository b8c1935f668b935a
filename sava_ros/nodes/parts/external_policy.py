"""The topics of `policy:=external`: corrected readings out, that policy's commands in."""

from functools import partial

import numpy as np
from sensor_msgs.msg import JointState

from sava_ros.control.inputs import Inputs
from sava_ros.control.relay import Relay
from sava_ros.control.source import Source
from sava_ros.data.joints import mentions_any, positions_by_name
from sava_ros.errors import DataError
from sava_ros.msg import ContextToken
from sava_ros.nodes.wiring import qos
from sava_ros.nodes.wiring.inbox import Inbox
from sava_ros.nodes.wiring.station_node import StationNode
from sava_ros.robot.description import Robot
from sava_ros.robot.shift import Shift
from sava_ros.robot.topics import command_topic, policy_side, state_topic


class ExternalPolicy:
    def __init__(self, node: StationNode, robot: Robot, inputs: Inputs) -> None:
        self._robot, self._inputs, self._shift = robot, inputs, Shift.zero(robot)
        self._links = {
            group: (
                node.publisher(JointState, policy_side(state_topic(group)), qos.STREAM),
                Inbox(node, JointState, policy_side(command_topic(group)), qos.RECENT),
            )
            for group in robot.groups
        }

    def take_up(self, token: ContextToken) -> None:
        if len(token.bias) == len(token.offset) == len(self._robot.joints):
            self._shift = Shift.from_causes(np.append(token.bias, token.offset))

    def relay(self) -> partial[Relay]:
        return partial(Relay, self._robot, self._shift.command)

    def pass_on_reading(self, group: str, message: JointState) -> None:
        """Once `inputs` has taken it."""
        span, names = self._robot.span_of(group), self._robot.names_in(group)
        corrected = self._inputs.reading[span] + self._shift.reading[span]
        self._links[group][0].publish(JointState(header=message.header, name=names, position=corrected.tolist()))

    def pass_on_commands(self, source: Source | None, now: float) -> None:
        """Outside its trial they are dropped."""
        for group, (_, inbox) in self._links.items():
            names = self._robot.names_in(group)
            for message in inbox:
                if isinstance(source, Relay) and mentions_any(message, names):
                    try:
                        source.take(group, positions_by_name(message, names), now)
                    except DataError as error:
                        source.hold(f"the external policy sent a bad command: {error}")
