"""The simulator, in real time, where drivers and cameras would be."""

import time
from functools import partial

import cv2
import numpy as np
from rclpy.duration import Duration
from sensor_msgs.msg import Image, JointState
from std_msgs.msg import Header
from std_srvs.srv import Trigger

from sava_ros.control.inputs import SIMULATED
from sava_ros.control.safety import SafetyFilter
from sava_ros.control.stream_watch import STALE_SECONDS
from sava_ros.data.joints import positions_by_name
from sava_ros.errors import ConfigError, DataError
from sava_ros.msg import SimScene
from sava_ros.nodes import qos
from sava_ros.nodes.messages import JointPublisher, image_message
from sava_ros.nodes.station_node import StationNode
from sava_ros.robot.description import COMMAND_HZ, load_robot
from sava_ros.robot.shift import episode_shifts
from sava_ros.robot.topics import command_topic, image_topic, state_topic
from sava_ros.sim.simulation import Simulation, scene_stream

CAMERA_HZ = 30
MAX_CATCH_UP_TICKS = 20


class SimulatorNode(StationNode):
    def __init__(self) -> None:
        super().__init__("simulator")
        cv2.setNumThreads(1)
        robot = self._robot = load_robot(self.setting("robot", "piper", "The robot whose limits apply."))
        self._simulation = Simulation(self.setting("task", "corn", "The scene."))
        if (robot.joint_names, robot.cameras) != (self._simulation.robot.joint_names, self._simulation.robot.cameras):
            raise ConfigError(f"the task {self._simulation.task.name} needs the robot {self._simulation.robot.name}")
        self._seed = self.setting("seed", 0, "Draws the shift and the scenes.")
        shift = self.setting("shift", "none", "none, bias, encoder, mixed or a shift file.")
        self._shift = episode_shifts(shift, robot, self._seed, 1)[0]
        self._scene = 0
        self._commander = self._retired = ""
        self._reset(0)

        self._states = JointPublisher(self, robot, [state_topic(group) for group in robot.groups])
        self._images = [self.create_publisher(Image, image_topic(camera), qos.STREAM) for camera in robot.cameras]
        self._scenes = self.create_publisher(SimScene, "sim/scene", qos.STREAM)
        for group in robot.groups:
            take = partial(self._on_command, robot.names_in(group), robot.span_of(group))
            self.create_subscription(JointState, command_topic(group), take, qos.NEWEST)
        self.create_service(Trigger, "reset_scene", self._on_reset)
        self.create_timer(1 / COMMAND_HZ, self._advance)
        self.create_timer(1 / CAMERA_HZ, self._expose)

    def _reset(self, number: int) -> None:
        self._target = self._simulation.reset(scene_stream(self._seed, 0, number), self._shift)
        self._filter = SafetyFilter(self._robot, self._target)
        # The last trial's hold is still being sent, and would drag the arms back.
        self._retired = self._commander
        self._simulated_until = self._commanded_at = time.monotonic()

    def _on_reset(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self._reset(self._scene)
        self._scene += 1
        response.success = True
        return response

    def _on_command(self, names: list[str], span: slice, message: JointState) -> None:
        if self._retired and message.header.frame_id == self._retired:
            return
        try:
            self._target[span] = positions_by_name(message, names)
        except DataError as error:
            self.get_logger().warning(f"command ignored: {error}", throttle_duration_sec=2)
            return
        self._commander, self._commanded_at = message.header.frame_id, time.monotonic()

    def _advance(self) -> None:
        now = time.monotonic()
        if now - self._commanded_at > STALE_SECONDS:
            self._target = self._filter.command.copy()
        self._simulated_until = max(self._simulated_until, now - MAX_CATCH_UP_TICKS / COMMAND_HZ)
        for _ in range(round((now - self._simulated_until) * COMMAND_HZ)):
            self._simulation.step(self._filter.step(self._target, 1 / COMMAND_HZ))
            self._simulated_until += 1 / COMMAND_HZ
        self._states.publish(self._stamp(), self._simulation.read())

    def _expose(self) -> None:
        header, simulation = self._stamp(), self._simulation
        for publisher, view in zip(self._images, simulation.render(), strict=True):
            publisher.publish(image_message(header, view))
        pose = np.append(simulation.data.qpos, simulation.data.mocap_pos).tolist()
        miss = simulation.task.miss()
        self._scenes.publish(SimScene(header=header, scene=self._scene, solved=simulation.solved, miss=miss, pose=pose))

    def _stamp(self) -> Header:
        """The moment that the physics has reached, which is when a sensor would have measured."""
        behind = Duration(nanoseconds=int((time.monotonic() - self._simulated_until) * 1e9))
        return Header(stamp=(self.get_clock().now() - behind).to_msg(), frame_id=SIMULATED)
