"""The simulated scene in real time, with its cameras. Subclasses decide what moves the arms."""

import time

import cv2
import numpy as np
from sensor_msgs.msg import Image
from std_msgs.msg import Header
from std_srvs.srv import Trigger

from sava_ros.data.joints import SIMULATED
from sava_ros.errors import ConfigError
from sava_ros.msg import SimScene
from sava_ros.nodes.wiring import qos
from sava_ros.nodes.wiring.messages import image_message
from sava_ros.nodes.wiring.station_node import StationNode
from sava_ros.robot.description import load_robot
from sava_ros.robot.shift import episode_shifts
from sava_ros.robot.timing import CAMERA_HZ, TICK
from sava_ros.robot.topics import image_topic
from sava_ros.sim.simulation import Simulation, scene_stream

MAX_CATCH_UP_TICKS = 20


class WorldNode(StationNode):
    def __init__(self, name: str) -> None:
        super().__init__(name, is_paced=True)
        cv2.setNumThreads(1)
        settings = self.settings = self.station_settings()
        robot, simulation = self.robot, self.simulation = load_robot(settings.robot), Simulation(settings.task)
        if (robot.joint_names, robot.cameras) != (simulation.robot.joint_names, simulation.robot.cameras):
            raise ConfigError(f"the task {simulation.task.name} needs the robot {simulation.robot.name}")
        self.shift = episode_shifts(settings.shift, robot, settings.seed, 1)[0]
        simulation.reset(scene_stream(settings.seed, 0, 0), self.shift)
        self._scene, self._simulated_until = 0, time.monotonic()

        self._images = [self.publisher(Image, image_topic(camera), qos.STREAM) for camera in robot.cameras]
        self._scenes = self.publisher(SimScene, "sim/scene", qos.STREAM)
        self.create_service(Trigger, "reset_scene", self._on_reset)
        self.every(TICK, self.advance)
        self.every(1 / CAMERA_HZ, self._expose)

    def advance(self) -> None:
        raise NotImplementedError

    def reset_scene(self, rng: np.random.Generator) -> None:
        raise NotImplementedError

    def ticks_due(self) -> int:
        """The physics must then take that many steps."""
        now = time.monotonic()
        self._simulated_until = max(self._simulated_until, now - MAX_CATCH_UP_TICKS * TICK)
        ticks = round((now - self._simulated_until) / TICK)
        self._simulated_until += ticks * TICK
        return ticks

    def stamp(self) -> Header:
        """The moment that the physics has reached, which is when a sensor would have measured."""
        return self.header(SIMULATED, age=time.monotonic() - self._simulated_until)

    def _on_reset(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self.reset_scene(scene_stream(self.settings.seed, 0, self._scene))
        self._scene, self._simulated_until = self._scene + 1, time.monotonic()
        response.success = True
        return response

    def _expose(self) -> None:
        header, simulation = self.stamp(), self.simulation
        for publisher, view in zip(self._images, simulation.render(), strict=True):
            publisher.publish(image_message(header, view))
        pose = np.append(simulation.data.qpos, simulation.data.mocap_pos).tolist()
        miss = simulation.task.miss()
        self._scenes.publish(SimScene(header=header, scene=self._scene, solved=simulation.solved, miss=miss, pose=pose))
