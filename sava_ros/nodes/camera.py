"""One camera of a hardware station."""

import time
from contextlib import ExitStack

import cv2
import numpy as np
from sensor_msgs.msg import Image

from sava_ros.drivers.camera import Camera
from sava_ros.errors import ConfigError
from sava_ros.nodes.wiring import qos
from sava_ros.nodes.wiring.messages import image_message
from sava_ros.nodes.wiring.station_node import StationNode
from sava_ros.robot.topics import image_topic
from sava_ros.station.settings import read_arguments


class CameraNode(StationNode):
    def __init__(self) -> None:
        super().__init__("camera")
        cv2.setNumThreads(1)
        cameras = read_arguments({"station": self.required_path("station", "The station file.")}).cameras
        self._camera_name = self.setting("camera", "", "Which of the station's cameras this is.")
        if self._camera_name not in cameras:
            raise ConfigError(f"the parameter camera must be one of: {', '.join(cameras)}")
        self._images = self.publisher(Image, image_topic(self._camera_name), qos.STREAM)
        self._open = ExitStack()
        camera = self._open.enter_context(Camera(cameras[self._camera_name], self._publish))
        self.publish_diagnostics(lambda: (camera.problem, {"delivered": f"{camera.rate:.1f} Hz"}))

    def finish(self) -> None:
        self._open.close()

    def _publish(self, frame: np.ndarray, captured_at: float) -> None:
        header = self.header(self._camera_name, age=time.monotonic() - captured_at)
        self._images.publish(image_message(header, frame, "bgr8"))
