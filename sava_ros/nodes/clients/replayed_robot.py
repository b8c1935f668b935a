"""Publishes a simulated probe over and over, as a robot with VGA cameras would. It only times its commands."""

import itertools
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from threading import Event, Thread
from typing import Self

import cv2
from rclpy.node import Node
from rclpy.time import Time
from sensor_msgs.msg import Image, JointState
from std_msgs.msg import Header

from sava_ros.control.probe import probe_actions
from sava_ros.data.joints import SIMULATED
from sava_ros.nodes.wiring import qos
from sava_ros.nodes.wiring.inbox import Inbox
from sava_ros.nodes.wiring.messages import JointPublisher, image_message, publisher
from sava_ros.nodes.wiring.scheduling import DRIVER_PRIORITY, ask_for_real_time
from sava_ros.robot.timing import CAMERA_HZ, COMMAND_HZ
from sava_ros.robot.topics import command_topic, image_topic, state_topic
from sava_ros.sim.simulation import shared_simulation

CAMERA_SIZE = 640, 480


class ReplayedRobot:
    def __init__(self, node: Node, task: str) -> None:
        simulation = shared_simulation(task)
        robot, self._film, self._stopping = simulation.robot, [], Event()
        for action in probe_actions(robot, simulation.held):
            for _ in range(COMMAND_HZ // CAMERA_HZ):
                simulation.step(action)
            images = [image_message(Header(), cv2.resize(view, CAMERA_SIZE)) for view in simulation.render()]
            self._film.append((simulation.read(), images))
        self._cameras = [publisher(node, Image, image_topic(camera)) for camera in robot.cameras]
        self._joints = JointPublisher(node, robot, state_topic)
        self._commands = [Inbox(node, JointState, command_topic(g), qos.EVERYTHING) for g in robot.groups]
        # By commander and group: when DDS sent each command, and when it received it.
        self.commands: dict[tuple[str, int], list[list[float]]] = defaultdict(list)
        jobs = (self._publish_images, CAMERA_HZ), (self._publish_joints, COMMAND_HZ), (self._note_commands, CAMERA_HZ)
        self._threads = [Thread(target=self._repeat, args=job) for job in jobs]

    def __enter__(self) -> Self:
        for task in Path("/proc/self/task").iterdir():
            if (task / "comm").read_text().startswith("dds."):  # so that it receives as promptly as a driver
                ask_for_real_time(DRIVER_PRIORITY, is_inherited=False, thread=int(task.name))
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        for thread in self._threads:
            thread.join()

    def _repeat(self, publish: Callable[[Header, int], None], hz: int) -> None:
        """Each stamp is when the message was due, as a sensor's is when it measured."""
        for number in itertools.count(int(time.time() * hz) + 1):
            if self._stopping.wait(number / hz - time.time()):
                return
            header = Header(stamp=Time(nanoseconds=number * 10**9 // hz).to_msg(), frame_id=SIMULATED)
            publish(header, number * CAMERA_HZ // hz % len(self._film))

    def _publish_images(self, header: Header, frame: int) -> None:
        for camera, image in zip(self._cameras, self._film[frame][1], strict=True):
            image.header = header
            camera.publish(image)

    def _publish_joints(self, header: Header, frame: int) -> None:
        self._joints.publish(header, self._film[frame][0])

    def _note_commands(self, *_: object) -> None:
        for group, inbox in enumerate(self._commands):
            for message, details in inbox.with_details():
                moments = [details[f"{end}_timestamp"] / 1e9 for end in ("source", "received")]
                self.commands[message.header.frame_id, group].append(moments)
