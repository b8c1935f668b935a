"""What RViz and Foxglove need to draw the robot."""

from contextlib import suppress
from functools import partial

from sensor_msgs.msg import JointState
from std_msgs.msg import String

from sava_ros.data.joints import mentions_any, positions_by_name
from sava_ros.errors import ConfigError, DataError
from sava_ros.nodes.wiring import qos
from sava_ros.nodes.wiring.inbox import Glance
from sava_ros.nodes.wiring.station_node import StationNode
from sava_ros.robot.description import Robot
from sava_ros.robot.topics import state_topic
from sava_ros.robot.urdf import urdf_of
from sava_ros.safety.workspace import Workspace

FRESH_SECONDS = 0.2


class Display:
    def __init__(self, node: StationNode, robot: Robot, workspace: Workspace | None) -> None:
        self._node, self._robot = node, robot
        self._groups = {group: Glance(node, JointState, state_topic(group), qos.RECENT) for group in robot.groups}
        # Not plain joint_states, which a station file may have made one of its inputs.
        self._states = node.publisher(JointState, "display/joint_states", qos.STREAM)
        with suppress(ConfigError):  # a robot of another make has a description of its own
            description = String(data=urdf_of(robot, workspace.bases if workspace else {}))
            node.publisher(String, "robot_description", qos.LATCHED).publish(description)

    def update(self) -> None:
        is_wanted = bool(self._states.get_subscription_count())
        positions: dict[str, float] = {}
        for group, glance in self._groups.items():
            names = self._robot.names_in(group)
            glance.look(is_wanted, partial(mentions_any, names=names))
            with suppress(DataError):
                if message := glance.newest(FRESH_SECONDS):
                    positions |= dict(zip(names, positions_by_name(message, names).tolist(), strict=True))
        if positions:
            header = self._node.header()
            self._states.publish(JointState(header=header, name=list(positions), position=list(positions.values())))
